// What stands between "finished" and done, for a lead, a run and a hierarchy alike: the user's
// checks, weakened tests and the advisor's notes. `inspectWork` gathers, and `judgeWork` decides.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import type { Change, Snapshot } from './changed-files.js';
import type { CheckResult, FailedCheck } from './check-result.js';
import { type CheckRequest, runChecks } from './checks.js';
import { progressSince } from './follow.js';
import { findWeakenedTests, type TestFlag } from './weakened-tests.js';

const maxScriptBytes = 1_000_000;

/** Most words of a command name no file, and one that cannot be read could not have run either. */
function readScript(path: string): string | undefined {
  try {
    const info = statSync(path);
    return info.isFile() && info.size <= maxScriptBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/**
 * How the tests, or the check `commands`, ask for less after `change`. Redacted. The scripts that the
 * commands name are looked for in `kit.cwd`, and then in `root`.
 */
export function weakenedIn(
  kit: Kit,
  change: Change,
  { root, commands }: { root: string; commands: readonly string[] },
): Promise<TestFlag[]> {
  const read = (path: string) =>
    readScript(resolve(kit.cwd, path)) ?? readScript(resolve(root, path));
  const flags = findWeakenedTests(change, { commands, read });
  return Promise.all(flags.map(async (it) => ({ ...it, detail: await redact(kit, it.detail) })));
}

/** The same, from `base` to the work tree as it is now. */
export async function weakenedSince(
  kit: Kit,
  settings: Settings,
  base: Snapshot,
  commands: readonly string[] = settings.checks,
): Promise<TestFlag[]> {
  const { from, now, change } = await progressSince(kit, settings, base);
  return from && now ? weakenedIn(kit, change, { root: now.root, commands }) : [notCompared];
}

/** Runs the checks, if there are any, and compares the tests with `base`, if there is one. */
export async function inspectWork(
  kit: Kit,
  settings: Settings,
  { base, ...request }: CheckRequest & { base: Snapshot | undefined },
): Promise<{ checks?: CheckResult; weakened: TestFlag[] }> {
  const { commands } = request;
  const checks = commands.length > 0 ? await runChecks(kit, settings, request) : undefined;
  return { checks, weakened: base ? await weakenedSince(kit, settings, base, commands) : [] };
}

/** Stands in for the flags when there is a base and git cannot compare with it. */
export const notCompared: TestFlag = {
  id: 'unread-change',
  kind: 'unread',
  path: 'the whole change',
  text: 'the changes could not be read, so no test was compared',
  detail: 'git cannot compare the files with how they were at the start',
};

interface GateNote {
  severity: string;
  unfounded?: boolean;
}

/** A weakened test that the task calls for, in the words of whoever judges the work. */
export interface Acceptance {
  flag: string;
  reason: string;
}

export type GateResult<Note> =
  | { result: 'checks_failed'; check: FailedCheck }
  | {
      result: 'objections';
      notes: Note[];
      flags: TestFlag[];
      /** False when there are only concerns, which the user may be left to weigh. */
      blocking: boolean;
      accepted: Acceptance[];
    }
  | { result: 'passed'; accepted: Acceptance[] };

/** The notes that are worth a turn of the worker's. */
export const seriousNotes = <Note extends GateNote>(notes: readonly Note[] = []): Note[] =>
  notes.filter(({ severity, unfounded }) => severity !== 'nit' && !unfounded);

/** An acceptance names a flag by its id. One that has no id stands for the file that it names. */
function acceptanceOf(flag: TestFlag, all: readonly TestFlag[], accepts: readonly Acceptance[]) {
  return accepts.find((it) => {
    const named = all.filter(({ id }) => it.flag.toLowerCase().includes(id));
    if (named.length > 0) return named.includes(flag);
    // The whole path must stand there: neither "data.test.ts" nor "a.test.tsx" names "a.test.ts".
    return /(?<![\w/.-])\0(?!\.?[\w/-])/.test(it.flag.replaceAll(flag.path, '\0'));
  });
}

export function judgeWork<Note extends GateNote>(work: {
  checks?: CheckResult;
  weakened?: readonly TestFlag[];
  notes?: readonly Note[];
  accepts?: readonly Acceptance[];
}): GateResult<Note> {
  const { checks, weakened = [], accepts = [] } = work;
  if (checks && checks.result !== 'passed') return { result: 'checks_failed', check: checks };
  const flags: TestFlag[] = [];
  const accepted: Acceptance[] = [];
  for (const flag of weakened) {
    const acceptance = acceptanceOf(flag, weakened, accepts);
    if (acceptance) accepted.push({ flag: flag.text, reason: acceptance.reason });
    else flags.push(flag);
  }
  const notes = seriousNotes(work.notes);
  if (notes.length + flags.length === 0) return { result: 'passed', accepted };
  const blocking = flags.length > 0 || notes.some(({ severity }) => severity === 'blocker');
  return { result: 'objections', notes, flags, blocking, accepted };
}
