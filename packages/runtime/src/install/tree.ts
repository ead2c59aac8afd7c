// Parsed config, whatever its format. Nothing here changes its arguments.
import type { Place } from './formats/format.js';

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
