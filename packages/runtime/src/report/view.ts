import {
  formatCount,
  formatDuration,
  formatLocalTime,
  formatSpend,
  keepEnds,
  oneLine,
  plainText,
  plural,
} from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/rules/report';
import { totalSpend, workerMode } from '../advisor/budget.js';
import { noteLine } from '../lead/finishing.js';
import {
  cutTo,
  type Medium,
  type Newest,
  type Report,
  type ReportTask,
  type Row,
  type Section,
  type TaskWork,
  type Tone,
} from './report.js';

// The wording of what only a run has: the work on each task, and the commands that end its report.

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

type Writer = (report: Report, medium: Medium) => Section | Section[];

export const taskStates: Record<ReportTask['state'], { label: string; tone: Tone }> = {
  checked: { label: 'checked', tone: 'good' },
  unchecked: { label: 'finished unchecked', tone: 'plain' },
  unchanged: { label: 'unchanged', tone: 'plain' },
  ticked: { label: 'ticked in file', tone: 'plain' },
  active: { label: 'in hand', tone: 'plain' },
  unfinished: { label: 'left unfinished', tone: 'attention' },
  open: { label: 'open', tone: 'plain' },
  blocked: { label: 'waiting', tone: 'attention' },
  parked: { label: 'parked', tone: 'attention' },
  removed: { label: 'removed', tone: 'plain' },
};

// The advisor's "finished" has no tone: it is a claim until the checks have run.
function toneOf(word: string): Tone {
  if (['concern', 'escalated', 'parked', 'park', 'hold'].includes(word)) return 'attention';
  if (word === 'blocker') return 'bad';
  return word === 'done' ? 'good' : 'plain';
}

/** Within a day, the hour says enough. */
export function clockOf({ from, to }: Report) {
  const isLong = Date.parse(to) - Date.parse(from) > 86_400_000;
  return (at: string | Date) => formatLocalTime(at).slice(isLong ? 5 : 11, 16);
}

const onTask = (task: string | undefined, text: string) => (task ? `Task ${task}: ${text}` : text);
const ifEmpty = (items: unknown[], remark: string) => (items.length === 0 ? remark : undefined);

/** What happened keeps its end when it is cut. What stands now, such as the tasks, is never cut. */
function history<T extends { at: string }>(
  report: Report,
  medium: Medium,
  { items, total }: Newest<T>,
  toRow: (item: T) => Row,
): Omit<Section, 'title'> {
  const clock = clockOf(report);
  const all = items.map((item) => ({ ...toRow(item), time: clock(item.at) }));
  const rows = cutTo(all, reportRules.rows[medium]);
  const left = total - rows.length;
  const more = medium === 'terminal' ? ' A report saved as HTML or Markdown has more.' : '';
  return {
    rows,
    remark: left > 0 ? `${formatCount(left)} earlier left out.${more}` : undefined,
  };
}

export const needs = ({ needsYou }: Report): Section => ({
  title: 'Needs you',
  rows: needsYou.map(({ about, text, details, command }) => ({
    tone: 'attention',
    label: about,
    text,
    details,
    code: command,
  })),
  remark: ifEmpty(needsYou, 'Nothing.'),
});

const tasks: Writer = (report, medium) => ({
  title: 'Tasks',
  rows: report.tasks.map((task) => ({
    ...taskStates[task.state],
    text: `${task.id}. ${task.title}`,
    ...describeWork(task, medium),
  })),
});

const plans: Writer = (report) =>
  report.plans.map((plan) => ({
    title: `Plan ${plan.id}`,
    rows: plan.tasks.map(({ id, title, state, tier, did, concerns }) => ({
      tone: toneOf(state),
      label: state,
      text: `${id}: ${title} (${tier})`,
      details: [...(did ? [did] : []), ...concerns.map((concern) => `Concern: ${concern}`)],
    })),
  }));

const commits: Writer = (report, medium) => {
  const title = 'Commits';
  if (!report.commits) return { title, rows: [], remark: 'Unknown: git could not list them.' };
  const { rows, remark } = history(report, medium, report.commits, ({ hash, subject }) => ({
    tone: 'plain',
    label: hash,
    text: subject,
  }));
  return { title, rows, remark: remark ?? ifEmpty(rows, 'None.') };
};

const checks: Writer = (report, medium) => {
  const passes = report.checks.passed.map(
    ({ command, count }): Row => ({
      tone: 'good',
      label: 'passed',
      text: `${command} (${plural(count, 'run')})`,
    }),
  );
  const failures = history(report, medium, report.checks.failed, ({ task, text, output }) => ({
    tone: 'bad',
    label: 'failed',
    text: onTask(task, text),
    code: output.split('\n').slice(-reportRules.outputLines[medium]).join('\n'),
  }));
  const rows = [...passes, ...failures.rows];
  const { lead } = report;
  const none = lead?.checks.length
    ? 'None on record.'
    : 'No check command was set, so nothing was checked.';
  return {
    title: 'Checks',
    rows,
    remark: failures.remark ?? (lead ? ifEmpty(rows, none) : undefined),
  };
};

function reviewTally({ reviews }: Report): string {
  const counts = Object.entries(reviews).map(
    ([outcome, count]) =>
      `${formatCount(count)} ${outcome === 'findings' ? 'with findings' : outcome.replace('_', ' ')}`,
  );
  return counts.length > 0 ? `Reviews: ${counts.join(', ')}.` : 'No review ran in this time.';
}

const notes: Writer = (report) => ({
  title: 'Open notes',
  rows: report.notes.map(({ id, severity, state, text, file }) => ({
    tone: toneOf(severity),
    label: severity,
    text,
    details: [[id, state, file].filter(Boolean).join(' · ')],
  })),
  remark: `${ifEmpty(report.notes, 'None. ') ?? ''}${reviewTally(report)}`,
});

const decisions: Writer = (report, medium) => ({
  title: 'Decisions',
  ...history(report, medium, report.decisions, ({ action, task, reason, text, falseClaim }) => ({
    tone: falseClaim === undefined ? toneOf(action) : 'bad',
    label: action.replace('_', ' '),
    text: onTask(task, reason),
    details: [
      ...(text ? [`“${text}”`] : []),
      ...(falseClaim === undefined ? [] : ['The checks then failed.']),
      ...(falseClaim ? [`The worker had said: “${falseClaim}”`] : []),
    ],
  })),
});

const events: Writer = (report, medium) => ({
  title: 'Events',
  ...history(report, medium, report.events, ({ mode, event, text, tone, silentSince }) => ({
    tone,
    label: `${mode === 'lead' ? '' : `${mode} `}${event.replaceAll('_', ' ')}`,
    text,
    details: silentSince
      ? [`Nothing had been recorded since ${clockOf(report)(silentSince)}.`]
      : [],
  })),
});

const spend: Writer = ({ run, spend: { lines, covers } }) => ({
  title: 'Spend',
  rows: lines.map((line) => ({
    tone: 'plain',
    label: line.mode,
    text: `${line.model}${line.fallback ? ' (fallback)' : ''}: ${formatSpend(line.spend)}`,
  })),
  remark: `${ifEmpty(lines, 'None. ') ?? ''}${covers}${run ? '' : " The worker's own use is not counted."}`,
});

const caveats: Writer = (report) => ({
  title: 'Not in this report',
  rows: report.caveats.map((text) => ({ tone: 'attention', label: 'gap', text })),
});

/** A run's tasks tell its commits and verdicts, so those lists would say it all twice. */
function repeatsTasks({ run, notes: open }: Report, medium: Medium): Writer[] {
  if (!run) return [];
  return [commits, ...(open.length > 0 ? [] : [notes]), ...(medium === 'file' ? [] : [decisions])];
}

/** All between "Needs you" and "What next". */
export const storySections = (report: Report, medium: Medium): Section[] =>
  [tasks, plans, commits, checks, notes, decisions, events, spend, caveats]
    .filter((write) => !repeatsTasks(report, medium).includes(write))
    .flatMap((write) => write(report, medium))
    .filter(({ rows, remark }) => rows.length > 0 || remark);

// The wording of a report, once. Each form only lays it out and keeps its text inert.

interface ReportView {
  title: string;
  facts: string[];
  sections: Section[];
}

function taskTally(tasks: ReportTask[]): string {
  const counts = Object.entries(taskStates).flatMap(([state, { label }]) => {
    const count = tasks.filter((task) => task.state === state).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  return `${plural(tasks.length, 'task')}: ${counts.join(', ')}`;
}

function setbacks({ checks, restarts, waits }: Report): string {
  const waited = waits.reduce((sum, { from, to }) => sum + Date.parse(to) - Date.parse(from), 0);
  const parts = [
    checks.failed.total > 0 && plural(checks.failed.total, 'failed check'),
    restarts.length > 0 && plural(restarts.length, 'restart'),
    waits.length > 0 && `${plural(waits.length, 'wait')} (${formatDuration(waited)})`,
  ].filter(Boolean);
  return parts.length > 0 ? `On the way: ${parts.join(' · ')}` : '';
}

function spendFacts({ run, spend }: Report): string[] {
  if (!run) return [`Advisor: ${formatSpend(spend.total)}`];
  const of = (isWorker: boolean) =>
    formatSpend(totalSpend(spend.lines.filter(({ mode }) => (mode === workerMode) === isWorker)));
  return [`Worker: ${of(true)}`, `Advisor: ${of(false)}`];
}

function factsOf(report: Report): string[] {
  const { project, from, to, lead, run, tasks, commits, needsYou } = report;
  const isWaiting = lead?.state === 'held' || lead?.state === 'paused';
  const isToldBelow = isWaiting && needsYou.some(({ text }) => run || lead.reason.includes(text));
  const [start, end] = [from, to].map((at) => formatLocalTime(at).slice(0, 16));
  const length = formatDuration(Date.parse(to) - Date.parse(from));
  const totals = [
    tasks.length > 0 && taskTally(tasks),
    lead && plural(lead.turns, 'turn'),
    commits && plural(commits.total, 'commit'),
  ];
  return [
    `${project ?? 'All projects'} · ${start} to ${end} (${length})`,
    lead ? `${lead.id} is ${lead.state}. ${isToldBelow ? 'It waits for you.' : lead.reason}` : '',
    run ? `Branch: ${run.branch}` : '',
    totals.filter(Boolean).join(' · '),
    setbacks(report),
    ...spendFacts(report),
  ];
}

const cleaned = ({ title, rows, remark }: Section, length: number): Section => ({
  title: oneLine(title, length),
  remark,
  rows: rows.map(({ label, text, details = [], findings = [], code = '', ...row }) => ({
    ...row,
    label: oneLine(label, 40),
    text: oneLine(text, length),
    details: details.map((detail) => oneLine(detail, length)),
    findings: findings.map((finding) => oneLine(finding, length)),
    code: keepEnds(plainText(code).trimEnd(), length),
  })),
});

/** No text in an outline has a control character, and only `code` has more than one line, diffs aside. */
export function viewOfReport(report: Report, medium: Medium): ReportView {
  const { textLength } = reportRules;
  return {
    title: oneLine(report.title, 200),
    facts: factsOf(report)
      .map((fact) => oneLine(fact, textLength[medium]))
      .filter(Boolean),
    sections: [
      // Nobody can answer half a question.
      cleaned(needs(report), textLength.file),
      ...storySections(report, medium).map((section) => cleaned(section, textLength[medium])),
      // Nor paste half a command.
      ...(report.run?.next.length ? [cleaned(nextSteps(report), Number.POSITIVE_INFINITY)] : []),
    ],
  };
}
