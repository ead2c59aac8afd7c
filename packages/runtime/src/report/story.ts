// What the journal's entries say. Their `data` may come from any version, so none of it is trusted.
import { plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import type { LeadView } from '../conversation/lead/index.js';
import { outcomes } from '../modes/review/state.js';
import type { JournalEntry } from '../platform/journal.js';
import { cutTo } from './cut.js';
import type { Moment, Newest, Report, ReportTask, Tone } from './report.js';

const fieldOf = ({ data }: JournalEntry, name: string): string | undefined =>
  ['string', 'number'].includes(typeof data?.[name]) ? String(data?.[name]) : undefined;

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

export function decisionsIn(entries: JournalEntry[]): Report['decisions'] {
  const steps = entries.filter((entry) => isLeads(entry, 'decision', 'check_failed'));
  const refuted = new Set(steps.filter((_, index) => steps[index + 1]?.event === 'check_failed'));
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
    ...['turn', 'message_delivered'],
  ],
  review: ['clean', 'delivered'],
};

const isEvent = ({ mode, event }: JournalEntry) =>
  event !== 'call' && !(Object.hasOwn(toldElsewhere, mode) && toldElsewhere[mode]?.includes(event));

function toneOf(event: string): Tone {
  if (/failed|refused|unconfirmed|not_reviewed|not_sent/.test(event)) return 'bad';
  if (/hold|paused|parked|flagged|escalated|stopped|partial/.test(event)) return 'attention';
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
  return spansOf(changes, ['hold', 'paused'], end).slice(-reportRules.rows.file);
}

type LedTask = LeadView['tasks'][number];

function stateOf({ state, checked, blocked }: LedTask, lead: LeadView): ReportTask['state'] {
  if (state === 'active' && lead.endedAt) return 'unfinished';
  if (state === 'finished') return checked ? 'checked' : 'unchecked';
  return blocked ? 'blocked' : state;
}

function remarksOn(task: LedTask, entries: JournalEntry[]): string[] {
  const failures = entries.filter(({ event }) => event === 'check_failed').length;
  const remarks = [
    failures > 0 &&
      `Called finished too early: the checks failed ${failures === 1 ? 'once' : plural(failures, 'time')}.`,
    task.answer && `You were asked: ${task.question} You answered: ${task.answer}`,
    task.blocked && 'Waits for a parked task.',
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}

/** States come from the lead's own record; the journal adds only how each came about. */
export function tasksOf(lead: LeadView, entries: JournalEntry[], end: string): ReportTask[] {
  const byTask = new Map(lead.tasks.map(({ id }): [string, JournalEntry[]] => [String(id), []]));
  for (const entry of entries) byTask.get(fieldOf(entry, 'task') ?? '')?.push(entry);
  return lead.tasks.map((task) => {
    const own = byTask.get(String(task.id)) ?? [];
    const changes = own.filter(({ event }) => event.startsWith('task_'));
    return {
      id: String(task.id),
      title: task.title,
      state: stateOf(task, lead),
      remarks: remarksOn(task, own),
      spans: spansOf(changes, ['task_active'], end).map(({ from, to }) => ({ from, to })),
    };
  });
}
