import { formatCount, formatLocalTime, formatSpend, plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import { cutTo } from './cut.js';
import type { Medium, Newest, Report, ReportTask, Row, Section, Tone } from './report.js';
import { describeWork } from './run-sections.js';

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
