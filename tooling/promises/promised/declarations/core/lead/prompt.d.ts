import type { Turn } from '../turn/index.js';
import type { Lead, Task } from './state.js';
export declare function leadBrief(withList: boolean): string;
export declare const goalSections: ({ goal, constraints }: Lead) => string[];
export declare const taskText: ({ id, title, under, details }: Task) => string;
export declare function leadPrompt(lead: Lead, turn: Turn): string;
export declare const retryPrompt: (prompt: string, fault: string) => string;
export declare function windowOf(turn: Turn, clean: (text: string) => Promise<string>): Promise<Turn>;
