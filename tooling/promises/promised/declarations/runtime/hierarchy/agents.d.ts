import type { InstallContext, Skill } from '../adapter/index.js';
export declare function requireSkill({ skills }: InstallContext, name: string): Skill;
export declare function agentFromSkill(context: InstallContext, name: string): {
    name: string;
    description: string;
    prompt: string;
};
