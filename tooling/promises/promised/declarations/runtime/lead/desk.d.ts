import { type Desk } from '../../core/lead/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export declare const desks: import("../store/document.js").Documents<{
    conversation: {
        host: string;
        session: string;
    };
    lead?: {
        id: string;
        cwd: string;
        goal: string;
        constraints: string[];
        allow: string[];
        checks: string[];
        taskFile?: string | undefined;
        limits: {
            turns?: number | undefined;
            hours?: number | undefined;
            tokens?: number | undefined;
            dollars?: number | undefined;
        };
        caps: {
            turns: number;
            hours: number;
            tokens: number;
            dollars: number;
        };
        choice: {
            via?: "api" | "claude" | "codex" | undefined;
            model?: string | undefined;
            effort?: string | undefined;
            baseUrl?: string | undefined;
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        driver: {
            kind: "herdr" | "hooks";
            record?: Record<string, unknown> | undefined;
        };
        startedAt: string;
        startCommit?: string | undefined;
        endedAt?: string | undefined;
        state: "done" | "held" | "leading" | "paused" | "stopped";
        reason: string;
        hold?: {
            cause: string;
            reason: string;
            until?: string | undefined;
            risks?: string[] | undefined;
            byDriver?: boolean | undefined;
        } | undefined;
        pausedBy?: "agent" | "user" | undefined;
        epoch: number;
        open?: {
            turn: {
                id: string;
                startedBy: "host" | "kit" | "user";
                prompt: string;
                reply: string;
                toolCalls: {
                    name: string;
                    input: string;
                    result: string;
                    failed?: boolean | undefined;
                }[];
                ending: "error" | "finished" | "interrupted" | "usage_limit";
                resetsAt?: string | undefined;
                suggestion?: string | undefined;
                background?: string[] | undefined;
            };
            newTools: boolean;
            verdict?: {
                action: "answer" | "doubt" | "finished" | "hold" | "nothing_left" | "park" | "probe" | "suggestion" | "tasks" | "trigger";
                text?: string | undefined;
                reason: string;
                task?: number | undefined;
                blocks?: number[] | undefined;
            } | undefined;
        } | undefined;
        weighed?: string | undefined;
        advisor?: {
            via: string;
            model: string;
            fallback: boolean;
        } | undefined;
        turns: number;
        stalledTurns: number;
        retries: number;
        failedChecks: number;
        tree?: string | undefined;
        checkedTree?: string | undefined;
        seenTools: string[];
        said: string[];
        nothingLeft: string[];
        testFlags: string[];
        tasks: {
            id: number;
            title: string;
            under: string[];
            details: string;
            parent?: number | undefined;
            state: "active" | "finished" | "open" | "parked" | "removed" | "ticked";
            question?: string | undefined;
            blocks?: number[] | undefined;
            risks?: string[] | undefined;
            answer?: string | undefined;
            failedChecks?: number | undefined;
            checked?: boolean | undefined;
        }[];
        decisions: {
            at: string;
            action: string;
            text?: string | undefined;
            reason: string;
        }[];
    } | undefined;
    message?: {
        id: string;
        kind: "suggestion" | "text";
        text: string;
        bare: boolean;
        from: "lead" | "review";
        state: "claimed" | "delivered" | "dropped" | "pending" | "unconfirmed";
        at: string;
        task?: number | undefined;
        notes?: {
            ids: string[];
            text: string;
        } | undefined;
        claim?: {
            pid: number;
            birth: string;
            at: string;
        } | undefined;
        answered?: boolean | undefined;
    } | undefined;
    previous?: {
        id: string;
        kind: "suggestion" | "text";
        text: string;
        bare: boolean;
        from: "lead" | "review";
        state: "claimed" | "delivered" | "dropped" | "pending" | "unconfirmed";
        at: string;
        task?: number | undefined;
        notes?: {
            ids: string[];
            text: string;
        } | undefined;
        claim?: {
            pid: number;
            birth: string;
            at: string;
        } | undefined;
        answered?: boolean | undefined;
    } | undefined;
    messages: number;
    seenTurns: string[];
    quiet?: boolean | undefined;
}>;
export declare const aliases: import("../store/document.js").Documents<{
    name: string;
    session: string;
}>;
export declare const pastLeads: import("../store/document.js").Documents<{
    conversation: {
        host: string;
        session: string;
    };
    lead: {
        id: string;
        cwd: string;
        goal: string;
        constraints: string[];
        allow: string[];
        checks: string[];
        taskFile?: string | undefined;
        limits: {
            turns?: number | undefined;
            hours?: number | undefined;
            tokens?: number | undefined;
            dollars?: number | undefined;
        };
        caps: {
            turns: number;
            hours: number;
            tokens: number;
            dollars: number;
        };
        choice: {
            via?: "api" | "claude" | "codex" | undefined;
            model?: string | undefined;
            effort?: string | undefined;
            baseUrl?: string | undefined;
        };
        worker: {
            model?: string | undefined;
            effort?: string | undefined;
            family?: string | undefined;
        };
        driver: {
            kind: "herdr" | "hooks";
            record?: Record<string, unknown> | undefined;
        };
        startedAt: string;
        startCommit?: string | undefined;
        endedAt?: string | undefined;
        state: "done" | "held" | "leading" | "paused" | "stopped";
        reason: string;
        hold?: {
            cause: string;
            reason: string;
            until?: string | undefined;
            risks?: string[] | undefined;
            byDriver?: boolean | undefined;
        } | undefined;
        pausedBy?: "agent" | "user" | undefined;
        epoch: number;
        open?: {
            turn: {
                id: string;
                startedBy: "host" | "kit" | "user";
                prompt: string;
                reply: string;
                toolCalls: {
                    name: string;
                    input: string;
                    result: string;
                    failed?: boolean | undefined;
                }[];
                ending: "error" | "finished" | "interrupted" | "usage_limit";
                resetsAt?: string | undefined;
                suggestion?: string | undefined;
                background?: string[] | undefined;
            };
            newTools: boolean;
            verdict?: {
                action: "answer" | "doubt" | "finished" | "hold" | "nothing_left" | "park" | "probe" | "suggestion" | "tasks" | "trigger";
                text?: string | undefined;
                reason: string;
                task?: number | undefined;
                blocks?: number[] | undefined;
            } | undefined;
        } | undefined;
        weighed?: string | undefined;
        advisor?: {
            via: string;
            model: string;
            fallback: boolean;
        } | undefined;
        turns: number;
        stalledTurns: number;
        retries: number;
        failedChecks: number;
        tree?: string | undefined;
        checkedTree?: string | undefined;
        seenTools: string[];
        said: string[];
        nothingLeft: string[];
        testFlags: string[];
        tasks: {
            id: number;
            title: string;
            under: string[];
            details: string;
            parent?: number | undefined;
            state: "active" | "finished" | "open" | "parked" | "removed" | "ticked";
            question?: string | undefined;
            blocks?: number[] | undefined;
            risks?: string[] | undefined;
            answer?: string | undefined;
            failedChecks?: number | undefined;
            checked?: boolean | undefined;
        }[];
        decisions: {
            at: string;
            action: string;
            text?: string | undefined;
            reason: string;
        }[];
    };
}>;
export declare const unknownHost = "unknown";
export declare const keyOf: (kit: Kit, name: string) => Promise<string>;
export declare const readDesk: (kit: Kit, { session }: Conversation) => Promise<Desk | undefined>;
export declare const emptyDesk: ({ host, session }: Conversation) => Desk;
export declare const conversationFiles: (kit: Pick<Kit, 'home'>, session: string) => string[];
