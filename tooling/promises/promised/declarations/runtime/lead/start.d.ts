import { type Limits } from '../../core/lead/index.js';
import type { Choice } from '../../core/models/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
import type { LeadTarget } from './host.js';
import { type LeadView } from './view.js';
export interface LeadRequest extends LeadTarget {
    goal: string;
    constraints?: string[];
    allow?: string[];
    checks?: string[];
    taskFile?: string;
    limits?: Partial<Limits>;
    choice?: Choice;
}
export declare function refuseRaisedLimits(kit: Kit, wanted: Partial<Limits>, current: Limits): void;
export declare function requireFree(kit: Kit, names: readonly string[], own?: string): Promise<void>;
export declare function startLead(caller: Kit, request: LeadRequest): Promise<LeadView>;
export declare function updateDriver(kit: Kit, conversation: Conversation, news: Pick<LeadTarget, 'aliases' | 'worker' | 'cwd'> & {
    record?: Record<string, unknown>;
}): Promise<void>;
