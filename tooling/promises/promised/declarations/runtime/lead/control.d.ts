import { type Limits } from '../../core/lead/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
import { type LeadView } from './view.js';
export declare const noLead: () => import("../../core/index.js").AdvisorError;
export declare const pauseLead: (kit: Kit, conversation: Conversation, reason?: string) => Promise<LeadView>;
export declare const stopLead: (kit: Kit, conversation: Conversation, reason?: string) => Promise<LeadView>;
export declare const resumeLead: (kit: Kit, conversation: Conversation, { allow, limits }?: {
    allow?: string[];
    limits?: Partial<Limits>;
}) => Promise<LeadView>;
export declare const answerLead: (kit: Kit, conversation: Conversation, text: string, task?: number) => Promise<LeadView>;
export declare function stopEverything(kit: Kit): Promise<{
    leads: string[];
    review: string[];
}>;
