import { formatDuration, keepEnds, oneLine, plainText } from '@advisor-kit/core';
import { type CheckOutcome, type Lead, leadRules } from '@advisor-kit/core/lead';
import type { Settings } from '@advisor-kit/core/settings';
import { record } from '../../platform/journal.js';
import type { Kit } from '../../platform/kit.js';
import { type RunResult, runProcess } from '../../platform/process/run.js';
import { redact } from '../../platform/redaction/index.js';
import { readTree } from './tree.js';

interface Checking {
  kit: Kit;
  settings: Settings;
  lead: Lead;
  task: number | undefined;
}

function summaryOf({ ending, exitCode, signal }: RunResult, timeoutMs: number): string {
  if (ending === 'timeout') return `did not end within ${formatDuration(timeoutMs)}`;
  if (ending === 'not_started') return 'could not be started';
  if (exitCode === null) return `was ended by ${signal ?? 'a signal'}`;
  return exitCode === 0 ? 'passed' : `failed with exit code ${exitCode}`;
}

/** Runs the commands in order, and returns the first failure. */
async function runOnce({ kit, settings, lead, task }: Checking, tree: string | undefined) {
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
    const whole = passed ? '' : await redact(kit, plainText(`${run.stdout}\n${run.stderr}`).trim());
    const output = keepEnds(whole, leadRules.limits.checkOutput);
    if (run.ending !== 'cancelled') {
      const { exitCode, ending } = run;
      await record(kit, {
        mode: 'lead',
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

/**
 * A pass counts only for the tree that it ran on, so a tree that changed meanwhile is checked
 * again. The second run forgives untracked files, since checks often write their own reports.
 */
export async function runChecks(checking: Checking): Promise<CheckOutcome> {
  const { kit, lead } = checking;
  let before = await readTree(kit);
  if (before && before.all === lead.checkedTree) return { result: 'passed', tree: before.all };
  for (const part of ['all', 'tracked'] as const) {
    const failure = await runOnce(checking, before?.all);
    if (failure) return failure;
    const after = await readTree(kit);
    if (after?.[part] === before?.[part]) return { result: 'passed', tree: after?.all };
    before = after;
  }
  const summary =
    'passed, but tracked files changed while it ran, twice, so the pass does not count';
  const command = await redact(kit, lead.checks.join(' && '));
  return { result: 'unstable', command, summary, output: '' };
}
