// What the journal's entries say. Their `data` may come from any version, so none of it is trusted.
import { plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/rules/report';
import type { LeadView } from '../lead/view.js';
import { reviewOutcomes as outcomes } from '../review/state.js';
import type { JournalEntry } from '../system/journal.js';
import {
  cutTo,
  type Moment,
  type Newest,
  type Report,
  type ReportTask,
  type TaskWork,
  type Tone,
} from './report.js';

const fieldOf = ({ data }: JournalEntry, name: string): string | undefined =>
  (data as Record<string, string | number> | undefined)?.[name]?.toString();

function newest<T>(entries: JournalEntry[], read: (entry: JournalEntry) => T): Newest<T> {
  return { items: entries.slice(-reportRules.rows.file).map(read), total: entries.length };
}

const isLeads = (entry: JournalEntry, ...events: string[]) =>
  entry.mode === 'lead' && events.includes(entry.event);

export function checksIn(entries: JournalEntry[]): Report['checks'] {
  const passes = new Map<string, number>();
  for (const entry of entries.filter((it) => isLeads(it, 'check_passed'))) {
    const command = fieldOf(entry, 'command') ?? entry.text;
    passes.set(command, (passes.get(command) ?? 0) + 1);
  }
  const failed = newest(
    entries.filter((entry) => isLeads(entry, 'check_failed')),
    (entry) => ({
      at: entry.at,
      task: fieldOf(entry, 'task'),
      text: entry.text,
      output: fieldOf(entry, 'output') ?? '',
    }),
  );
  return { passed: [...passes].map(([command, count]) => ({ command, count })), failed };
}

/** In `runs`, the checks come before the verdict, so a later failure refutes nothing. */
export function decisionsIn(entries: JournalEntry[], runs: Set<unknown>): Report['decisions'] {
  const steps = entries.filter((entry) => isLeads(entry, 'decision', 'check_failed'));
  const refuted = new Set(
    steps.filter(({ run }, index) => steps[index + 1]?.event === 'check_failed' && !runs.has(run)),
  );
  return newest(
    steps.filter(({ event }) => event === 'decision'),
    (entry) => ({
      at: entry.at,
      action: fieldOf(entry, 'action') ?? 'decision',
      task: fieldOf(entry, 'task'),
      reason: fieldOf(entry, 'reason') ?? entry.text,
      text: fieldOf(entry, 'text'),
      falseClaim: refuted.has(entry) ? (fieldOf(entry, 'reply') ?? '') : undefined,
    }),
  );
}

const reviewOutcomes = [...outcomes, 'skipped'];

export function reviewsIn(entries: JournalEntry[]): Report['reviews'] {
  const reviews = entries.filter(({ mode }) => mode === 'review');
  const counts = reviewOutcomes.map((outcome): [string, number] => [
    outcome,
    reviews.filter(({ event }) => event === outcome).length,
  ]);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

const isRestart = (entry: JournalEntry) =>
  isLeads(entry, 'supervisor_restarted', 'waiter_replaced');

export const restartsIn = (entries: JournalEntry[]): string[] =>
  entries
    .filter(isRestart)
    .slice(-reportRules.rows.file)
    .map(({ at }) => at);

// Another section tells these, or they happen at every turn.
const toldElsewhere: Record<string, string[]> = {
  lead: [
    ...['started', 'decision', 'check_passed', 'check_failed', 'task_active', 'task_finished'],
    ...['turn', 'message_delivered', 'worker_call'],
  ],
  review: ['clean', 'delivered'],
};

const isEvent = ({ mode, event }: JournalEntry) =>
  event !== 'call' && !(Object.hasOwn(toldElsewhere, mode) && toldElsewhere[mode]?.includes(event));

/** The report of a run tells these with their tasks. */
export const isToldWithTask = ({ mode, event, data }: JournalEntry): boolean =>
  (mode === 'lead' && /^task_(?!escalated|removed)|^tasks_added/.test(event)) ||
  (mode === 'lead' && event === 'hold' && data.cause === 'parked') ||
  (mode === 'guard' && event === 'hold') ||
  (mode === 'watch' && ['signal', 'note', 'no_note'].includes(event));

function toneOf(event: string): Tone {
  if (/failed|refused|retried|unconfirmed|not_reviewed|not_sent/.test(event)) return 'bad';
  if (/hold|overage|paused|parked|flagged|escalated|stopped|partial/.test(event))
    return 'attention';
  return event === 'done' ? 'good' : 'plain';
}

export function eventsIn(entries: JournalEntry[]): Report['events'] {
  const lastRecord = new Map<string | undefined, string>();
  const moments: Moment[] = [];
  for (const entry of entries) {
    const { at, mode, event, text, run } = entry;
    if (isRestart(entry)) {
      const last = lastRecord.get(run) ?? at;
      const silentSince = Date.parse(at) - Date.parse(last) >= 60_000 ? last : undefined;
      moments.push({ at, mode, event: 'restart', text, tone: 'bad', silentSince });
    } else if (isEvent(entry)) moments.push({ at, mode, event, text, tone: toneOf(event) });
    lastRecord.set(run, at);
  }
  return { items: cutTo(moments, reportRules.rows.file), total: moments.length };
}

/** From each entry that `opens` to the next entry, or to `end`. */
function spansOf(entries: JournalEntry[], opens: string[], end: string) {
  return entries.flatMap(({ event, at, text }, index) =>
    opens.includes(event) ? { from: at, to: entries[index + 1]?.at ?? end, reason: text } : [],
  );
}

export function waitsIn(entries: JournalEntry[], end: string): Report['waits'] {
  const changes = entries.filter((it) =>
    isLeads(it, 'hold', 'paused', 'resumed', 'done', 'stopped'),
  );
  return spansOf(changes, ['hold', 'paused'], end)
    .filter(({ from }) => from < end)
    .slice(-reportRules.rows.file);
}

type LedTask = LeadView['tasks'][number];

function stateOf(
  { state, checked, unchanged, blocked }: LedTask,
  lead: LeadView,
): ReportTask['state'] {
  if (state === 'active' && lead.endedAt) return 'unfinished';
  if (state === 'finished' && unchanged && lead.run) return 'unchanged';
  if (state === 'finished') return checked ? 'checked' : 'unchecked';
  return blocked ? 'blocked' : state;
}

const failuresIn = (entries: JournalEntry[]) =>
  entries.filter((it) => isLeads(it, 'check_failed')).length;

function remarksOn(task: LedTask, lead: LeadView, entries: JournalEntry[]): string[] {
  const failures = failuresIn(entries);
  const remarks = [
    !lead.run &&
      failures > 0 &&
      `Called finished too early: the checks failed ${failures === 1 ? 'once' : plural(failures, 'time')}.`,
    task.answer &&
      `${task.question ? `You were asked: ${task.question} ` : ''}You answered: ${task.answer}`,
    task.blocked && 'Waits for a parked task.',
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}

function workOn(task: LedTask, entries: JournalEntry[], refs: Map<string, string>): TaskWork {
  const { commit, files = [], fileCount = 0, notes = [], accepted = [], gaps = [], spend } = task;
  const told = (mode: string, event: string) =>
    entries.filter((it) => it.mode === mode && it.event === event);
  const sentBack = entries
    .flatMap((it) => (it.event === 'task_returned' ? it.data.flags : []))
    .filter((flag) => !accepted.some((it) => it.flag === flag));
  const holds = told('guard', 'hold').map((entry): [string, TaskWork['holds'][number]] => {
    const id = fieldOf(entry, 'id') ?? '';
    const reason = fieldOf(entry, 'reason') ?? '';
    return [id, { id, command: fieldOf(entry, 'command') ?? '', reason }];
  });
  const committed = told('lead', 'task_committed').at(-1);
  const isFinished = task.state === 'finished';
  return {
    commit,
    subject: committed && fieldOf(committed, 'subject'),
    ref: task.refs?.findLast((ref) => refs.has(ref)),
    files: { items: files, total: fileCount },
    checks: { passed: isFinished && task.checked === true, failed: failuresIn(entries) },
    summary: isFinished ? task.summary : undefined,
    reason: task.state === 'parked' ? task.question : undefined,
    notes,
    weakened: [
      ...[...new Set(sentBack)].map((flag) => ({ flag })),
      ...accepted.map(({ flag, reason }) => ({ flag, accepted: reason })),
    ],
    holds: [...new Map(holds).values()],
    watch: [...new Set(told('watch', 'note').map(({ text }) => text))],
    gaps,
    spend,
  };
}

/**
 * States come from the lead's own record; the journal adds only how each came about. `refs` are
 * those that git still has of a run.
 */
export function tasksOf(
  lead: LeadView,
  entries: JournalEntry[],
  end: string,
  refs?: Map<string, string>,
): ReportTask[] {
  const byTask = new Map(lead.tasks.map(({ id }): [string, JournalEntry[]] => [String(id), []]));
  let inHand: string | undefined;
  for (const entry of entries) {
    if (isLeads(entry, 'task_active')) inHand = fieldOf(entry, 'task');
    // The guard and the watch do not know which task the worker is on.
    byTask.get((entry.mode === 'lead' ? fieldOf(entry, 'task') : inHand) ?? '')?.push(entry);
  }
  return lead.tasks.map((task) => {
    const own = byTask.get(String(task.id)) ?? [];
    const changes = own.filter(({ event }) => /^task_(?!notes|returned)/.test(event));
    return {
      id: String(task.id),
      title: task.title,
      state: stateOf(task, lead),
      remarks: remarksOn(task, lead, own),
      spans: spansOf(changes, ['task_active'], end).map(({ from, to }) => ({ from, to })),
      work: refs && workOn(task, own, refs),
    };
  });
}
