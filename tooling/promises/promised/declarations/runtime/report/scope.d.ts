import type { Kit } from '../kit.js';
import type { LeadView } from '../lead/index.js';
export interface ReportRequest {
    run?: string;
    since?: string;
}
export interface Scope {
    lead?: LeadView;
    project?: string;
    from: string;
    to: string;
}
export declare function readSince(text: string, now: Date): string;
export declare function scopeOf(kit: Kit, leads: LeadView[], { run, since }: ReportRequest): Promise<Scope>;
