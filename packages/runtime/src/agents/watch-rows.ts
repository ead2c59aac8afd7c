import { conversationGates as gates } from '@advisor-kit/core/hooks';
import { watchRules } from '@advisor-kit/core/watch';
import type { HookRow } from './hooks.js';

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
