import { agentOf } from '@advisor-kit/core/agents';
import { conversationGates as gates } from '@advisor-kit/core/hooks';
import { guardRules } from '@advisor-kit/core/rules/guard';
import { watchRules } from '@advisor-kit/core/rules/watch';
import { guardGates } from '../guard/markers.js';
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

/** The hook that judges the agent's shell commands. The hook entry knows it by its id. */
export const guardRow = (
  host: string,
  event: HookRow['event'],
  load: HookRow['load'],
): HookRow => ({
  id: 'guard',
  event,
  matcher: agentOf(host)?.tools.shell.join('|'),
  gates: guardGates,
  options: { timeout: guardRules.limits.hookSeconds },
  load,
});

/** A host's names for what the watch listens to. */
export interface WatchEvents {
  /** After a tool call. Its answer's `additionalContext` must reach the model. */
  finished: string;
  /** After a call that failed, where `finished` leaves those out. */
  failed?: string;
  /** A permission prompt is about to open. The host must not wait for this hook. */
  dialog?: string;
  /** Before a call of the tool that puts a question to the user. */
  question?: { event: string; tool: string };
}

export type WatchFlow = 'onToolFinished' | 'onLook' | 'onDialog' | 'onQuestion';

/** The hook entry knows `watch-call…` by its id, and starts `watch-look` itself. */
export function watchRows(
  { finished, failed, dialog, question }: WatchEvents,
  load: (flow: WatchFlow) => ReturnType<HookRow['load']>,
): HookRow[] {
  const timeout = watchRules.hookSeconds;
  const row = (
    id: string,
    event: string | undefined,
    flow: WatchFlow,
    more?: Partial<HookRow>,
  ) => ({
    id,
    event,
    gates,
    options: { timeout },
    load: () => load(flow),
    ...more,
  });
  return [
    row('watch-call', finished, 'onToolFinished'),
    row('watch-look', undefined, 'onLook'),
    ...(failed ? [row('watch-call-failed', failed, 'onToolFinished')] : []),
    ...(dialog
      ? [row('watch-dialog', dialog, 'onDialog', { options: { timeout, async: true } })]
      : []),
    ...(question
      ? [row('watch-question', question.event, 'onQuestion', { matcher: question.tool })]
      : []),
  ];
}
