import { type Message } from '../../core/lead/index.js';
import type { Conversation, Turn } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
import { type Driving } from './events.js';
type Answer = {
    kind: 'deliver';
    message: Message;
}
 | {
    kind: 'verify';
    message: Message;
}
 | {
    kind: 'wait';
    on: 'worker' | 'user' | 'time';
    reason: string;
    until?: string;
}
 | {
    kind: 'idle';
}
 | {
    kind: 'stand_down';
};
export type Next = Answer & {
    watch: {
        files: Record<string, string>;
        sender?: Message['claim'];
    };
};
export declare function advance(kit: Kit, conversation: Conversation, driving: Driving): Promise<Next>;
export declare function endTurn(kit: Kit, conversation: Conversation, turn: Turn, driving: Driving): Promise<Next>;
export declare function hasChanged(kit: Kit, next: Next): boolean;
export declare function waitForChange(kit: Kit, _: Conversation, next: Next): Promise<void>;
export {};
