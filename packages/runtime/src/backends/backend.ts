import type { Problem, Usage } from '@advisor-kit/core';
import type { Kit } from '../kit.js';

/** What a backend needs to continue a conversation. Callers store it and never look inside. */
export type BackendSession = Record<string, unknown>;

/** Every text in a request has been redacted already. */
export interface BackendRequest {
  model: string;
  effort: string | null;
  baseUrl?: string;
  /** The system prompt. */
  brief: string;
  prompt: string;
  /** `none` keeps nothing; `new` starts a conversation that can be resumed with its session. */
  session: 'none' | 'new' | BackendSession;
  tools: 'read' | 'none';
  web: boolean;
  /** Globs, relative to the working folder, that the advisor's own tools must not read. */
  denyPaths: readonly string[];
  timeoutMs: number;
  maxToolCalls: number;
}

export type FailureCode =
  | 'not_installed'
  | 'auth'
  | 'usage_limit'
  | 'rate_limited'
  | 'overloaded'
  | 'unreachable'
  | 'dropped'
  | 'timeout'
  | 'tool_limit'
  | 'session_lost'
  | 'rejected'
  | 'empty_reply'
  | 'crashed'
  | 'cancelled';

export interface Failure extends Problem {
  code: FailureCode;
  /** ISO time, for a `usage_limit` whose error names one. */
  resetsAt?: string;
}

/** `usage` is this call's alone, even where the host reports running totals. */
export type BackendResult =
  | { ok: true; text: string; usage: Usage; session?: BackendSession }
  | { ok: false; failure: Failure; usage: Usage };

/** One attempt, in `kit.cwd`, ended by `kit.signal` or the timeout. A failure is a result. */
export type Backend = (kit: Kit, request: BackendRequest) => Promise<BackendResult>;
