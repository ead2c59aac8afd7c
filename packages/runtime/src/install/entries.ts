// Adds our entries to a config that belongs to the user, and takes them out again. Every result is
// parsed and compared with the data that is wanted, so a slip can fail an edit but never damage a file.
import { isDeepStrictEqual } from 'node:util';
import type { EntryEdit } from '../agents/adapter.js';
import { type Format, isEmpty, isTable, type KeyPath, valueAt, withValue } from './config-data.js';
import type { EntryRecord } from './receipt.js';

type Entry = Pick<EntryEdit, 'at' | 'action' | 'value'>;
type Undo = EntryRecord['undo'];

/** Some parsers make objects without a prototype, and their clones have one. */
const same = (a: unknown, b: unknown) => isDeepStrictEqual(structuredClone(a), structuredClone(b));

/** `key:` with nothing after it, or a table that only our header implied, reads as null or absent. */
function withoutEmptyParents(data: unknown, path: KeyPath): unknown {
  if (path.length === 0) return data;
  const parent = path.slice(0, -1);
  const found = valueAt(data, parent);
  const pruned = found !== undefined && isEmpty(found) ? withValue(data, parent, undefined) : data;
  return withoutEmptyParents(pruned, parent);
}

/** Whether `text` reads as `wanted`, after an edit at `path`. */
function readsAs(format: Format, text: string, path: KeyPath, wanted: unknown): boolean {
  try {
    return same(withoutEmptyParents(format.parse(text), path), withoutEmptyParents(wanted, path));
  } catch {
    return false;
  }
}

function verified(format: Format, text: string, path: KeyPath, wanted: unknown): string {
  if (readsAs(format, text, path, wanted)) return text;
  throw new Error('its layout does not allow the edit without changing other settings');
}

/** Where the entry is, if the data holds it. */
export function locate(data: unknown, { at, action, value }: Entry): KeyPath | undefined {
  const found = valueAt(data, at);
  if (action === 'set') return same(found, value) ? at : undefined;
  const index = Array.isArray(found) ? found.findIndex((item) => same(item, value)) : -1;
  return index < 0 ? undefined : [...at, index];
}

function countExistingKeys(data: unknown, { at, action }: Entry): number {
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

/** `index` is an item's place in its list; the default is the end. */
export function addEntry(format: Format, text: string, entry: Entry, index = Infinity) {
  const data = format.parse(text);
  const existed = countExistingKeys(data, entry);
  const found = valueAt(data, entry.at);
  const length = Array.isArray(found) ? found.length : 0;
  const path = entry.action === 'add' ? [...entry.at, Math.min(index, length)] : entry.at;
  const wanted = withValue(data, path, entry.value);
  const after = verified(format, format.put(text, path, entry.value, wanted), path, wanted);
  const previous = entry.action === 'set' ? found : undefined;
  return { text: after, undo: { ...difference(text, after), existed, previous } };
}

/** Takes out the entry at `path`, and the parents that were made for it if they are now empty. */
export function removeEntry(format: Format, text: string, path: KeyPath, undo: Undo): string {
  const { offset, added, replaced, existed, previous } = undo;
  const data = format.parse(text);
  const isOnlyChild = (child: KeyPath) =>
    isEmpty(valueAt(withValue(data, child, undefined), child.slice(0, -1)));
  let top = path;
  while (top.length > existed + 1 && isOnlyChild(top)) top = top.slice(0, -1);
  const wanted = withValue(data, top, previous);

  // Where the text that we added is intact, even if it has moved, the old bytes come back.
  const at = text.startsWith(added, offset) ? offset : text.indexOf(added);
  const restored = text.slice(0, at) + replaced + text.slice(at + added.length);
  if (at >= 0 && readsAs(format, restored, path, wanted)) return restored;
  const edited =
    previous === undefined
      ? format.remove(text, top, wanted)
      : format.put(text, path, previous, wanted);
  return verified(format, edited, path, wanted);
}

const isSameEntry = (a: Entry, b: Entry) =>
  same([a.at, a.action, a.value], [b.at, b.action, b.value]);
const nameOf = ({ at }: Entry) => at.join('.');

/** An entry that points into the kit's home is ours, even when its receipt has been lost. */
const pointsInto = (home: string, value: unknown) =>
  JSON.stringify(value ?? null).includes(JSON.stringify(`${home}/`).slice(1, -1));

/** Our new value, plus the keys that the user has added to our old one, `ours`, at any depth. */
function merge(wanted: unknown, found: unknown, ours: unknown): unknown {
  if (!isTable(wanted) || !isTable(found)) return wanted;
  const theirs = Object.entries(found).filter(([key]) => valueAt(ours, [key]) === undefined);
  const merged = Object.keys(wanted).map((key) => [
    key,
    merge(wanted[key], found[key], valueAt(ours, [key])),
  ]);
  return Object.fromEntries([...theirs, ...merged]);
}

/** The user's own keys in a table of ours, such as a tool's approval, survive an upgrade. */
function withUsersKeys(data: unknown, edit: Entry, made: EntryRecord[], home: string): Entry {
  const found = valueAt(data, edit.at);
  const ours = made.find(({ at, action }) => action === 'set' && same(at, edit.at))?.value;
  if (!isTable(ours) || !pointsInto(home, found)) return edit;
  return { ...edit, value: merge(edit.value, found, ours) as Entry['value'] };
}

/** Records for our entries that are there without a receipt. */
function adopt(data: unknown, edits: readonly Entry[], home: string): EntryRecord[] {
  const undo = { offset: 0, added: '', replaced: '', existed: 0 };
  return edits
    .filter((edit) => pointsInto(home, edit.value) && locate(data, edit))
    .map(({ at, action, value }) => ({ at, action, value, undo }));
}

/** Where our hook is after the user has edited it, or has put their own into its group. */
function locateEditedHook(data: unknown, { at, value }: Entry): KeyPath | undefined {
  const command = valueAt(value, ['hooks', 0, 'command']);
  for (const [index, group] of [valueAt(data, at)].flat().entries()) {
    const hooks = [valueAt(group, ['hooks'])].flat();
    const place = hooks.findIndex((hook) => command && valueAt(hook, ['command']) === command);
    if (place >= 0) return hooks.length > 1 ? [...at, index, 'hooks', place] : [...at, index];
  }
  return undefined;
}

/** Also returns where our first item stood in each list. */
function removeEntries(format: Format, start: string, made: EntryRecord[], home: string) {
  let text = start;
  const indexes = new Map<string, number>();
  for (const entry of made.toReversed()) {
    const data = format.parse(text);
    // A table of ours that the user has added keys to still has to go: its command is going.
    const isOurTable = entry.action === 'set' && pointsInto(home, valueAt(data, entry.at));
    const path = isOurTable ? entry.at : (locate(data, entry) ?? locateEditedHook(data, entry));
    if (!path) continue;
    if (entry.action === 'add') indexes.set(nameOf(entry), path[entry.at.length] as number);
    text = removeEntry(format, text, path, entry.undo);
  }
  return { text, indexes };
}

/** Takes out the recorded entries and puts in the wanted ones, unless they are the same. */
export function replaceEntries(
  format: Format,
  start: string,
  { edits, recorded, home }: { edits: readonly Entry[]; recorded?: EntryRecord[]; home: string },
): { text: string; entries: EntryRecord[]; details: string[] } {
  const data = format.parse(start);
  const made = recorded ?? adopt(data, edits, home);
  const outdated = made.filter((entry) => !edits.some((edit) => isSameEntry(edit, entry)));
  const missing = edits.filter((edit) => !locate(data, withUsersKeys(data, edit, made, home)));
  if (outdated.length + missing.length === 0) return { text: start, entries: made, details: [] };

  let { text, indexes } = removeEntries(format, start, made, home);
  const entries: EntryRecord[] = [];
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
  const gone = outdated.filter((entry) => !missing.some(({ at }) => same(at, entry.at)));
  const details = [
    ...missing.map((it) => `+ ${nameOf(it)}`),
    ...gone.map((it) => `- ${nameOf(it)}`),
  ];
  return { text, entries, details: [...new Set(details)] };
}
