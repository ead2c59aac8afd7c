import type { ZodType } from 'zod';
import { type Env } from '../kit.js';
export declare const claudeHome: (env: Env) => string;
export declare const codexHome: (env: Env) => string;
export declare const readHostFile: (path: string) => Promise<string | undefined>;
export declare function parseAs<T>(schema: ZodType<T>, text: string | undefined): T | undefined;
