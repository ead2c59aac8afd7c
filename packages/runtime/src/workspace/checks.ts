import { formatDuration, keepEnds, oneLine } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { git } from '../system/git.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { type RunResult, runProcess } from '../system/process.js';
import { redact } from '../system/redaction.js';
import { changeBetween } from './change.js';
import type { Snapshot } from './changed-files.js';
import type { CheckResult, FailedCheck } from './check-result.js';
import { errorPart } from './failure-text.js';
import { snapshotIfAble } from './follow.js';
import { cleanOutput } from './tool-calls.js';

export interface CheckRequest {
  commands: readonly string[];
  /** Whose checks these are. Without it they are not journalled. */
  journal?: { mode: 'lead' | 'hierarchy'; run: string; task?: number; attempt?: number };
  /** Runs one shell script. By default it runs in `kit.cwd`, as the user. */
  runCheck?: (script: string, timeoutMs: number) => Promise<RunResult>;
}

/** Characters that are kept of a failed check's output. */
const checkOutputLimit = 4000;
const errorLines = 40;

export function summaryOf({ ending, exitCode, signal }: RunResult, timeoutMs: number): string {
  if (ending === 'timeout') return `did not end within ${formatDuration(timeoutMs)}`;
  if (ending === 'not_started') return 'could not be started';
  if (exitCode === null) return `was ended by ${signal ?? 'a signal'}`;
  return exitCode === 0 ? 'passed' : `failed with exit code ${exitCode}`;
}

/** A test runner may print what failed anywhere among hundreds of lines, so its two ends will not do. */
function shortened(output: string): string {
  if (output.length <= checkOutputLimit) return output;
  const errors = keepEnds(errorPart(output, errorLines), checkOutputLimit / 2);
  const ends = keepEnds(output, checkOutputLimit / 2);
  return ends.includes(errors) ? keepEnds(output, checkOutputLimit) : `${errors}\n\n${ends}`;
}

export async function failedCheck(
  kit: Kit,
  settings: Settings,
  line: string,
  run: RunResult,
  timeoutMs: number,
): Promise<FailedCheck> {
  const output = shortened(await cleanOutput(kit, settings, run));
  const command = await redact(kit, line);
  return { result: 'failed', command, summary: summaryOf(run, timeoutMs), output };
}

/** Runs the commands in order, and returns the first failure. */
export async function runCommands(
  kit: Kit,
  settings: Settings,
  request: CheckRequest,
  tree?: string,
): Promise<FailedCheck | undefined> {
  const {
    commands,
    journal,
    runCheck = (script, timeoutMs) => runProcess(kit, script, [], { shell: true, timeoutMs }),
  } = request;
  const timeoutMs = settings['lead.checkTimeoutSeconds'] * 1000;
  for (const line of commands) {
    const started = performance.now();
    // As in CI, a script of several lines fails at its first failing line.
    const script = line.includes('\n') ? `set -e\n${line}` : line;
    const run = await runCheck(script, timeoutMs);
    const durationMs = Math.round(performance.now() - started);
    const passed = run.exitCode === 0;
    const command = await redact(kit, line);
    const summary = summaryOf(run, timeoutMs);
    const output = passed ? '' : shortened(await cleanOutput(kit, settings, run));
    if (journal && run.ending !== 'cancelled') {
      const { exitCode, ending } = run;
      await record(kit, {
        mode: journal.mode,
        run: journal.run,
        attempt: journal.attempt,
        event: passed ? 'check_passed' : 'check_failed',
        text: `${oneLine(command, 200)} ${summary}`,
        data: { command, task: journal.task, tree, exitCode, ending, durationMs, output },
      });
    }
    if (!passed) return { result: 'failed', command, summary, output };
  }
  return undefined;
}

async function changesTrackedFile(kit: Kit, settings: Settings, before: Snapshot, after: Snapshot) {
  const { files } = await changeBetween(kit, settings, before, after);
  const listing = await git(kit, ['ls-files', '-z', '--recurse-submodules']);
  const tracked = new Set(listing.ok ? String(listing.stdout).split('\0') : []);
  return files.some(({ path, oldPath = path }) => tracked.has(path) || tracked.has(oldPath));
}

/**
 * A pass counts only for the tree that it ran on, so a tree that changed meanwhile is checked
 * again. The second run forgives untracked files, since checks often write their own reports.
 */
export async function runChecks(
  kit: Kit,
  settings: Settings,
  request: CheckRequest,
): Promise<CheckResult> {
  let before = await snapshotIfAble(kit, settings);
  for (const isSecond of [false, true]) {
    const failure = await runCommands(kit, settings, request, before?.tree);
    if (failure) return failure;
    const after = await snapshotIfAble(kit, settings);
    const stands =
      after?.tree === before?.tree ||
      (isSecond && before && after && !(await changesTrackedFile(kit, settings, before, after)));
    if (stands) return { result: 'passed', tree: after?.tree };
    before = after;
  }
  const summary =
    'passed, but tracked files changed while it ran, twice, so the pass does not count';
  const command = await redact(kit, request.commands.join(' && '));
  return { result: 'unstable', command, summary, output: '' };
}
