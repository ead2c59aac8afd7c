// What a plan says of order, where it names tasks: "(depends on T012, T014-T016)" in a task, or
// "T008 blocks T009" in a note. Anything vaguer is left to the advisor.
import leadRules from '../generated/lead.json' with { type: 'json' };

const { needs, blocks } = leadRules.taskFile;
const name = String.raw`(?:[a-z]{1,5}-?)?\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?\b`;
const named = `(?:(?:tasks?|steps?) )?#?${name}`;
const names = `${named}(?:(?:,? and |, ?| ?[-–&+] ?| to )${named}){0,50}`;
const statement = new RegExp(
  `\\b(?:(${names}) )?(?:(${needs})|${blocks}):? (${names})( \\w)?`,
  'gi',
);
const nameOrRange = new RegExp(`(${name})(?:(?: ?[-–] ?| to )(?:\\w+ )?(${name}))?`, 'gi');

interface Said {
  text: string;
  /** The index of the task whose text it is. */
  task?: number;
}

/** For each task, the indexes of those that must come first. `labels` are the file's own numbers. */
export function readDependencies(labels: (string | undefined)[], said: Said[]): number[][] {
  const known = labels.some(Boolean)
    ? labels.map((label) => label?.toLowerCase())
    : labels.map((_, at) => `${at + 1}`);
  const found = labels.map(() => new Set<number>());
  for (const { text, task } of said) {
    // Where lists restart their numbers, the nearest one above is meant.
    const place = (label: string) =>
      known.includes(label) && known.indexOf(label) <= (task ?? -1)
        ? known.lastIndexOf(label, task)
        : known.indexOf(label);
    const tasksIn = (list: string) =>
      [...list.toLowerCase().matchAll(nameOrRange)].flatMap(([, first = '', last = first]) => {
        const [from, to] = [place(first), place(last)];
        return from < 0
          ? []
          : Array.from({ length: Math.max(to - from, 0) + 1 }, (_, n) => from + n);
      });
    for (const match of text.replace(/[*_`]/g, '').matchAll(statement)) {
      const [, before = '', isNeed, after = '', goesOn] = match;
      // "after 3 tries" and "requires 2" count things.
      const isCount = /^\d/.test(after) && (goesOn || !/depend|block/i.test(isNeed ?? 'block'));
      if (isCount) continue;
      const subjects = task === undefined ? tasksIn(before) : [task];
      const objects = tasksIn(after);
      const [later, earlier] = isNeed ? [subjects, objects] : [objects, subjects];
      for (const at of later) for (const first of earlier) if (first !== at) found[at]?.add(first);
    }
  }
  return found.map((set) => [...set]);
}
