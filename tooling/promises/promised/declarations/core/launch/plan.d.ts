import type { VendorId } from '../models/schema.js';
type Env = Record<string, string | undefined>;
export interface LaunchOptions {
    vendor: VendorId;
    form: 'headless' | 'interactive';
    model: string;
    effort?: string | null;
    tools?: 'read' | 'none';
    web?: boolean;
    denyPaths?: readonly string[];
    secretPaths?: readonly string[];
    brief?: string;
    briefFile?: string;
    mcpServers?: readonly string[];
    events?: boolean;
    keepNothing?: boolean;
    resume?: string;
    extraArgs?: readonly string[];
}
export interface LaunchPlan {
    program: VendorId;
    args: string[];
    env: Record<string, string>;
}
export declare function launchPlan(options: LaunchOptions): LaunchPlan;
export declare function launchCommand(options: LaunchOptions): string;
export declare function withoutAgentMarks(env: Env): Env;
export {};
