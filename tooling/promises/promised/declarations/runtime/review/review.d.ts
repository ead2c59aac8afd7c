import { type Usage } from '../../core/index.js';
import type { Choice } from '../../core/models/index.js';
import { type Note } from '../../core/review/index.js';
import type { Settings } from '../../core/settings/index.js';
import { type Advisor, type CallFailure } from '../advisor/call.js';
import type { Kit } from '../kit.js';
import { type Change, type Job, type Outcome, type ReviewState } from './state.js';
export interface Reviewing {
    kit: Kit;
    settings: Settings;
    job: Job;
    change(change: Change): Promise<ReviewState>;
    run?: string;
    choice?: Choice;
    advisor?: Advisor;
}
export interface ReviewResult {
    outcome: Outcome;
    notes: Note[];
    problem?: CallFailure;
    warnings: string[];
    usage: Usage & {
        model: string;
        durationMs: number;
    };
}
export declare const newNoteId: () => string;
export declare function withProblem(kit: Kit, state: ReviewState, heading: string, problem: CallFailure): {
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
};
export declare function review(reviewing: Reviewing): Promise<ReviewResult>;
