import { type Note } from '../../core/review/index.js';
import { type Conversation } from '../../core/turn/index.js';
import * as z from 'zod';
import type { Kit } from '../kit.js';
declare const job: z.ZodObject<{
    snapshot: z.ZodObject<{
        id: z.ZodString;
        at: z.ZodString;
    }, z.core.$strip>;
    work: z.ZodObject<{
        text: z.ZodString;
        gaps: z.ZodArray<z.ZodString>;
    }, z.core.$strip>;
    worker: z.ZodObject<{
        model: z.ZodOptional<z.ZodString>;
        effort: z.ZodOptional<z.ZodString>;
        family: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>;
    starts: z.ZodNumber;
}, z.core.$strip>;
export declare const outcomes: readonly ['clean', 'findings', 'partial', 'not_reviewed'];
declare const state: z.ZodObject<{
    conversation: z.ZodObject<{
        host: z.ZodString;
        session: z.ZodString;
    }, z.core.$strip>;
    scope: z.ZodString;
    cwd: z.ZodString;
    lastTurnAt: z.ZodString;
    notes: z.ZodArray<z.ZodType<Note, unknown, z.core.$ZodTypeInternals<Note, unknown>>>;
    running: z.ZodOptional<z.ZodObject<{
        snapshot: z.ZodObject<{
            id: z.ZodString;
            at: z.ZodString;
        }, z.core.$strip>;
        work: z.ZodObject<{
            text: z.ZodString;
            gaps: z.ZodArray<z.ZodString>;
        }, z.core.$strip>;
        worker: z.ZodObject<{
            model: z.ZodOptional<z.ZodString>;
            effort: z.ZodOptional<z.ZodString>;
            family: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>;
        starts: z.ZodNumber;
    }, z.core.$strip>>;
    waiting: z.ZodOptional<z.ZodObject<{
        snapshot: z.ZodObject<{
            id: z.ZodString;
            at: z.ZodString;
        }, z.core.$strip>;
        work: z.ZodObject<{
            text: z.ZodString;
            gaps: z.ZodArray<z.ZodString>;
        }, z.core.$strip>;
        worker: z.ZodObject<{
            model: z.ZodOptional<z.ZodString>;
            effort: z.ZodOptional<z.ZodString>;
            family: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>;
        starts: z.ZodNumber;
    }, z.core.$strip>>;
    recentTurns: z.ZodArray<z.ZodString>;
    tree: z.ZodOptional<z.ZodString>;
    rounds: z.ZodNumber;
    adviceStartedTurn: z.ZodBoolean;
    interrupted: z.ZodBoolean;
    notices: z.ZodArray<z.ZodString>;
    told: z.ZodArray<z.ZodString>;
    last: z.ZodOptional<z.ZodObject<{
        outcome: z.ZodEnum<{
            clean: "clean";
            findings: "findings";
            not_reviewed: "not_reviewed";
            partial: "partial";
        }>;
        at: z.ZodString;
        reason: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;
export type Job = z.infer<typeof job>;
export type ReviewState = z.infer<typeof state>;
export type Outcome = (typeof outcomes)[number];
export declare const reviewStates: import("../store/document.js").Documents<{
    conversation: {
        host: string;
        session: string;
    };
    scope: string;
    cwd: string;
    lastTurnAt: string;
    notes: Note[];
    running?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    waiting?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    recentTurns: string[];
    tree?: string | undefined;
    rounds: number;
    adviceStartedTurn: boolean;
    interrupted: boolean;
    notices: string[];
    told: string[];
    last?: {
        outcome: "clean" | "findings" | "not_reviewed" | "partial";
        at: string;
        reason?: string | undefined;
    } | undefined;
}>;
export declare const newState: (kit: Kit, conversation: Conversation) => ReviewState;
export declare const runOf: (conversation: Conversation) => string;
export declare const reviewStatePath: (kit: Pick<Kit, 'home'>, conversation: Conversation) => string;
export declare const readState: (kit: Kit, conversation: Conversation) => Promise<{
    conversation: {
        host: string;
        session: string;
    };
    scope: string;
    cwd: string;
    lastTurnAt: string;
    notes: Note[];
    running?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    waiting?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    recentTurns: string[];
    tree?: string | undefined;
    rounds: number;
    adviceStartedTurn: boolean;
    interrupted: boolean;
    notices: string[];
    told: string[];
    last?: {
        outcome: "clean" | "findings" | "not_reviewed" | "partial";
        at: string;
        reason?: string | undefined;
    } | undefined;
} | undefined>;
export type Change = (state: ReviewState) => ReviewState | Promise<ReviewState>;
export declare function changeState(kit: Kit, conversation: Conversation, change: Change): Promise<{
    conversation: {
        host: string;
        session: string;
    };
    scope: string;
    cwd: string;
    lastTurnAt: string;
    notes: Note[];
    running?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    waiting?: {
        snapshot: {
            id: string;
            at: string;
        };
        work: {
            text: string;
            gaps: string[];
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        starts: number;
    } | undefined;
    recentTurns: string[];
    tree?: string | undefined;
    rounds: number;
    adviceStartedTurn: boolean;
    interrupted: boolean;
    notices: string[];
    told: string[];
    last?: {
        outcome: "clean" | "findings" | "not_reviewed" | "partial";
        at: string;
        reason?: string | undefined;
    } | undefined;
}>;
export declare function withNotice(current: ReviewState, text: string, cause?: string): ReviewState;
export {};
