// What code makes of a turn's tool calls. It runs at every call, so it imports nothing heavy.

import { shortHash } from '@advisor-kit/core';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { ToolCall } from '@advisor-kit/core/turn';

/** What is kept of a call: none of its words. */
export interface WatchStep {
  /** Stands for who called what, with which result. */
  key: string;
  /** When it ended, in milliseconds. */
  at: number;
  does?: 'edit' | 'pause' | 'poll';
}

/** What the advisor may have to see, once git has confirmed it. */
export type Signal =
  | { kind: 'tests' }
  /** `since`: when the first of the equal calls ended. */
  | { kind: 'loop'; key: string; since: number };

const { loop, polling, tests } = watchRules;
/** The most characters of a call's input, and of its result, that are compared. */
const comparedLength = 200_000;
const has = (pattern: string, text = '') => new RegExp(pattern, 'i').test(text.slice(0, 4000));

/** A shell call is its command: the words that describe it differ each time. */
export const callKey = ({ name, command, input }: ToolCall): string =>
  shortHash(`${name} ${(command ?? input).slice(0, comparedLength)}`);

function doingOf({ kind, name, command, failed }: ToolCall): WatchStep['does'] {
  if (kind === 'edit') return failed ? undefined : 'edit';
  if (has(polling.pauses, command) || has(polling.tools, name)) return 'pause';
  return has(polling.commands, command) ? 'poll' : undefined;
}

/** `agent` is the subagent that made the call. */
export function stepOf(call: ToolCall, at: number, agent = ''): WatchStep {
  const result = call.result
    .slice(-comparedLength)
    .replace(new RegExp(`(?<!\\d[.,]?)(?:${watchRules.noise})`, 'gi'), '');
  return { key: `${callKey(call)}${shortHash(`${agent} ${result}`)}`, at, does: doingOf(call) };
}

function loopIn(steps: readonly WatchStep[]): Signal | undefined {
  const recent = steps.slice(-loop.steps);
  const last = recent.at(-1);
  if (!last || last.does === 'poll' || last.does === 'pause') return undefined;
  // The same edit again changes nothing.
  const fresh = recent.findLastIndex(
    ({ key, does }) => does === 'pause' || (does === 'edit' && key !== last.key),
  );
  const first = recent
    .slice(fresh + 1)
    .filter(({ key }) => key === last.key)
    .at(-loop.repeats);
  return first && { kind: 'loop', key: last.key, since: last.does === 'edit' ? last.at : first.at };
}

const mayChangeTests = ({ kind, paths = [], command }: ToolCall) =>
  kind === 'edit'
    ? paths.some((path) => has(tests.named, path))
    : has(tests.named, command) && has(tests.writes, command);

/** `steps` are the turn's, and end with that of `call`. */
export function signalsAfter(call: ToolCall, steps: readonly WatchStep[]): Signal[] {
  const looping = loopIn(steps);
  const isDue = mayChangeTests(call) || steps.length % tests.sweep === 0;
  return [...(isDue ? [{ kind: 'tests' as const }] : []), ...(looping ? [looping] : [])];
}
