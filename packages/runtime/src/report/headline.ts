import { formatCount, plural } from '@advisor-kit/core';
import type { Need } from './needs.js';
import type { ReportTask } from './tasks.js';

interface Outcome {
  lead: { state: string; waitsForUser: boolean };
  tasks: ReportTask[];
  needsYou: Need[];
}

/** The outcome in one line. Whatever waits for the user comes before any good news. */
export function headlineOf({ lead, tasks, needsYou }: Outcome): string {
  const count = (...states: string[]) => tasks.filter((it) => states.includes(it.state)).length;
  const total = tasks.length - count('ticked', 'removed', 'earlier');
  const progress = [
    `${formatCount(count('checked', 'unchecked'))} of ${plural(total, 'task')} done`,
    ...['unchecked', 'unchanged', 'parked', 'dropped'].flatMap((state) =>
      count(state) > 0 ? `${formatCount(count(state))} ${state}` : [],
    ),
  ];
  const endings: Partial<Record<string, string>> = { done: 'Finished', stopped: 'Stopped' };
  const isNeeded = needsYou.length > 0 || lead.waitsForUser;
  const outcome = isNeeded ? 'Needs you' : (endings[lead.state] ?? 'Under way');
  return total > 0 ? `${outcome}: ${progress.join(', ')}` : outcome;
}
