import { type Delivery, type Message } from '../../core/lead/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export declare function claimMessage(kit: Kit, conversation: Conversation, id: string): Promise<Message | undefined>;
export declare function settleMessage(kit: Kit, conversation: Conversation, id: string, outcome: Delivery, reason?: string): Promise<void>;
