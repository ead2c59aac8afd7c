// A host's config as data, whatever its format. Nothing here changes its arguments.

/** The keys that lead to a value. A number is an index in a list. */
export type KeyPath = (string | number)[];

/** Edits a config's text. `wanted` is all the data that the new text should hold. */
export interface Format {
  /** Stands in for a file that does not exist yet. */
  empty: string;
  /** Throws on malformed text. */
  parse(text: string): unknown;
  /** Sets a key or, where the path ends in a number, inserts an item. */
  put(text: string, path: KeyPath, value: unknown, wanted: unknown): string;
  remove(text: string, path: KeyPath, wanted: unknown): string;
}

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** Replaces a range of `text`. The addition gets the file's own line endings. */
export const splice = (text: string, addition: string, from: number, to = from): string =>
  text.slice(0, from) + addition.replaceAll('\n', newlineOf(text)) + text.slice(to);

/** The smallest document that holds `value` at `path`. */
export const nest = (path: KeyPath, value: unknown): unknown => withValue(undefined, path, value);

type Table = Record<string | number, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const valueAt = (data: unknown, path: KeyPath): unknown =>
  path.reduce(
    (inner, key) => (inner && Object.hasOwn(inner, key) ? (inner as Table)[key] : undefined),
    data,
  );

export const isEmpty = (value: unknown): boolean =>
  value == null || ((isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0);

/** Sets a key, inserts an item, or with `undefined` removes either. */
export function withValue(data: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const list = (data ?? []) as unknown[];
    if (rest.length > 0) return list.with(key, withValue(list[key], rest, value));
    return value === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 0, value);
  }
  const table = { ...(data as Table), [key]: withValue(valueAt(data, [key]), rest, value) };
  if (table[key] === undefined) delete table[key];
  return table;
}
