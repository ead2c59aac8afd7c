export interface Conversation {
    host: string;
    session: string;
}
export declare const conversationId: ({ host, session }: Conversation) => string;
export interface ToolCall {
    name: string;
    input: string;
    result: string;
    failed?: boolean;
}
export interface Turn {
    id: string;
    startedBy: 'user' | 'kit' | 'host';
    prompt: string;
    reply: string;
    toolCalls: ToolCall[];
    toolCallsUnknown?: boolean;
    ending: 'finished' | 'interrupted' | 'usage_limit' | 'error';
    resetsAt?: string;
    suggestion?: string;
    background?: string[];
}
