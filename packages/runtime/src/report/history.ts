// What the journal adds to a report: checks, decisions, waits and events.
import type { JournalEntry } from '../system/journal.js';

type EventName = JournalEntry['event'];
export type Tone = 'good' | 'bad' | 'attention' | 'plain';

/** The most items that a report keeps of one list. */
export const keptItems = 1000;

const newest = <T>(all: T[]) => ({ items: all.slice(-keptItems), total: all.length });

/** The newest `limit` items. Routine ones are dropped first, so that a busy night hides no outage. */
export function keepTrouble<T extends { tone?: Tone }>(items: T[], limit: number): T[] {
  const isTrouble = ({ tone }: T) => tone === 'bad' || tone === 'attention';
  const kept = new Set(
    [...items.filter((it) => !isTrouble(it)), ...items.filter(isTrouble)].slice(-limit),
  );
  return items.filter((item) => kept.has(item));
}

export function select<Mode extends string, Name extends EventName>(
  entries: JournalEntry[],
  mode: Mode,
  ...names: Name[]
) {
  return entries.filter(
    (entry): entry is JournalEntry & { mode: Mode; event: Name } =>
      entry.mode === mode && names.includes(entry.event as Name),
  );
}

function countEach(values: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

const restarts: EventName[] = ['supervisor_restarted', 'waiter_replaced'];

const eventsByTone: [Tone, EventName[]][] = [
  [
    'bad',
    [...restarts, 'waiter_killed', 'waiter_failed', 'notify_failed', 'hook_failed', 'stalled'],
  ],
  ['bad', ['failed', 'call_failed', 'check_failed', 'judging_failed', 'not_reviewed']],
  ['bad', ['verdict_refused', 'commit_refused', 'consult_refused', 'edit_refused']],
  ['bad', ['retried', 'worker_retried', 'unconfirmed', 'message_unconfirmed', 'not_sent']],
  ['attention', ['hold', 'paused', 'stopped', 'overage', 'partial', 'tests_flagged']],
  ['attention', ['task_parked', 'task_escalated', 'escalated', 'task_conflict', 'check_flaky']],
  ['good', ['done']],
];
const tones = new Map(eventsByTone.flatMap(([tone, names]) => names.map((it) => [it, tone])));

export const taskChanges = [
  'task_active',
  'task_open',
  'task_finished',
  'task_ticked',
  'task_parked',
] as const;

/** The events that are not listed, because another section has them or every turn does. */
function unlisted(entries: JournalEntry[], isRun: boolean): Set<JournalEntry> {
  const always = [
    select(entries, 'lead', 'started', 'decision', 'check_passed', 'check_failed'),
    select(
      entries,
      'lead',
      'turn',
      'message_delivered',
      'worker_call',
      'task_active',
      'task_finished',
    ),
    select(entries, 'review', 'clean', 'delivered'),
    entries.filter(({ event }) => event === 'call'),
  ];
  if (!isRun) return new Set(always.flat());
  const shownWithTasks = [
    select(entries, 'lead', ...taskChanges, 'tasks_added', 'task_notes', 'task_returned'),
    select(entries, 'lead', 'task_committed', 'task_unchanged', 'task_rolled_back', 'task_skipped'),
    select(entries, 'lead', 'hold').filter(({ data }) => data.cause === 'parked'),
    select(entries, 'guard', 'hold'),
    select(entries, 'watch', 'signal', 'note', 'no_note'),
  ];
  return new Set([...always, ...shownWithTasks].flat());
}

function eventsIn(entries: JournalEntry[], isRun: boolean) {
  const hidden = unlisted(entries, isRun);
  const lastRecord = new Map<string | undefined, string>();
  const all = entries.flatMap((entry) => {
    const { at, mode, event, text, run } = entry;
    const last = lastRecord.get(run) ?? at;
    lastRecord.set(run, at);
    if (hidden.has(entry)) return [];
    const isRestart = restarts.includes(event);
    // The lead's last record before a restart, unless that was moments ago.
    const silentSince = isRestart && Date.parse(at) - Date.parse(last) >= 60_000 ? last : undefined;
    const tone = tones.get(event) ?? 'plain';
    return { at, mode, event: isRestart ? 'restart' : event, text, tone, silentSince };
  });
  return { items: keepTrouble(all, keptItems), total: all.length };
}

function decisionsIn(entries: JournalEntry[]) {
  const steps = select(entries, 'lead', 'decision', 'check_failed');
  return steps.flatMap((entry, index) => {
    if (entry.event !== 'decision') return [];
    const { action, reason, text, reply } = entry.data;
    const next = steps[index + 1];
    // A run checks before the verdict, so there a later failure refutes nothing.
    const isRefuted =
      next?.event === 'check_failed' && next.run === entry.run && !entry.run?.startsWith('run-');
    const falseClaim = isRefuted ? reply : undefined;
    return { at: entry.at, task: entry.task?.toString(), action, reason, text, falseClaim };
  });
}

export function historyOf(entries: JournalEntry[], isRun: boolean) {
  const passes = countEach(select(entries, 'lead', 'check_passed').map(({ data }) => data.command));
  const failures = select(entries, 'lead', 'check_failed').map(({ at, task, text, data }) => {
    return { at, task: task?.toString(), text, output: data.output };
  });
  const reviews = select(
    entries,
    'review',
    'clean',
    'findings',
    'partial',
    'not_reviewed',
    'skipped',
  );
  return {
    checks: {
      passed: [...passes].map(([command, count]) => ({ command, count })),
      failed: newest(failures),
    },
    /** How many reviews ended with each outcome. */
    reviews: Object.fromEntries(countEach(reviews.map(({ event }) => event))),
    decisions: newest(decisionsIn(entries)),
    /** When a new supervisor or background process took over from a dead one. */
    restarts: newest(select(entries, 'lead', ...restarts)).items.map(({ at }) => at),
    events: eventsIn(entries, isRun),
  };
}

/** The time from each of the `opening` events to the next entry, or else to `end`. */
export function spansOf(entries: JournalEntry[], opening: EventName[], end: string) {
  return entries.flatMap(({ event, at, text }, index) =>
    opening.includes(event) ? { from: at, to: entries[index + 1]?.at ?? end, reason: text } : [],
  );
}

/** When the lead was waiting or paused. */
export function waitsIn(entries: JournalEntry[], end: string) {
  const changes = select(entries, 'lead', 'hold', 'paused', 'resumed', 'done', 'stopped');
  return newest(spansOf(changes, ['hold', 'paused'], end).filter(({ from }) => from < end)).items;
}
