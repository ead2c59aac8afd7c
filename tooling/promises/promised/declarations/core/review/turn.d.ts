import type { ToolCall, Turn } from '../turn/index.js';
export type TurnContent = Pick<Turn, 'prompt' | 'reply' | 'toolCalls' | 'toolCallsUnknown'>;
export interface Work {
    text: string;
    gaps: string[];
}
export declare const didNothing: ({ toolCalls, toolCallsUnknown, reply }: TurnContent) => boolean;
export declare const usedEditingTool: ({ toolCalls }: TurnContent) => boolean;
export declare function callsThatFit(calls: readonly ToolCall[]): ToolCall[];
export declare function describeTurn(turn: TurnContent, callCount: number): Work;
