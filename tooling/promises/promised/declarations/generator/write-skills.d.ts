import type { Skill } from './skills.js';
export declare function writeSkills(folder: string, skills: readonly Skill[]): Promise<void>;
