// The hooks that run a lead, a review, the guard and the watch, under one host's names for its events.
// Every adapter loads this file at once, so each handler is imported only when its hook runs.
import { agentOf } from '@advisor-kit/core/agents';
import { conversationMarker, type HookRow } from '../agents/hooks.js';
import { guardGates, guardHookSeconds } from '../guard/markers.js';
import type { HookHost, HostHandler } from './hook-host.js';
import { typedCommandPattern } from './typed-commands.js';

/**
 * The seconds that a host allows a hook. `step` must outlast the advisor and the checks; if it does
 * not, the waiter finishes the step. Claude Code's timers overflow past 24 days.
 */
export const hookSeconds = { step: 21_600, waiter: 2_000_000, quick: 30, watch: 30, closing: 3 };

/** The hooks of a conversation that is neither led nor reviewed end before they load anything. */
export const conversationGates = [
  { marker: conversationMarker, for: 'session_id' },
  { stored: 'review-on' },
] as const;

/** A host's names for its events. One that is left out gets no hook. */
export interface HostEvents {
  opened?: string;
  prompt?: string;
  stop?: string;
  interrupted?: string;
  closed?: string;
  beforeTool: string;
  /** The answer's `additionalContext` must reach the model. */
  afterTool?: string;
  /** After a call that failed, where `afterTool` leaves those out. */
  afterFailedTool?: string;
  /** A permission prompt is about to open. The host must not wait for this hook. */
  dialog?: string;
  /** Matches the tool that puts a question to the user. */
  questionTool?: string;
  /** The hooks that start the waiter. None for a host whose idle worker cannot be woken. */
  waiters?: Pick<HookRow, 'id' | 'event' | 'options'>[];
}

const stopHooks = () => import('./stop-hook.js');
const toolHooks = () => import('./tool-hooks.js');

/** The hook that judges the agent's shell commands. The hook entry knows it by the start of its id. */
export const guardRow = (
  host: string,
  event: HookRow['event'],
  loadHost: () => Promise<Pick<HookHost, 'host' | 'deny'>>,
): HookRow => ({
  id: 'guard',
  event,
  matcher: agentOf(host)?.tools.shell.join('|'),
  gates: guardGates,
  options: { timeout: guardHookSeconds },
  load: async () => (await toolHooks()).onToolRequested(await loadHost()),
});

export function hookRows(
  host: string,
  events: HostEvents,
  loadHost: () => Promise<HookHost>,
): HookRow[] {
  const { waiters = [], questionTool } = events;
  const row = <Name extends string>(
    definition: Omit<HookRow, 'gates' | 'load'>,
    file: () => Promise<Record<NoInfer<Name>, HostHandler>>,
    name: Name,
  ): HookRow => ({
    ...definition,
    gates: conversationGates,
    load: async () => (await file())[name](await loadHost()),
  });
  const on = (id: string, event: string | undefined, timeout: number, more = {}) => ({
    id,
    event,
    options: { timeout, ...more },
  });
  const { step, quick, closing, watch } = hookSeconds;
  // Without a waiter, a typed `advisor lead resume` takes the lead's step in the prompt hook.
  const promptSeconds = waiters.length > 0 ? quick : step;
  const question = on('watch-question', questionTool && events.beforeTool, watch);
  const editTools = agentOf(host)?.tools.edit.join('|');
  const fromHost = [
    row(on('open', events.opened, quick), stopHooks, 'onSessionStart'),
    row(on('prompt', events.prompt, promptSeconds), () => import('./prompt-hook.js'), 'onPrompt'),
    row(on('stop', events.stop, step, { statusMessage: 'advisor-kit' }), stopHooks, 'onStop'),
    row(on('interrupt', events.interrupted, closing), stopHooks, 'onInterrupt'),
    row(on('close', events.closed, closing), stopHooks, 'onSessionEnd'),
    guardRow(host, events.beforeTool, loadHost),
    // The hook entry knows `watch-call…` by its id, and starts `watch-look` itself.
    row(on('watch-call', events.afterTool, watch), toolHooks, 'onToolFinished'),
    row(on('watch-call-failed', events.afterFailedTool, watch), toolHooks, 'onToolFinished'),
    row(on('watch-dialog', events.dialog, watch, { async: true }), toolHooks, 'onDialog'),
    row({ ...question, matcher: questionTool }, toolHooks, 'onToolRequested'),
    {
      ...row(
        on('command', events.prompt, step),
        () => import('./command-hook.js'),
        'onTypedCommand',
      ),
      gates: [{ prompt: typedCommandPattern }],
    },
    // A row of its own, because Codex would skip a changed `guard` row until it was trusted again.
    {
      ...guardRow(host, editTools && events.beforeTool, loadHost),
      id: 'guard-files',
      matcher: editTools,
    },
  ];
  return [
    ...fromHost.filter(({ event }) => event),
    row({ id: 'watch-look' }, toolHooks, 'onSignals'),
    ...waiters.map((waiter) => row(waiter, () => import('./waiter.js'), 'onWait')),
  ];
}
