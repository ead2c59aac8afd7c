// The wording of a report, once. The terminal, Markdown and HTML only lay this view out.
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
import { totalSpend, workerMode } from '../advisor/budget.js';
import { noteLine, stateName } from '../lead/wording.js';
import { standsOpen } from '../run/graph.js';
import { listedTasks } from '../run/summary.js';
import { runStateName } from '../run/view.js';
import { errorPart } from '../workspace/failure-text.js';
import type { Report } from './gather.js';
import { keepTrouble, keptItems, type Tone } from './history.js';
import type { ReportTask } from './tasks.js';

interface Row {
  tone?: Tone;
  time?: string;
  label: string;
  text: string;
  details?: string[];
  /** Details that the reader should not miss. */
  findings?: string[];
  /** A command or a log. It is the only field that may have line breaks. */
  code?: string;
}

interface Section {
  title: string;
  rows: Row[];
  /** Why there are no rows, or what the rows leave out. A section with neither is not shown. */
  remark?: string;
}

/** Opens a report in HTML or Markdown, so that the next one may replace the file. */
export const signature = '<!-- advisor report -->';

/** Rows of a history, names of a task's files, characters of a text, and lines of a check's output. */
const limitsFor = {
  terminal: { rows: 40, files: 6, text: 400, output: 6 },
  file: { rows: keptItems, files: 30, text: 2000, output: 30 },
  live: { rows: 100, files: 30, text: 2000, output: 30 },
};
type Work = NonNullable<ReportTask['work']>;
type Medium = keyof typeof limitsFor;

export const taskStates: Record<ReportTask['state'], { label: string; tone: Tone }> = {
  checked: { label: 'checked', tone: 'good' },
  unchecked: { label: 'finished unchecked', tone: 'plain' },
  unchanged: { label: 'unchanged', tone: 'plain' },
  ticked: { label: 'ticked in file', tone: 'plain' },
  active: { label: 'in progress', tone: 'plain' },
  unfinished: { label: 'left unfinished', tone: 'attention' },
  open: { label: 'open', tone: 'plain' },
  blocked: { label: 'waiting', tone: 'attention' },
  parked: { label: 'parked', tone: 'attention' },
  carried: { label: 'tests written', tone: 'plain' },
  earlier: { label: 'done earlier', tone: 'plain' },
  dropped: { label: 'dropped', tone: 'plain' },
  removed: { label: 'removed', tone: 'plain' },
};

/** For severities, decisions and plan tasks. "finished" has none: it is a claim until the checks pass. */
export const tones: Partial<Record<string, Tone>> = {
  blocker: 'bad',
  concern: 'attention',
  escalated: 'attention',
  park: 'attention',
  hold: 'attention',
  done: 'good',
};

/** Within a day, the hour says enough. */
export function clockOf({ from, to }: Report) {
  const isLong = Date.parse(to) - Date.parse(from) > 86_400_000;
  return (at: string | Date) => formatLocalTime(at).slice(isLong ? 5 : 11, 16);
}

export const present = (lines: (string | false | null | undefined)[]) =>
  lines.flatMap((line) => line || []);
const onTask = (task: string | undefined, text: string) => (task ? `Task ${task}: ${text}` : text);

export function listSome(names: string[], total: number, limit = limitsFor.file.files): string {
  const shown = names.slice(0, limit);
  return `${shown.join(', ')}${total > shown.length ? ` and ${formatCount(total - shown.length)} more` : ''}`;
}

/** Finished work with a serious note open is no good news. */
export const toneOfTask = ({ state, work }: ReportTask): Tone =>
  isFinished(state) && work?.notes.some(standsOpen) ? 'attention' : taskStates[state].tone;

export const isFinished = (state: ReportTask['state']) =>
  state === 'checked' || state === 'unchecked' || state === 'unchanged';

function checksLine(state: ReportTask['state'], { passed, failed }: Work['checks']) {
  const failures = `failed ${['once', 'twice'][failed - 1] ?? plural(failed, 'time')}`;
  if (passed) return `Checks: ${failed > 0 ? `${failures}, then passed` : 'passed'}`;
  if (state === 'unchecked') return 'Checks: none has passed on this commit';
  return failed > 0 && `Checks: ${failures}`;
}

/** Where a task's work is, and how it was judged. */
export function factsOfWork({ state, remarks }: ReportTask, work: Work, medium: Medium): string[] {
  const { commit, subject, ref, keptIn, files, summary, spend } = work;
  return present([
    commit && `Commit ${commit.slice(0, 7)}${subject ? `: ${subject}` : ''}`,
    ref && `${commit ? 'An earlier try is' : 'Rolled back, and'} kept as ${ref}`,
    keptIn && `What no commit can hold is in ${keptIn}`,
    state === 'unchanged' && 'No file changed, so there is no commit.',
    files.total > 0 && `Files: ${listSome(files.items, files.total, limitsFor[medium].files)}`,
    checksLine(state, work.checks),
    work.checkBefore === 'failed' && 'Its own check failed before the work, as it should.',
    summary && `Advisor: ${summary}`,
    spend && `Cost: ${formatSpend(spend)}`,
    ...remarks,
  ]);
}

/** What the reader should not miss of a task, beside the advisor's notes and requirements. */
export const cautionsOf = (work: Work, medium: Medium): string[] => [
  ...work.weakened.map(({ flag, accepted }) =>
    accepted === undefined
      ? `Weakened test, sent back: ${flag}`
      : `Weakened test, accepted: ${flag}. ${accepted}`,
  ),
  ...work.holds.map(
    ({ command, reason }) => `The guard blocked \`${oneLine(command, 80)}\`: ${reason}`,
  ),
  ...work.watch.map((note) => `Watch: ${note}`),
  ...present([
    work.checkBefore === 'passed' && 'Its own check passed before any work, so it proves nothing.',
    work.ignored.length > 0 &&
      `Written, but git ignores them: ${listSome(work.ignored, work.ignored.length, limitsFor[medium].files)}`,
  ]),
  ...work.gaps.map((gap) => `Not shown to the advisor: ${gap}`),
];

function taskRow(task: ReportTask, medium: Medium): Row {
  const { id, title, state, remarks, work } = task;
  const row = { label: taskStates[state].label, tone: toneOfTask(task), text: `${id}. ${title}` };
  if (!work) return { ...row, details: remarks };
  // A warning often stands last.
  const bothEnds = (reply: string) => keepEnds(oneLine(reply), limitsFor[medium].text - 70);
  const details = present([
    work.reason,
    ...factsOfWork(task, work, medium),
    ...work.earlierReplies.map((reply) => `The worker said earlier: ${bothEnds(reply)}`),
    work.reply && `The worker said: ${bothEnds(work.reply)}`,
  ]);
  const findings = [
    ...work.notes.map(
      (it) => `${it.fate === 'sent' ? 'Caught and sent back' : 'Still open'}, ${noteLine(it)}`,
    ),
    ...work.unmet.map(({ text, evidence }) => `Not met: ${text} (${evidence})`),
    ...cautionsOf(work, medium),
  ];
  const code = work.error && errorPart(work.error, limitsFor[medium].output);
  return { ...row, details, findings, code };
}

/** A history keeps its end when it is cut. What stands now, such as the tasks, is never cut. */
function history<T extends { at: string }>(
  report: Report,
  medium: Medium,
  { items, total }: { items: T[]; total: number },
  toRow: (item: T) => Row,
): Omit<Section, 'title'> {
  const clock = clockOf(report);
  const all = items.map((item) => ({ ...toRow(item), time: clock(item.at) }));
  const rows = keepTrouble(all, limitsFor[medium].rows);
  const more = medium === 'terminal' ? ' A report saved as HTML or Markdown has more.' : '';
  const left = total - rows.length;
  return { rows, remark: left > 0 ? `${formatCount(left)} earlier left out.${more}` : undefined };
}

const planSection = ({ id, tasks }: Report['plans'][number]): Section => ({
  title: `Plan ${id}`,
  rows: tasks.map((task) => ({
    tone: tones[task.state],
    label: task.state,
    text: `${task.id}: ${task.title} (${task.tier})`,
    details: present([task.did, ...task.concerns.map((concern) => `Concern: ${concern}`)]),
  })),
});

function commitsSection(report: Report, medium: Medium): Section {
  const { commits } = report;
  const title = 'Commits';
  if (!commits?.total)
    return { title, rows: [], remark: commits ? 'None.' : 'Unknown: git could not list them.' };
  return {
    title,
    ...history(report, medium, commits, (it) => ({ label: it.hash, text: it.subject })),
  };
}

function checksSection(report: Report, medium: Medium): Section {
  const { lead, checks } = report;
  const passes = checks.passed.map(({ command, count }): Row => {
    return { tone: 'good', label: 'passed', text: `${command} (${plural(count, 'run')})` };
  });
  const failures = history(report, medium, checks.failed, ({ task, text, output }) => ({
    tone: 'bad',
    label: 'failed',
    text: onTask(task, text),
    code: errorPart(output, limitsFor[medium].output),
  }));
  const flaky = [...new Set(report.run?.flaky)].map((command): Row => {
    return {
      tone: 'attention',
      label: 'flaky',
      text: `${command} failed, and then passed on the same commit.`,
    };
  });
  const rows = [...passes, ...flaky, ...failures.rows];
  const none = lead?.checks.length
    ? 'None on record.'
    : 'No check command was set, so nothing was checked.';
  return { title: 'Checks', rows, remark: lead && rows.length === 0 ? none : failures.remark };
}

function notesSection({ notes, reviews }: Report): Section {
  const counts = Object.entries(reviews).map(
    ([outcome, count]) =>
      `${formatCount(count)} ${outcome === 'findings' ? 'with findings' : outcome.replace('_', ' ')}`,
  );
  const tally =
    counts.length > 0 ? `Reviews: ${counts.join(', ')}.` : 'No review ran in this time.';
  const rows = notes.map(({ id, severity, state, text, file }) => {
    const details = [present([id, state === 'held' ? 'unconfirmed' : state, file]).join(' · ')];
    return { tone: tones[severity], label: severity, text, details };
  });
  return { title: 'Open notes', rows, remark: rows.length > 0 ? tally : `None. ${tally}` };
}

function decisionRow(decision: Report['decisions']['items'][number]): Row {
  const { action, task, reason, text, falseClaim } = decision;
  const isRefuted = falseClaim !== undefined;
  return {
    tone: isRefuted ? 'bad' : tones[action],
    label: action.replace('_', ' '),
    text: onTask(task, reason),
    details: present([
      text && `“${text}”`,
      isRefuted && 'The checks then failed.',
      falseClaim && `The worker had said: “${falseClaim}”`,
    ]),
  };
}

function eventRow(report: Report, entry: Report['events']['items'][number]): Row {
  const { mode, event, text, tone, silentSince } = entry;
  const stopped = mode === 'guard' ? 'blocked' : 'waiting';
  const name = event === 'hold' ? stopped : event.replaceAll('_', ' ');
  const details = present([
    silentSince && `Nothing had been recorded since ${clockOf(report)(silentSince)}.`,
  ]);
  return { tone, label: mode === 'lead' ? name : `${mode} ${name}`, text, details };
}

const spendSection = ({ run, spend: { lines, covers } }: Report): Section => ({
  title: 'Spend',
  rows: lines.map(({ mode, model, fallback, spend }) => {
    const label = run && mode === 'lead' ? 'advisor' : mode;
    return { label, text: `${model}${fallback ? ' (fallback)' : ''}: ${formatSpend(spend)}` };
  }),
  remark: lines.length > 0 ? covers : `None. ${covers}`,
});

const caveatRows = ({ caveats }: Report): Row[] =>
  caveats.map((text) => ({ tone: 'attention', label: 'gap', text }));

/** Everything between "Tasks" and "What next". */
function storySections(report: Report, medium: Medium): Section[] {
  const { run, plans, decisions, events } = report;
  const sections: (Section | false)[] = [
    ...plans.map(planSection),
    // A run's tasks show its commits, notes and verdicts, so those lists would repeat them.
    !run && commitsSection(report, medium),
    checksSection(report, medium),
    !run && notesSection(report),
    (!run || medium === 'file') && {
      title: 'Decisions',
      ...history(report, medium, decisions, decisionRow),
    },
    { title: 'Events', ...history(report, medium, events, (it) => eventRow(report, it)) },
    spendSection(report),
    { title: 'Not in this report', rows: caveatRows(report) },
  ];
  return sections.filter((section) => section !== false);
}

function needsSection({ needsYou }: Report): Section {
  const rows = needsYou.map(({ about, text, details, command }): Row => {
    return { tone: 'attention', label: about, text, details, code: command };
  });
  return { title: 'Needs you', rows, remark: rows.length > 0 ? undefined : 'Nothing.' };
}

const nextSection = ({ run }: Report): Section => ({
  title: 'What next',
  rows:
    run?.next.map((it) => ({ label: it.step, text: it.text, code: it.commands.join('\n') })) ?? [],
});

function branchLine({ branch, merge }: NonNullable<Report['run']>): string {
  const { into = 'your checkout', conflicts = [] } = merge;
  const facts = {
    empty: 'has no commit of its own',
    gone: 'is gone',
    merged: `is merged into ${into}`,
    clean: `merges into ${into} without a conflict`,
    conflict: `CONFLICTS with ${into}${conflicts[0] ? ` in ${listSome(conflicts, conflicts.length, 3)}` : ''}`,
    unknown: `may not merge: ${into} has moved, and only git 2.39 or later can tell`,
  };
  return `Branch: ${branch} ${facts[merge.state]}`;
}

function sandboxLine({ sandbox, upgraded }: NonNullable<Report['run']>): string {
  if (!sandbox) return 'Sandbox: OFF. Commands and checks ran with all your rights.';
  return upgraded ? 'Sandbox: off for the work that advisor-kit 0.2.0 did' : 'Sandbox: on';
}

/** The lines under the title. */
export function factsOf(report: Report) {
  const { project, from, to, lead, run, tasks, commits, checks, restarts, waits, spend } = report;
  const lengthOf = (span: { from: string; to: string }) =>
    Date.parse(span.to) - Date.parse(span.from);
  const start = formatLocalTime(from).slice(0, 16);
  const end = formatLocalTime(to).slice(0, 16).replace(start.slice(0, 11), '');
  const states = Object.entries(taskStates).map(([state, { label }]) => {
    const count = tasks.filter((task) => task.state === state).length;
    return count > 0 && `${count} ${label}`;
  });
  const totals = present([
    tasks.length > 0 && `${plural(tasks.length, 'task')}: ${present(states).join(', ')}`,
    lead && plural(lead.turns, 'turn'),
    commits && plural(commits.total, 'commit'),
  ]);
  const waited = waits.reduce((sum, wait) => sum + lengthOf(wait), 0);
  const setbacks = present([
    checks.failed.total > 0 && plural(checks.failed.total, 'failed check'),
    run?.flaky[0] && plural(run.flaky.length, 'flaky check'),
    restarts.length > 0 && plural(restarts.length, 'restart'),
    waits.length > 0 && `${plural(waits.length, 'wait')} (${formatDuration(waited)})`,
  ]);
  const spent = (byWorker: boolean) =>
    formatSpend(totalSpend(spend.lines.filter(({ mode }) => (mode === workerMode) === byWorker)));
  return {
    goal: lead && `Goal: ${oneLine(report.title, 200)}`,
    period: `${project ?? 'All projects'} · ${start} to ${end} (${formatDuration(lengthOf(report))})`,
    // "Needs you" gives the reason of a lead that waits for the user.
    state:
      lead &&
      `${lead.id} is ${(run ? runStateName : stateName)(lead.state)}${lead.waitsForUser ? ', and needs you.' : `. ${lead.reason}`}`,
    branch: run && branchLine(run),
    sandbox: run && sandboxLine(run),
    totals: totals.join(' · '),
    setbacks: setbacks.length > 0 && `On the way: ${setbacks.join(' · ')}`,
    worker: run && `Worker: ${spent(true)}`,
    advisor: `Advisor: ${spent(false)}`,
  };
}

const cleaned = (section: Section, length: number) => ({
  ...section,
  title: oneLine(section.title, length),
  rows: section.rows.map(
    ({ tone = 'plain', label, text, details = [], findings = [], code = '', ...row }) => ({
      ...row,
      tone,
      label: oneLine(label, 40),
      text: oneLine(text, length),
      details: details.map((detail) => oneLine(detail, length)),
      findings: findings.map((finding) => oneLine(finding, length)),
      code: keepEnds(plainText(code).trimEnd(), length),
    }),
  ),
});

export type ShownSection = ReturnType<typeof cleaned>;
export type ShownRow = ShownSection['rows'][number];

export const hasContent = ({ rows, remark }: ShownSection) => rows.length > 0 || Boolean(remark);

export const storyOf = (report: Report, medium: Medium): ShownSection[] =>
  storySections(report, medium).map((section) => cleaned(section, limitsFor[medium].text));

export const nextOf = (report: Report) => cleaned(nextSection(report), Number.POSITIVE_INFINITY);

/** What fits a screen of a long run. Its counts are in the facts. */
function shortSections(report: Report): ShownSection[] {
  const needs = needsSection(report);
  const rows = needs.rows.slice(0, listedTasks.needy).map((row) => ({ ...row, details: [] }));
  const more = needs.rows.length - rows.length;
  const remark = `Every task, check and event: advisor report ${report.lead?.id} --out night.html`;
  return [
    cleaned({ ...needs, rows, ...(more > 0 && { remark: `And ${formatCount(more)} more.` }) }, 200),
    cleaned({ title: 'Not in this summary', rows: caveatRows(report), remark }, 200),
  ];
}

/** No text in a view has a control character, and only `code` has several lines. */
export function viewOfReport(report: Report, medium: Medium) {
  const { text } = limitsFor[medium];
  const isLong = medium === 'terminal' && report.run && report.tasks.length > listedTasks.all;
  const sections = [
    ...(isLong
      ? shortSections(report)
      : [
          // Nobody can answer half a question, or paste half a command.
          cleaned(needsSection(report), limitsFor.file.text),
          cleaned({ title: 'Tasks', rows: report.tasks.map((it) => taskRow(it, medium)) }, text),
          ...storyOf(report, medium),
        ]),
    nextOf(report),
  ];
  return {
    title: oneLine(report.headline, 200),
    facts: present(Object.values(factsOf(report))).map((fact) => oneLine(fact, text)),
    sections: sections.filter(hasContent),
  };
}
