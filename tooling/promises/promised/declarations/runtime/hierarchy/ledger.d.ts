import * as z from 'zod';
import type { Kit } from '../kit.js';
declare const schema: z.ZodObject<{
    id: z.ZodString;
    project: z.ZodString;
    startedAt: z.ZodString;
    updatedAt: z.ZodString;
    tiers: z.ZodRecord<z.ZodEnum<{
        APEX: "APEX";
        CAPABLE: "CAPABLE";
        FAST: "FAST";
    }>, z.ZodString>;
    tasks: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        title: z.ZodString;
        needs: z.ZodArray<z.ZodString>;
        files: z.ZodArray<z.ZodString>;
        mechanical: z.ZodBoolean;
        details: z.ZodString;
        state: z.ZodEnum<{
            done: "done";
            escalated: "escalated";
            running: "running";
            waiting: "waiting";
        }>;
        tier: z.ZodEnum<{
            APEX: "APEX";
            CAPABLE: "CAPABLE";
            FAST: "FAST";
        }>;
        attempt: z.ZodNumber;
        rounds: z.ZodObject<{
            blocked: z.ZodNumber;
            context: z.ZodNumber;
            fix: z.ZodNumber;
        }, z.core.$strip>;
        answers: z.ZodNumber;
        consults: z.ZodNumber;
        briefing: z.ZodArray<z.ZodString>;
        note: z.ZodString;
        concerns: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
    base: z.ZodNullable<z.ZodObject<{
        commit: z.ZodString;
        stamps: z.ZodRecord<z.ZodString, z.ZodString>;
    }, z.core.$strip>>;
    filesChanged: z.ZodNullable<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
export type Plan = z.infer<typeof schema>;
export declare const plans: import("../store/document.js").Documents<{
    id: string;
    project: string;
    startedAt: string;
    updatedAt: string;
    tiers: Record<"APEX" | "CAPABLE" | "FAST", string>;
    tasks: {
        id: string;
        title: string;
        needs: string[];
        files: string[];
        mechanical: boolean;
        details: string;
        state: "done" | "escalated" | "running" | "waiting";
        tier: "APEX" | "CAPABLE" | "FAST";
        attempt: number;
        rounds: {
            blocked: number;
            context: number;
            fix: number;
        };
        answers: number;
        consults: number;
        briefing: string[];
        note: string;
        concerns: string[];
    }[];
    base: {
        commit: string;
        stamps: Record<string, string>;
    } | null;
    filesChanged: string[] | null;
}>;
export declare const planKey: (project: string, id: string) => string;
export declare const subtaskName: ({ project, id }: Plan, index: number) => string;
export declare function readSubtaskName(name: string): {
    key: string;
    index: number;
} | undefined;
export declare function requirePlan(kit: Kit, id?: string): Promise<Plan>;
export {};
