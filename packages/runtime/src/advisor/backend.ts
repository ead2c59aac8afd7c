import { addUsage, totalTokens, type Usage, unknownUsage } from '@advisor-kit/core';
import type { BackendId } from '@advisor-kit/core/pairing';
import { failureRules } from '@advisor-kit/core/rules/failures';
import { inHostSandbox } from '../system/explain.js';
import type { Kit } from '../system/kit.js';
import {
  type Cause,
  describeFailure,
  type Failure,
  failureTable,
  type OptionalPart,
} from './failures.js';

/** What a backend needs to continue a conversation. Callers store it and never look inside. */
export type BackendSession = Record<string, unknown>;

/** One use of a file tool. Both texts are redacted. */
export interface ToolUse {
  tool: string;
  input: string;
  output: string;
}

export interface FileTools {
  /** A refusal is a result too, in words for the model. */
  run(name: string, input: unknown): Promise<string>;
  /** Whether the calls or the time for reading are used up. */
  isSpent(): boolean;
  uses: readonly ToolUse[];
}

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
  web: boolean;
  /** All that the advisor can read with. Without them it has no file tools. */
  fileTools?: FileTools;
  maxOutputTokens?: number;
  /** What this server is known to refuse. */
  without?: readonly OptionalPart[];
  timeoutMs: number;
  maxToolCalls: number;
}

/**
 * `usage` is this call's alone, even where the host reports running totals. `model` is the one that
 * the provider says has answered.
 */
export type BackendResult = { usage: Usage } & (
  | { ok: true; text: string; session?: BackendSession; model?: string }
  | { ok: false; failure: Failure }
);

/** One attempt, in `kit.cwd`, ended by `kit.signal` or the timeout. A failure is a result. */
export type Backend = (kit: Kit, request: BackendRequest) => Promise<BackendResult>;

export interface Account {
  /** The user's own provider. Absent for the vendor's. */
  endpoint?: string;
  /** The model that this provider serves, in place of the catalog's. */
  model?: string;
  /** In words. Absent when the settings show no log-in. */
  payer?: string;
  subscription?: boolean;
  /** A variable that the provider needs, and that is not set. */
  lacks?: string;
  /** Variables that are set, and that the user has told the program not to use. */
  declined?: string[];
  /** The only log-in is this variable of the shell, which the program hides from hooks and tools. */
  hidden?: string;
}

export function failedCall(
  kit: Pick<Kit, 'env'>,
  via: BackendId,
  cause: Cause,
  usage: Usage = unknownUsage,
): BackendResult {
  // Judged after the attempt: a command that the user let out of the sandbox may keep its marks.
  const sandboxed = inHostSandbox(kit.env) && failureRules.sandbox.explains.includes(cause.code);
  const failure = describeFailure(via, sandboxed ? { code: 'sandboxed' } : cause);
  const free = failureTable[failure.code].unbilled && totalTokens(usage) === 0;
  return { ok: false, failure, usage: free ? { ...usage, costUsd: 0 } : usage };
}

/** Adds a call to a total. A failure that reports no tokens must not make the total's cost unknown. */
export const addCall = (total: Usage, call: { ok: boolean; usage: Usage }): Usage =>
  call.ok || totalTokens(call.usage) > 0 ? addUsage(total, call.usage) : total;
