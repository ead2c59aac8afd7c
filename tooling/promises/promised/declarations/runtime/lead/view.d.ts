import type { Spend } from '../../core/index.js';
import { type Desk, type Lead, type Message, type Task } from '../../core/lead/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
declare const shown: readonly ['id', 'state', 'reason', 'hold', 'goal', 'constraints', 'allow', 'checks', 'taskFile', 'cwd', 'driver', 'advisor', 'startedAt', 'startCommit', 'endedAt', 'turns', 'caps', 'decisions', 'testFlags'];
export interface LeadView extends Pick<Lead, (typeof shown)[number]> {
    conversation: Conversation;
    tasks: (Task & {
        blocked: boolean;
    })[];
    pending?: Message;
    thinking: boolean;
    unattended: boolean;
    withoutWaiter: boolean;
    spend: Spend;
}
type Led = Pick<Desk, 'conversation' | 'message'> & {
    lead: Lead;
};
export declare const supervisorLock: (id: string) => string;
export declare const waiterLock: (session: string) => string;
export declare function viewOf(kit: Kit, { conversation, lead, message }: Led): Promise<LeadView>;
export declare function findLead(kit: Kit, conversation: Conversation): Promise<LeadView | undefined>;
export declare const endedBefore: (kit: Kit, { endedAt }: Lead, days: number) => boolean;
export declare function listLeads(kit: Kit, { all }?: {
    all?: boolean | undefined;
}): Promise<LeadView[]>;
export {};
