// What the watch knows of the turn under way: a folder of small files, which the hook at each tool
// call reads and writes without a lock or a library. They are hints, and nothing is lost with them.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { shortHash } from '@advisor-kit/core';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { ToolCall } from '@advisor-kit/core/turn';
import { markerPath } from '../agents/hook-conditions.js';
import type { Env } from '../system/kit.js';
import { callKey, type Signal, signalsAfter, stepOf, type WatchStep } from './signals.js';

/** The kinds of file in the folder. */
type Mark =
  /** A process that examines a signal, by its id. */
  | 'process'
  /** An advisor call that was made. */
  | 'call'
  /** A loop that the advisor was shown. */
  | 'seen'
  /** A weakened test that the advisor was shown. It outlasts the turn. */
  | 'flag'
  /** What `advisor status` says of a dialog, where there is no lead to wait for it. */
  | 'waiting'
  /** The task that a run's worker has. It outlasts the turn. */
  | 'task'
  /** Why the guard has given up on the turn of a run's worker. */
  | 'guarded'
  /** What a hook of a run's worker has seen, for the run to look at. */
  | 'signal'
  | 'note'
  | 'dialog'
  | 'question'
  | 'reopened';

export type TurnLog = ReturnType<typeof openTurnLog>;

/** How long one call of the watch's advisor may take. */
export const adviceTimeoutMs = 90_000;
/** A dialog that is answered sooner is not reported. */
export const quickAnswerMs = 3000;
/** The log of a conversation that was never closed is deleted after this long. */
const keptMs = 3 * 86_400_000;
const keptSteps = 10 * watchRules.tests.sweep;

/** Another hook of the same turn may have taken the file. */
function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function isAlive(pid: string): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** Names a run's worker by its slot, as it has a new session for each task. */
export const runWorkerKey = ({ ADVISOR_KIT_RUN: run, ADVISOR_SLOT: slot }: Env) =>
  run && `${run}.${slot}`;

/** `key` is the worker's session, or the id of the lead where the session is not known to all. */
export function openTurnLog(home: string, key: string) {
  const folder = markerPath(home, 'watch', key);
  const log = join(folder, 'steps');
  const pathOf = (mark: Mark, name = '') => join(folder, `${mark}.${name}`);
  const read = (path: string) => unlessGone(() => readFileSync(path, 'utf8'));
  const files = () => unlessGone(() => readdirSync(folder)) ?? [];
  const ageOf = (path: string) =>
    Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const list = (mark: Mark) =>
    files().flatMap((file) => (file.startsWith(`${mark}.`) ? file.slice(mark.length + 1) : []));
  const has = (mark: Mark, name?: string) => existsSync(pathOf(mark, name));
  const clear = (mark: Mark, name?: string) => rmSync(pathOf(mark, name), { force: true });
  const own = join(folder, `own.${process.pid}`);

  function set(mark: Mark, name = '', text = ''): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(own, text, { mode: 0o600 });
    renameSync(own, pathOf(mark, name));
  }

  /** Of several processes, only one gets the text. */
  function take(mark: Mark, name?: string): string | undefined {
    return unlessGone(() => {
      renameSync(pathOf(mark, name), own);
      const text = read(own);
      rmSync(own);
      return text;
    });
  }

  /** A note on a subagent's call is for that subagent while it works, and else for the main agent. */
  function takeNotes(agent?: string): string | undefined {
    const names = list('note').filter((name) => !agent || name.endsWith(`.${shortHash(agent)}`));
    return names.flatMap((name) => take('note', name) ?? []).join('\n\n') || undefined;
  }

  function addStep(call: ToolCall, agent?: string): Signal[] {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { key, at, does = '' } = stepOf(call, Date.now(), agent);
    appendFileSync(log, `${key} ${at} ${does}\n`, { mode: 0o600 });
    const lines = read(log)?.split('\n').slice(0, -1) ?? [];
    if (lines.length >= keptSteps)
      writeFileSync(log, `${lines.slice(-watchRules.tests.sweep).join('\n')}\n`);
    const steps = lines.map((line) => {
      const [key = '', at, does] = line.split(' ');
      return { key, at: Number(at), does: (does || undefined) as WatchStep['does'] };
    });
    return signalsAfter(call, steps).filter((it) => it.kind !== 'loop' || !has('seen', it.key));
  }

  const dialogOf = (agent = '') => shortHash(agent);

  return {
    set,
    has,
    list,
    take,
    peek: (mark: Mark) => read(pathOf(mark)),
    clear,
    takeNotes,
    addStep,
    addNote: (text: string, agent = '') => set('note', `${Date.now()}.${shortHash(agent)}`, text),
    isRunning: () => existsSync(log),
    processes: () =>
      list('process').filter(
        (pid) => isAlive(pid) && ageOf(pathOf('process', pid)) < 3 * adviceTimeoutMs,
      ),
    openDialog: (call: ToolCall, agent?: string) => set('dialog', dialogOf(agent), callKey(call)),
    hasDialog: (agent?: string) => has('dialog', dialogOf(agent)),

    /** Whether this call shows that a dialog is over. One that ran beside it ends at once, and does not. */
    closesDialog(call: ToolCall, agent?: string): boolean {
      const path = pathOf('dialog', dialogOf(agent));
      const asked = read(path);
      if (asked === undefined) return false;
      const isOver = asked === callKey(call) || ageOf(path) > quickAnswerMs;
      if (isOver) rmSync(path, { force: true });
      return isOver;
    },

    endTurn(): void {
      for (const file of files().filter((it) => !/^(flag|task)\./.test(it)))
        rmSync(join(folder, file), { force: true });
    },

    /** Also deletes what conversations left that were never closed. */
    close(): void {
      const all = unlessGone(() => readdirSync(dirname(folder))) ?? [];
      const old = all.map((name) => join(dirname(folder), name)).filter((it) => ageOf(it) > keptMs);
      for (const path of [folder, ...old]) rmSync(path, { recursive: true, force: true });
    },
  };
}
