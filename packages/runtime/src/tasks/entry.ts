// What every reader of a source returns, and the words that they share.
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import type { ListedTask } from './task.js';

/** Whatever needs a `postponed` task cannot start either. A `dropped` one holds up nothing. */
export type EntryState = { kind: 'open' | 'done' } | { kind: 'dropped' | 'postponed'; why: string };

/** A task or a group of tasks, before it has a number. */
export interface Entry
  extends Omit<ListedTask, 'id' | 'key' | 'context' | 'needs' | 'done' | 'source'> {
  state: EntryState;
  context: string[];
  /** A name is looked up among the ids of all sources. */
  needs: (Entry | string)[];
  blocks?: string[];
  /** What it is a part of. */
  parent?: Entry;
  /** Its parts are handed out in its place. */
  isGroup?: boolean;
  /** Its own file, in a folder. */
  path?: string;
  /** Set where a tracker never uses an id twice, so that a new title is still the same task. */
  permanentId?: string;
}

/** Something that has the form of a task, and is not handed out. */
export interface LeftOut {
  line?: number;
  text: string;
  why: string;
}

/** Lines of a Markdown file that serve one purpose. */
export interface Span {
  from: number;
  to: number;
  role: 'task' | 'group' | 'context' | 'leftOut' | 'unread';
  entry?: Entry;
}

export interface Reading {
  format: string;
  entries: Entry[];
  leftOut: LeftOut[];
  spans?: Span[];
}

export const newEntry = (fields: Partial<Entry> & { title: string }): Entry => ({
  details: '',
  under: [],
  criteria: [],
  context: [],
  needs: [],
  files: [],
  state: { kind: 'open' },
  ...fields,
});

export const ancestorsOf = ({ parent }: Entry): Entry[] =>
  parent ? [parent, ...ancestorsOf(parent)] : [];

export function pattern(source: string, flags = 'iu') {
  const regex = new RegExp(source, flags);
  return (text = '') => regex.exec(text.slice(0, 500)) ?? undefined;
}

export const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

export type FieldName = keyof typeof rules.fields;

export const isField = (field: FieldName, name = ''): boolean =>
  (rules.fields[field] as readonly string[]).includes(plainName(name));

/** "#012", "12" and "Task 12" are one id, and so are "pf-2" and "PF-02". */
export const plainId = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^(?:task[ -]|step |#)+|\.md$/g, '')
    .replace(/(?<![\d.])0+(?=\d)/g, '');

const statusTests = Object.entries(rules.statuses).map(
  ([kind, words]) => [kind, pattern(`^(?:${words})`)] as const,
);

export function stateFrom(status: string): EntryState {
  const words = status.normalize('NFKC').replace(/^[^\p{L}]+/u, '');
  const kind = statusTests.find(([, test]) => test(words))?.[0];
  const why = `its status is "${status.slice(0, 40)}"`;
  if (kind === 'dropped') return { kind, why };
  if (kind === 'done' || /^\W*(?:[✅✔✓☑]|\[x\]|x$)/iu.test(status)) return { kind: 'done' };
  return kind || !words ? { kind: 'open' } : { kind: 'postponed', why };
}

export function tierFrom(text = ''): Entry['tier'] {
  const word = /\p{L}+/u.exec(text.toLowerCase())?.[0] ?? '';
  return (['fast', 'capable'] as const).find((it) => rules.tiers[it].some((name) => name === word));
}

/** One check that passes only if all of these do. Each has a subshell, so its `;` or `||` stays its own. */
export function allChecks(commands: readonly string[]): string | undefined {
  if (commands.length < 2) return commands[0];
  // A script of several lines runs under `set -e`, which a shell ignores to the left of `&&`.
  const separator = commands.some((it) => it.includes('\n')) ? '\n' : ' && ';
  return commands.map((it) => `( ${it} )`).join(separator);
}
