import { fenced, formatDuration, keepEnds, oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Settings } from '@advisor-kit/core/settings';
import type { CheckOutcome, Lead } from '../lead/state.js';
import { git } from '../system/git.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { type RunResult, runProcess } from '../system/process.js';
import { redact } from '../system/redaction.js';
import { changeBetween } from './change.js';
import type { Snapshot } from './changed-files.js';
import { snapshotIfAble } from './follow.js';
import { cleanOutput } from './tool-calls.js';

interface Checking {
  kit: Kit;
  settings: Settings;
  lead: Pick<Lead, 'id' | 'checks'>;
  /** For the journal, where the caller is no lead. */
  mode?: string;
  task: number | undefined;
}

function summaryOf({ ending, exitCode, signal }: RunResult, timeoutMs: number): string {
  if (ending === 'timeout') return `did not end within ${formatDuration(timeoutMs)}`;
  if (ending === 'not_started') return 'could not be started';
  if (exitCode === null) return `was ended by ${signal ?? 'a signal'}`;
  return exitCode === 0 ? 'passed' : `failed with exit code ${exitCode}`;
}

/** Runs the commands in order, and returns the first failure. */
async function runOnce(
  { kit, settings, lead, task, mode = 'lead' }: Checking,
  tree: string | undefined,
) {
  const timeoutMs = settings['lead.checkTimeoutSeconds'] * 1000;
  for (const line of lead.checks) {
    const started = performance.now();
    // As in CI, a script of several lines fails at its first failing line.
    const script = line.includes('\n') ? `set -e\n${line}` : line;
    const run = await runProcess(kit, script, [], { shell: true, timeoutMs });
    const durationMs = Math.round(performance.now() - started);
    const passed = run.exitCode === 0;
    const command = await redact(kit, line);
    const summary = summaryOf(run, timeoutMs);
    const whole = passed ? '' : await cleanOutput(kit, settings, run);
    const output = keepEnds(whole, leadRules.limits.checkOutput);
    if (run.ending !== 'cancelled') {
      const { exitCode, ending } = run;
      await record(kit, {
        mode,
        run: lead.id,
        event: passed ? 'check_passed' : 'check_failed',
        text: `${oneLine(command, 200)} ${summary}`,
        data: { command, task, tree, exitCode, ending, durationMs, output },
      });
    }
    if (!passed) return { result: 'failed' as const, command, summary, output };
  }
  return undefined;
}

async function changesTrackedFile({ kit, settings }: Checking, before: Snapshot, after: Snapshot) {
  const { files } = await changeBetween(kit, settings, before, after);
  const listing = await git(kit, ['ls-files', '-z', '--recurse-submodules']);
  const tracked = new Set(listing.ok ? String(listing.stdout).split('\0') : []);
  return files.some(({ path, oldPath = path }) => tracked.has(path) || tracked.has(oldPath));
}

/**
 * A pass counts only for the tree that it ran on, so a tree that changed meanwhile is checked
 * again. The second run forgives untracked files, since checks often write their own reports.
 */
export async function runChecks(checking: Checking): Promise<CheckOutcome> {
  const { kit, settings, lead } = checking;
  let before = await snapshotIfAble(kit, settings);
  for (const isSecond of [false, true]) {
    const failure = await runOnce(checking, before?.tree);
    if (failure) return failure;
    const after = await snapshotIfAble(kit, settings);
    const stands =
      after?.tree === before?.tree ||
      (isSecond && before && after && !(await changesTrackedFile(checking, before, after)));
    if (stands) return { result: 'passed', tree: after?.tree };
    before = after;
  }
  const summary =
    'passed, but tracked files changed while it ran, twice, so the pass does not count';
  const command = await redact(kit, lead.checks.join(' && '));
  return { result: 'unstable', command, summary, output: '' };
}

/** For the advisor's next prompt. */
export function describeChecks(outcome: CheckOutcome, subject: string): string {
  if (outcome.result === 'passed') return `They passed for ${subject}.`;
  const { command, summary, output } = outcome;
  return `For ${subject}, \`${oneLine(command, 200)}\` ${summary}:\n${fenced(output)}`;
}
