import { type Settings } from '../core/settings/index.js';
export interface Skill {
    name: string;
    files: Record<string, string>;
}
export interface RenderOptions {
    settings?: Settings;
    templates?: Record<string, string>;
}
export declare function renderSkills(options?: RenderOptions): Skill[];
