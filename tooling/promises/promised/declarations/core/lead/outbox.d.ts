import type { Desk, Message } from './state.js';
import { type Step } from './step.js';
export type Delivery = 'delivered' | 'unconfirmed' | 'dropped' | 'unsent';
export declare const withNotes: (message: Message) => Message;
export declare function sendable({ message, lead, quiet }: Desk): Message | undefined;
export declare function claim(step: Step, id: string, by: {
    pid: number;
    birth: string;
}, notes: Message['notes']): Message | undefined;
export declare function settle(step: Step, id: string, outcome: Delivery, reason?: string): void;
export declare const messageIn: ({ message, previous }: Desk, prompt: string) => Message | undefined;
export declare const isOurs: (desk: Desk | undefined, prompt: string) => boolean;
export declare const inKitTurn: ({ message }: Desk) => boolean;
