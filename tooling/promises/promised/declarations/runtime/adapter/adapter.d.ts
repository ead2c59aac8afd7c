import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
import type { LeadHost } from '../lead/host.js';
import type { Operation } from '../operation/index.js';
import type { HookRow } from './hooks.js';
import type { InstallPlan, Skill } from './plan.js';
export type Check = {
    name: string;
    detail: string;
} & ({
    state: 'ok';
    fix?: undefined;
} | {
    state: 'warn' | 'fail';
    fix: string;
});
export interface InstallContext {
    skills: readonly Skill[];
    settings: Settings;
    version: string;
    askedFor?: boolean;
}
export interface ToolCaller {
    worker: Kit['worker'];
    cwd?: string;
}
export interface Adapter {
    host: string;
    name: string;
    operations(): Promise<Operation[]>;
    detect(kit: Kit): boolean | Promise<boolean>;
    plan(kit: Kit, context: InstallContext): Promise<InstallPlan>;
    checks(kit: Kit): Promise<Check[]>;
    ownModelRoute?: boolean;
    hooks?: readonly HookRow[];
    toolCaller?(meta: Record<string, unknown>, kit: Kit): ToolCaller | undefined;
    hostStarted?(kit: Kit): Promise<void>;
    lead?(): Promise<LeadHost>;
}
