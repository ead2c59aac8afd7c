// Finds which task of an edited list is which of the list before, so that it keeps its number.
import { distance } from 'fastest-levenshtein';

interface Named {
  title: string;
  under: string[];
  label?: string;
  key?: string;
  done?: boolean;
}

const words = (title: string) => title.toLowerCase().replace(/\s+/g, ' ');
/** An edit may renumber every task below it. */
const unnumbered = ({ title, label }: Named) => words(label ? title.replace(label, '') : title);
const placed = ({ title, under }: Named) => words([...under, title].join('\n'));

/** From the surest likeness to the weakest: "Write tests" may stand under many headings. */
const keys = [
  (named: Named) => `${named.key} ${placed(named)}`,
  placed,
  (named: Named) => words([...named.under, unnumbered(named)].join('\n')),
  ({ title }: Named) => words(title),
  unnumbered,
];

function isReworded(entry: Named, task: Named): boolean {
  if (/^\D/.test(entry.label ?? '') && entry.label === task.label) return true;
  const [now, before] = [unnumbered(entry).slice(0, 200), unnumbered(task).slice(0, 200)];
  const digits = (text: string) => text.replace(/\D/g, '');
  return digits(now) === digits(before) && distance(now, before) <= before.length / 5;
}

/** A worker or a user may add a remark behind a title, such as "(done in abc123)". */
const isRemarked = (entry: Named, task: Named) =>
  entry.title.startsWith(task.title) && /^\W/.test(entry.title.slice(task.title.length));

/** A finished task that is reworded may be new work, so only an unfinished one keeps its number. */
export function matchTasks<Task extends Named, Entry extends Named>(
  known: readonly Task[],
  entries: readonly Entry[],
  isUnfinished: (task: Task) => boolean,
) {
  const matches = new Map<Entry, Task>();
  const left = new Set(known);
  const take = (entry: Entry, task: Task | undefined) => {
    if (task && left.delete(task)) matches.set(entry, task);
  };
  const unmatched = () => entries.filter((entry) => !matches.has(entry));
  for (const key of keys) {
    const byKey = new Map<string, Task[]>();
    for (const task of left) byKey.set(key(task), [...(byKey.get(key(task)) ?? []), task]);
    for (const entry of unmatched()) take(entry, byKey.get(key(entry))?.shift());
  }
  const likenesses = [
    (entry: Entry, task: Task) => (entry.done || isUnfinished(task)) && isRemarked(entry, task),
    (entry: Entry, task: Task) => isUnfinished(task) && isReworded(entry, task),
  ];
  for (const isLike of likenesses) {
    for (const entry of unmatched())
      take(
        entry,
        [...left].find((task) => isLike(entry, task)),
      );
  }
  return { matches, gone: [...left] };
}
