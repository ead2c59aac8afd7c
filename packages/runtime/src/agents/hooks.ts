import type { Kit } from '../system/kit.js';
import type { HookCondition, HookPayload } from './hook-conditions.js';

export interface HookResult {
  /** Printed as JSON. Whatever the handler gave `kit.warn` is added to its `systemMessage`. */
  output?: Record<string, unknown>;
  /** Printed on standard error, with exit code 2: a denial, or the text of an `asyncRewake`. */
  block?: string;
}

/** `kit.cwd` and `kit.worker` come from the payload, and the caller is an `agent`. */
export type HookHandler = (payload: HookPayload, kit: Kit) => Promise<HookResult | undefined>;

/** One hook: what install tells the host, and what runs when the host calls. */
export interface HookRow {
  /** Kebab-case, and part of the command line. */
  id: string;
  /** The host's name for it, such as `Stop`. None for a row that only the kit starts. */
  event?: string;
  matcher?: string;
  /** Written into the hook's definition. Codex asks for trust again after any change here. */
  options?: {
    timeout?: number;
    asyncRewake?: boolean;
    async?: boolean;
    statusMessage?: string;
    rewakeMessage?: string;
    rewakeSummary?: string;
  };
  /** The handler runs when any of these opens. Until then, nothing is loaded. */
  gates: readonly HookCondition[];
  /** A failure denies the action. Any other hook's failure is reported and lets the worker go on. */
  failClosed?: boolean;
  load(): Promise<HookHandler>;
}

/** Set for a session while it has a lead, or anything left to say to its user. */
export const conversationMarker = 'conversation';
