import type { EntryEdit } from '../agents/adapter.js';

export type Entry = Pick<EntryEdit, 'at' | 'action' | 'value'>;
export type Place = (string | number)[];

/** A way to rewrite a text. Its result is used only when it parses to the data that is wanted. */
export type Attempt = () => string | undefined;

/** Attempts are listed from the one that disturbs the text least. */
export interface Format {
  /** Stands in for a file that does not exist yet. */
  empty(entry: Entry): string;
  /** Throws on malformed text. */
  parse(text: string): unknown;
  /** Sets a key or, where the place ends in a number, inserts an item. */
  put(text: string, place: Place, value: unknown, wanted: unknown): Attempt[];
  drop(text: string, place: Place, wanted: unknown): Attempt[];
}

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** `lines` in the file's own line endings. */
export const likeIn = (text: string, lines: string): string =>
  lines.replaceAll('\n', newlineOf(text));

export const insertAt = (text: string, offset: number, addition: string): string =>
  text.slice(0, offset) + likeIn(text, addition) + text.slice(offset);

/** The smallest document that holds `value` at `place`. */
export const nest = (place: Place, value: unknown): unknown =>
  place.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

// Parsed config, whatever its format. Nothing below changes its arguments.

type Table = Record<string | number, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const valueAt = (data: unknown, place: Place): unknown =>
  place.reduce(
    (inner, key) => (inner && Object.hasOwn(inner, key) ? (inner as Table)[key] : undefined),
    data,
  );

export const isEmpty = (value: unknown): boolean =>
  value == null || ((isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0);

/** Key order and prototypes aside. */
export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  }
  if (isTable(a) && isTable(b)) {
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
  }
  if (a instanceof Date && b instanceof Date) return a.getTime() === b.getTime();
  return Object.is(a, b);
}

/** Sets a key, inserts an item, or with `undefined` removes either. */
export function changed(data: unknown, [key, ...rest]: Place, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const list = (data ?? []) as unknown[];
    return value === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 0, value);
  }
  const table = { ...(data as Table), [key]: changed(valueAt(data, [key]), rest, value) };
  if (table[key] === undefined) delete table[key];
  return table;
}
