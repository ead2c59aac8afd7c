import type { Usage } from '@advisor-kit/core';
import type { Failure } from '@advisor-kit/core/failures';
import type { Kit } from '../../platform/kit.js';

export type { Failure, FailureCode } from '@advisor-kit/core/failures';

/** What a backend needs to continue a conversation. Callers store it and never look inside. */
export type BackendSession = Record<string, unknown>;

/** Every text in a request has been redacted already. */
export interface BackendRequest {
  model: string;
  effort: string | null;
  /** For `api` alone: a host's log-in is never sent to another address. */
  baseUrl?: string;
  /** The system prompt. */
  brief: string;
  prompt: string;
  /** The JSON Schema that the reply should fit. The reply is text all the same. */
  schema?: Record<string, unknown>;
  /** `none` keeps nothing; `new` starts a conversation that can be resumed with its session. */
  session: 'none' | 'new' | BackendSession;
  tools: 'read' | 'none';
  web: boolean;
  /** Globs, relative to the working folder, that the advisor's own tools must not read. */
  denyPaths: readonly string[];
  timeoutMs: number;
  maxToolCalls: number;
}

/** `usage` is this call's alone, even where the host reports running totals. */
export type BackendResult =
  | { ok: true; text: string; usage: Usage; session?: BackendSession }
  | { ok: false; failure: Failure; usage: Usage };

/** One attempt, in `kit.cwd`, ended by `kit.signal` or the timeout. A failure is a result. */
export type Backend = (kit: Kit, request: BackendRequest) => Promise<BackendResult>;
