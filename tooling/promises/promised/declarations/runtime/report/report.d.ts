import type { Spend } from '../../core/index.js';
import type { SpendLine } from '../budget/ledger.js';
export type Tone = 'good' | 'bad' | 'attention' | 'plain';
export interface Newest<T> {
    items: T[];
    total: number;
}
export interface Need {
    about: string;
    text: string;
    details?: string[];
    command?: string;
}
export interface ReportTask {
    id: string;
    title: string;
    state: 'checked' | 'unchecked' | 'ticked' | 'active' | 'unfinished' | 'open' | 'blocked' | 'parked' | 'removed';
    remarks: string[];
    spans: {
        from: string;
        to: string;
    }[];
}
export interface FailedCheck {
    at: string;
    task?: string;
    text: string;
    output: string;
}
export interface Moment {
    at: string;
    mode: string;
    event: string;
    text: string;
    tone: Tone;
    silentSince?: string;
}
export interface Decision {
    at: string;
    action: string;
    task?: string;
    reason: string;
    text?: string;
    falseClaim?: string;
}
export interface Report {
    version: 1;
    title: string;
    project: string | null;
    from: string;
    to: string;
    lead: {
        id: string;
        state: string;
        reason: string;
        turns: number;
        checks: string[];
    } | null;
    needsYou: Need[];
    tasks: ReportTask[];
    plans: {
        id: string;
        tasks: {
            id: string;
            title: string;
            state: string;
            tier: string;
            did: string;
            concerns: string[];
        }[];
    }[];
    commits: Newest<{
        hash: string;
        at: string;
        subject: string;
    }> | null;
    checks: {
        passed: {
            command: string;
            count: number;
        }[];
        failed: Newest<FailedCheck>;
    };
    notes: {
        id: string;
        severity: string;
        state: string;
        text: string;
        file?: string;
    }[];
    reviews: Record<string, number>;
    decisions: Newest<Decision>;
    waits: {
        from: string;
        to: string;
        reason: string;
    }[];
    restarts: string[];
    events: Newest<Moment>;
    spend: {
        lines: SpendLine[];
        total: Spend;
        covers: string;
    };
    caveats: string[];
}
export declare const signature = "<!-- advisor report -->";
