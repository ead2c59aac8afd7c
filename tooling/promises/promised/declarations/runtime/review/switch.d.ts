import * as z from 'zod';
import type { Kit } from '../kit.js';
declare const reviewSwitch: z.ZodObject<{
    scope: z.ZodString;
    since: z.ZodString;
    choice: z.ZodObject<{
        via: z.ZodOptional<z.ZodEnum<{
            api: "api";
            claude: "claude";
            codex: "codex";
        }>>;
        model: z.ZodOptional<z.ZodString>;
        effort: z.ZodOptional<z.ZodString>;
        baseUrl: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>;
}, z.core.$strip>;
export type ReviewSwitch = z.infer<typeof reviewSwitch>;
export declare const switches: import("../store/document.js").Documents<{
    scope: string;
    since: string;
    choice: {
        via?: "api" | "claude" | "codex" | undefined;
        model?: string | undefined;
        effort?: string | undefined;
        baseUrl?: string | undefined;
    };
}>;
export declare const worktreeOf: (cwd: string) => string;
export declare function reviewScope(cwd: string): string;
export declare const reviewIsOn: (kit: Kit, scope?: string) => Promise<boolean>;
export declare function turnReviewOn(kit: Kit, { scope, choice }?: Partial<Omit<ReviewSwitch, 'since'>>): Promise<ReviewSwitch>;
export {};
