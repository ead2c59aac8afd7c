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
import { callKey, type Signal, signalsAfter, stepOf, type WatchStep } from './signals.js';

/**
 * `look` names a process that is looking, `call` an advisor call that was made, and `seen` a loop
 * that was looked at. A `flag` of a weakened test was shown to the advisor, and outlasts the turn.
 * `waiting` is what `advisor status` says of a dialog that no lead holds for.
 */
type Mark =
  'look' | 'call' | 'seen' | 'flag' | 'note' | 'dialog' | 'waiting' | 'question' | 'reopened';

export type TurnLog = ReturnType<typeof openTurnLog>;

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
    clear,
    takeNotes,
    addStep,
    addNote: (text: string, agent = '') => set('note', `${Date.now()}.${shortHash(agent)}`, text),
    isRunning: () => existsSync(log),
    looks: () =>
      list('look').filter(
        (pid) => isAlive(pid) && ageOf(pathOf('look', pid)) < 3000 * watchRules.timeoutSeconds,
      ),
    openDialog: (call: ToolCall, agent?: string) => set('dialog', dialogOf(agent), callKey(call)),
    hasDialog: (agent?: string) => has('dialog', dialogOf(agent)),

    /** Whether this call shows that a dialog is over. One that ran beside it ends at once, and does not. */
    closesDialog(call: ToolCall, agent?: string): boolean {
      const path = pathOf('dialog', dialogOf(agent));
      const asked = read(path);
      if (asked === undefined) return false;
      const isOver = asked === callKey(call) || ageOf(path) > watchRules.dialogSeconds * 1000;
      if (isOver) rmSync(path, { force: true });
      return isOver;
    },

    endTurn(): void {
      for (const file of files().filter((it) => !it.startsWith('flag.')))
        rmSync(join(folder, file), { force: true });
    },

    /** Also deletes what conversations left that were never closed. */
    close(): void {
      const all = unlessGone(() => readdirSync(dirname(folder))) ?? [];
      const old = all
        .map((name) => join(dirname(folder), name))
        .filter((it) => ageOf(it) > watchRules.keptDays * 86_400_000);
      for (const path of [folder, ...old]) rmSync(path, { recursive: true, force: true });
    },
  };
}
