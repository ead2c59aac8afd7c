import type { Turn } from '../turn/index.js';
import type { Lead } from './state.js';
import { type Reading } from './verdict.js';
type Listing = Pick<Lead, 'taskFile' | 'tasks'>;
export declare function checkedVerdict(reply: string, turn: Turn, lead: Listing): Reading;
export {};
