import type { Usage } from '../../core/index.js';
import type { Failure } from '../../core/failures/index.js';
import type { Kit } from '../kit.js';
export type { Failure, FailureCode } from '../../core/failures/index.js';
export type BackendSession = Record<string, unknown>;
export interface BackendRequest {
    model: string;
    effort: string | null;
    baseUrl?: string;
    brief: string;
    prompt: string;
    session: 'none' | 'new' | BackendSession;
    tools: 'read' | 'none';
    web: boolean;
    denyPaths: readonly string[];
    timeoutMs: number;
    maxToolCalls: number;
}
export type BackendResult = {
    ok: true;
    text: string;
    usage: Usage;
    session?: BackendSession;
} | {
    ok: false;
    failure: Failure;
    usage: Usage;
};
export type Backend = (kit: Kit, request: BackendRequest) => Promise<BackendResult>;
