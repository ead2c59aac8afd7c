// Confirms a signal against the files, and only then asks the advisor for a note.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { failed, fenced, keepEnds, oneLine } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { ask } from '../advisor/ask.js';
import type { AdvisorCall } from '../advisor/call.js';
import type { AdvisorPreference } from '../advisor/choose.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import type { Snapshot } from '../workspace/changed-files.js';
import { type Progress, progressSince } from '../workspace/follow.js';
import { weakenedIn } from '../workspace/gate.js';
import { showChange } from '../workspace/show-change.js';
import { cleanText, cleanToolCalls } from '../workspace/tool-calls.js';
import { describeFlags } from '../workspace/weakened-tests.js';
import type { Signal } from './signals.js';
import { adviceTimeoutMs, type TurnLog } from './turn-log.js';

/** What a driver saw. */
export interface WatchTrigger {
  signals: Signal[];
  call: ToolCall;
  /** The subagent that made the call. */
  agent?: string;
  /** Where the worker stands, which its relative paths start from. */
  cwd?: string;
  /** What the turn was started with, and its calls so far, where the driver can tell. */
  turn?: { prompt: string; toolCalls: ToolCall[] };
}

/** The run, lead or review under which a turn is watched. */
export interface WatchContext {
  account: AdvisorPreference & Pick<AdvisorCall, 'runCaps'> & { run: string };
  /** A run has several in hand at once. */
  task?: number;
  /** The files before the work began. */
  base?: Snapshot;
  /** The commands that check the work. An edit to what defines them is a signal too. */
  checks?: string[];
  /** The goal and the task, as the advisor is shown them. */
  about: string[];
}

/** Characters of each text, and how many of the turn's tool calls the advisor is shown. */
const limits = { note: 2000, prompt: 4000, change: 20_000, toolText: 2000, toolCalls: 6 };
const replySchema = z.looseObject({ note: z.string().nullable() });

/** A missing note reads as null, so a list of notes, as in a review, would pass for silence. */
const checkReply = ({ note, notes }: z.infer<typeof replySchema>) =>
  note === null && Array.isArray(notes) && notes.length > 0
    ? 'Write your advice as one text under "note".'
    : undefined;

/** A file that was deleted shows in the time of its folder. */
function changedSince({ now, change }: Progress, time: number): boolean {
  const timeOf = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.ctimeMs;
  return change.files.some(({ path }) => {
    const full = join(now?.root ?? '', path);
    return Math.floor(timeOf(full) ?? timeOf(dirname(full)) ?? 0) > time;
  });
}

/** Leaves the advisor's note in the turn's log. Throws when the advisor could not be asked. */
export async function adviseOnSignals(
  kit: Kit,
  settings: Settings,
  log: TurnLog,
  { account, task, base, checks, about }: WatchContext,
  { signals, call, agent, turn, cwd }: WatchTrigger,
): Promise<void> {
  const calls = log.list('call').length;
  if (calls >= settings['watch.maxCalls']) return;
  const progress = await progressSince(kit, settings, base);
  const { from, now, change } = progress;
  const loop = signals.find((it) => it.kind === 'loop');
  const isLoop = loop && !log.has('seen', loop.key) && !changedSince(progress, loop.since);
  const all =
    from && now
      ? await weakenedIn(kit, change, { root: now.root, commands: checks ?? settings.checks })
      : [];
  const flags = all.filter(({ id }) => !log.has('flag', id));
  if ((!isLoop && flags.length === 0) || kit.signal.aborted) return;

  // Counted first, so that a failure which comes back stops costing.
  log.set('call', `${calls}`);
  if (isLoop) log.set('seen', loop.key);
  for (const { id } of flags) log.set('flag', id);
  const toolCalls = [...(turn?.toolCalls.slice(-limits.toolCalls) ?? []), call];
  const cleaned = await cleanToolCalls(
    kit,
    settings,
    { toolCalls, cwd },
    { input: limits.toolText, result: limits.toolText },
  );
  const shown = cleaned.toolCalls.map(({ name, input, result }) =>
    fenced(`${name}: ${input}\n=> ${result}`),
  );
  const noticed = [
    ...(isLoop ? [`A loop: ${oneLine(cleaned.toolCalls.at(-1)?.input ?? '', 120)}`] : []),
    ...flags.map(({ text }) => text),
  ];
  const entry = { mode: 'watch', run: account.run, task } as const;
  await record(kit, {
    ...entry,
    event: 'signal',
    text: noticed.join('; '),
    data: { loop: !!isLoop, flags: flags.map(({ id }) => id) },
  });

  const prompt = [
    ...about,
    turn?.prompt &&
      `The turn was started with:\n${fenced(await cleanText(kit, turn.prompt, limits.prompt))}`,
    `The change so far:\n${(await showChange(kit, progress.change, limits.change)).text}`,
    shown.length > 1 && `Its latest tool calls:\n${shown.slice(0, -1).join('\n')}`,
    isLoop && `${watchRules.signals.loop}\n${shown.at(-1)}`,
    flags.length > 0 &&
      `${watchRules.signals.tests}\n${keepEnds(describeFlags(flags), limits.change)}`,
  ];
  const result = await ask(kit, settings, {
    ...account,
    mode: 'watch',
    brief: watchRules.brief,
    prompt: prompt.filter(Boolean).join('\n\n'),
    schema: replySchema,
    check: checkReply,
    timeoutMs: adviceTimeoutMs,
    maxToolCalls: 3,
  });
  if (kit.signal.aborted) return;
  if (!result.ok) throw failed(result.failure.code, result.failure.message, result.failure.remedy);
  const said = result.value.note?.trim();
  const note = said && (await cleanText(kit, said, limits.note));
  if (note) log.addNote(labelled(note), agent);
  await record(kit, {
    ...entry,
    event: note ? 'note' : 'no_note',
    text: note ?? 'The advisor saw no reason to interrupt.',
  });
}
