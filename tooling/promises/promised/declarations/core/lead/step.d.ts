import type { Desk, Hold, Lead, Message } from './state.js';
export interface LeadEvent {
    event: string;
    text: string;
    data?: Record<string, unknown>;
}
export interface Step {
    desk: Desk;
    now: Date;
    events: LeadEvent[];
}
export type LeadStep = Step & {
    lead: Lead;
};
export declare const isActive: (lead: Pick<Lead, 'state'> | undefined) => boolean;
export declare function withLead(step: Step): LeadStep | undefined;
export declare function note(step: Step, event: string, text: string, data?: LeadEvent['data']): void;
export declare const minutesAfter: (now: Date, minutes: number) => string;
export declare function dropPending(step: Step, reason: string): void;
type Outgoing = Pick<Message, 'text'> & Partial<Pick<Message, 'kind' | 'bare' | 'task' | 'from'>>;
export declare function enqueue(step: Step, outgoing: Outgoing): void;
export declare function tell(step: Step, paragraphs: (string | undefined)[], task?: number): void;
export declare function hold(step: LeadStep, why: Hold): void;
export declare function goOn(step: LeadStep, reason: string): void;
export declare function end(step: LeadStep, state: 'done' | 'stopped', reason: string): void;
export declare function remember(step: LeadStep, decision: Omit<Lead['decisions'][number], 'at'>): void;
export {};
