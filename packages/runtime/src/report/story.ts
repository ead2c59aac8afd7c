// What the journal's entries say. Their `data` may come from any version, so none of it is trusted.
import { plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import type { JournalEntry } from '../journal/index.js';
import type { LeadView } from '../lead/index.js';
import type { Newest, Report, ReportTask, Tone } from './report.js';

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

export const decisionsIn = (entries: JournalEntry[]): Report['decisions'] =>
  newest(
    entries.filter((entry) => isLeads(entry, 'decision')),
    (entry) => ({
      at: entry.at,
      action: fieldOf(entry, 'action') ?? 'decision',
      task: fieldOf(entry, 'task'),
      reason: fieldOf(entry, 'reason') ?? entry.text,
      text: fieldOf(entry, 'text'),
    }),
  );

// Another section tells these, or they happen at every turn.
const routine = [
  ...['started', 'decision', 'check_passed', 'check_failed', 'task_active', 'task_finished'],
  ...['turn', 'message_delivered'],
];

function toneOf(event: string): Tone {
  if (/failed|refused|unconfirmed|not_reviewed/.test(event)) return 'bad';
  if (/hold|paused|parked|flagged|escalated|stopped|partial|findings/.test(event))
    return 'attention';
  return event === 'done' || event === 'clean' ? 'good' : 'plain';
}

export const eventsIn = (entries: JournalEntry[]): Report['events'] =>
  newest(
    entries.filter((entry) => entry.event !== 'call' && !isLeads(entry, ...routine)),
    ({ at, mode, event, text }) => ({ at, mode, event, text, tone: toneOf(event) }),
  );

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

function stateOf({ state, checked, blocked }: LedTask): ReportTask['state'] {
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
      state: stateOf(task),
      remarks: remarksOn(task, own),
      spans: spansOf(changes, ['task_active'], end).map(({ from, to }) => ({ from, to })),
    };
  });
}
