import type { EntryEdit } from '../agents/adapter.js';
import {
  type Attempt,
  changed,
  type Entry,
  type Format,
  isEmpty,
  isTable,
  type Place,
  same,
  valueAt,
} from './config-data.js';
import { byteOrderMark, withoutMark } from './config-file.js';
import type { Outcome, SharedFileRecord } from './receipt.js';

// Adds one entry to a config's text and takes it out again. Every result is parsed and compared
// with the data that is wanted, so a library's slip can fail an edit but never damage a file.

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

type Made = SharedFileRecord['entries'][number];

const isSameEntry = (a: Entry, b: Entry) =>
  same([a.at, a.action, a.value], [b.at, b.action, b.value]);
const nameOf = ({ at }: Entry) => at.join('.') || 'the list';

/** An entry that points into the kit's home is ours, even when its receipt has been lost. */
const pointsInto = (home: string, value: unknown) =>
  JSON.stringify(value ?? null).includes(JSON.stringify(`${home}/`).slice(1, -1));

function placeOf(data: unknown, made: Made, home: string) {
  // A table of ours that the user has added keys to still has to go: its command is going.
  const adjusted = made.action === 'set' && pointsInto(home, valueAt(data, made.at));
  return adjusted ? made.at : locate(data, made);
}

/** The user's own keys in a table of ours survive an upgrade. */
function withUsersKeys(data: unknown, edit: Entry, made: Made[], home: string): Entry {
  const found = valueAt(data, edit.at);
  const ours = made.find(({ at, action }) => action === 'set' && same(at, edit.at))?.value;
  if (!isTable(ours) || !pointsInto(home, found)) return edit;
  const theirs = Object.entries(found as object).filter(([key]) => !Object.hasOwn(ours, key));
  return { ...edit, value: { ...Object.fromEntries(theirs), ...(edit.value as object) } };
}

function adopt(data: unknown, edits: readonly Entry[], home: string): Made[] {
  const undo = { offset: 0, added: '', replaced: '', existed: 0 };
  return edits
    .filter((edit) => pointsInto(home, edit.value) && locate(data, edit))
    .map(({ at, action, value }) => ({ at, action, value, undo }));
}

function takeOut(format: Format, start: string, made: Made[], home: string) {
  let text = start;
  const indexes = new Map<string, number>();
  for (const entry of made.toReversed()) {
    const place = placeOf(format.parse(text), entry, home);
    if (!place) continue;
    if (entry.action === 'add') indexes.set(nameOf(entry), place.at(-1) as number);
    text = removeEntry(format, text, place, entry.undo);
  }
  return { text, indexes };
}

export interface SharedFile {
  format: Format;
  kind: EntryEdit['kind'];
  path: string;
  before: string | undefined;
  home: string;
}

/** Takes out the recorded entries and puts in the wanted ones, unless they are the same. */
export function reviseSharedFile(
  { format, kind, path, before, home }: SharedFile,
  edits: readonly Entry[],
  record: SharedFileRecord | undefined,
): Outcome {
  const sample = edits[0] ?? record?.entries[0];
  const empty = sample ? format.empty(sample) : '';
  const start = withoutMark(before ?? empty);
  const data = format.parse(start);
  const made = record?.entries ?? adopt(data, edits, home);
  const created = before === undefined || (record?.created ?? false);
  const outdated = made.filter((entry) => !edits.some((edit) => isSameEntry(edit, entry)));
  const missing = edits.filter((edit) => !locate(data, withUsersKeys(data, edit, made, home)));
  if (edits.length > 0 && outdated.length + missing.length === 0) {
    return { after: before, record: { kind, path, created, entries: made }, details: [] };
  }

  let { text, indexes } = takeOut(format, start, made, home);
  const entries: Made[] = [];
  for (const edit of edits) {
    if (locate(format.parse(text), edit)) continue;
    // Codex trusts a hook by its position, so ours go back where they were.
    const index = indexes.get(nameOf(edit));
    if (index !== undefined) indexes.set(nameOf(edit), index + 1);
    const added = addEntry(format, text, withUsersKeys(data, edit, made, home), index);
    text = added.text;
    const stale = pointsInto(home, added.undo.previous);
    const undo = stale ? { ...added.undo, previous: undefined } : added.undo;
    entries.push({ at: edit.at, action: edit.action, value: edit.value, undo });
  }

  const mark = before?.startsWith(byteOrderMark) ? byteOrderMark : '';
  const gone = outdated.filter((entry) => !missing.some(({ at }) => same(at, entry.at)));
  const details = [
    ...missing.map((it) => `+ ${nameOf(it)}`),
    ...gone.map((it) => `- ${nameOf(it)}`),
  ];
  const isBare = text.replace(/\s/g, '') === empty.trim();
  return {
    after: edits.length === 0 && created && isBare ? undefined : mark + text,
    record: edits.length > 0 ? { kind, path, created, entries } : undefined,
    details: [...new Set(details)],
  };
}
