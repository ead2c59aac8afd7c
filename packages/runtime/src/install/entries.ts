// Adds one entry to a config's text and takes it out again. Every result is parsed and compared
// with the data that is wanted, so a library's slip can fail an edit but never damage a file.
import type { Attempt, Entry, Format, Place } from './formats/format.js';
import { changed, isEmpty, isTable, same, valueAt } from './formats/format.js';

export interface Undo {
  /** The text that the edit put at `offset`, and the text that stood there. */
  offset: number;
  added: string;
  replaced: string;
  /** How many keys of `at` led to a value before the edit. */
  existed: number;
  /** The value that a `set` replaced. */
  previous?: unknown;
}

function firstThatReads(format: Format, attempts: Attempt[], fits: (data: unknown) => boolean) {
  for (const attempt of attempts) {
    try {
      const text = attempt();
      if (text !== undefined && fits(format.parse(text))) return text;
    } catch {
      // The next attempt may still succeed, and the caller reports it when none does.
    }
  }
  throw new Error('its layout does not allow the edit without changing other settings');
}

/** Where the entry is, if the data holds it. */
export function locate(data: unknown, { at, action, value }: Entry): Place | undefined {
  const found = valueAt(data, at);
  if (action === 'set') return same(found, value) ? at : undefined;
  const index = Array.isArray(found) ? found.findIndex((item) => same(item, value)) : -1;
  return index < 0 ? undefined : [...at, index];
}

function countExisting(data: unknown, { at, action }: Entry): number {
  for (let depth = 0; depth <= at.length; depth++) {
    const found = valueAt(data, at.slice(0, depth));
    if (found == null) return Math.max(0, depth - 1);
    const name = at.slice(0, depth).join('.') || 'its top level';
    if (depth < at.length && !isTable(found)) throw new Error(`${name} does not hold keys`);
    if (depth === at.length && action === 'add' && !Array.isArray(found)) {
      throw new Error(`${name} is not a list`);
    }
  }
  return at.length;
}

function difference(before: string, after: string) {
  const shortest = Math.min(before.length, after.length);
  let offset = 0;
  while (offset < shortest && before[offset] === after[offset]) offset++;
  let tail = 0;
  while (tail < shortest - offset && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (text: string) => text.slice(offset, text.length - tail);
  return { offset, added: middle(after), replaced: middle(before) };
}

function put(format: Format, text: string, place: Place, value: unknown): string {
  const wanted = changed(format.parse(text), place, value);
  const attempts = format.put(text, place, value, wanted);
  return firstThatReads(format, attempts, (data) => same(data, wanted));
}

/** `index` is an item's place in its list; the default is the end. */
export function addEntry(format: Format, text: string, entry: Entry, index = Infinity) {
  const data = format.parse(text);
  const existed = countExisting(data, entry);
  const found = valueAt(data, entry.at);
  const length = Array.isArray(found) ? found.length : 0;
  const place = entry.action === 'add' ? [...entry.at, Math.min(index, length)] : entry.at;
  const after = put(format, text, place, entry.value);
  const previous = entry.action === 'set' ? found : undefined;
  const undo: Undo = { ...difference(text, after), existed, previous };
  return { text: after, undo };
}

/** The added text is tried where it was put, then wherever the user's edits may have moved it. */
function reversals(text: string, { offset, added, replaced }: Undo): Attempt[] {
  const offsets = text.startsWith(added, offset) ? [offset] : [];
  for (let at = text.indexOf(added); added && at >= 0; at = text.indexOf(added, at + 1)) {
    offsets.push(at);
  }
  return offsets.map((at) => () => text.slice(0, at) + replaced + text.slice(at + added.length));
}

/** Takes out the entry at `place`, and the parents that were made for it if they are now empty. */
export function removeEntry(format: Format, text: string, place: Place, undo: Undo): string {
  const data = format.parse(text);
  const without = (length: number) => changed(data, place.slice(0, length), undefined);
  let length = place.length;
  while (
    length > undo.existed + 1 &&
    isEmpty(valueAt(without(length), place.slice(0, length - 1)))
  ) {
    length--;
  }
  const top = place.slice(0, length);
  const { previous } = undo;
  const wanted = previous === undefined ? without(length) : changed(data, place, previous);
  const rewrites =
    previous === undefined
      ? format.drop(text, top, wanted)
      : format.put(text, place, previous, wanted);

  // `key:` with nothing after it, or a table that only our header implied, reads as null or absent.
  const fits = (found: unknown) =>
    same(found, wanted) || same(withoutBlanks(found, place), withoutBlanks(wanted, place));
  return firstThatReads(format, [...reversals(text, undo), ...rewrites], fits);
}

function withoutBlanks(data: unknown, place: Place): unknown {
  let result = data;
  for (let length = place.length - 1; length >= 0; length--) {
    const path = place.slice(0, length);
    const found = valueAt(result, path);
    if (found !== undefined && isEmpty(found)) result = changed(result, path, undefined);
  }
  return result;
}
