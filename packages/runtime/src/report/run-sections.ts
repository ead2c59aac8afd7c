// The wording of what only a run has: the work on each task, and the commands that end its report.
import { formatCount, formatSpend, plural } from '@advisor-kit/core';
import { noteLine } from '@advisor-kit/core/lead';
import { reportRules } from '@advisor-kit/core/report';
import type { Medium, Report, ReportTask, Row, Section, TaskWork } from './report.js';

function filesLine({ items, total }: TaskWork['files'], medium: Medium): string | false {
  const shown = items.slice(0, reportRules.files[medium]);
  const more = total > shown.length ? ` and ${formatCount(total - shown.length)} more` : '';
  return total > 0 && `Files: ${shown.join(', ')}${more}`;
}

function checksLine({ state }: ReportTask, { checks }: TaskWork): string | false {
  const failed = `failed ${['once', 'twice'][checks.failed - 1] ?? plural(checks.failed, 'time')}`;
  if (checks.passed) return `Checks: ${checks.failed > 0 ? `${failed}, then passed` : 'passed'}`;
  if (state === 'unchecked') return 'Checks: none was run';
  return checks.failed > 0 && `Checks: ${failed}`;
}

const present = (lines: (string | false | undefined)[]) =>
  lines.filter((line) => typeof line === 'string');

export function describeWork(
  task: ReportTask,
  medium: Medium,
): Pick<Row, 'details' | 'findings' | 'diff'> {
  const { work, remarks } = task;
  if (!work) return { details: remarks };
  const { commit, subject, ref, summary, reason, notes, weakened, holds, watch, gaps, spend } =
    work;
  const details = present([
    reason,
    commit && `Commit ${commit.slice(0, 7)}${subject ? `: ${subject}` : ''}`,
    ref && `${commit ? 'An earlier try is' : 'Rolled back, and'} kept as ${ref}`,
    task.state === 'unchanged' && 'No file changed, so there is no commit.',
    filesLine(work.files, medium),
    checksLine(task, work),
    summary && `Advisor: ${summary}`,
    spend && `Cost: ${formatSpend(spend)}`,
    ...remarks,
  ]);
  const findings = [
    ...notes.map(
      (it) => `${it.fate === 'sent' ? 'Caught and sent back' : 'Still open'}, ${noteLine(it)}`,
    ),
    ...weakened.map(({ flag, accepted }) =>
      accepted === undefined
        ? `Weakened test, sent back: ${flag}`
        : `Weakened test, accepted: ${flag}. ${accepted}`,
    ),
    ...holds.map(
      ({ command, reason }) =>
        `The guard held ${reason.includes(command) ? 'a command' : `\`${command}\``}: ${reason}`,
    ),
    ...watch.map((note) => `Watch: ${note}`),
    ...gaps.map((gap) => `Not shown to the advisor: ${gap}`),
  ];
  return { details, findings, diff: work.diff };
}

export const nextSteps = ({ run }: Report): Section => ({
  title: 'What next',
  rows: (run?.next ?? []).map(({ step, text, commands }) => ({
    tone: 'plain',
    label: step,
    text,
    code: commands.join('\n'),
  })),
});
