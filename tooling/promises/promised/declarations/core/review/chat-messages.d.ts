import type { TurnContent } from './turn.js';
export type ChatMessage = Record<string, unknown>;
export declare const chatRoles: string[];
export declare const isChatMessage: (value: unknown) => value is ChatMessage;
export declare function contentText(content: unknown): string;
export declare function turnFrom(prompt: unknown, messages: readonly ChatMessage[]): TurnContent;
export declare function lastTurn(messages: readonly ChatMessage[]): TurnContent | undefined;
