import type { EntryEdit } from '../agents/plan.js';
import { byteOrderMark, withoutMark } from './config-file.js';
import { addEntry, locate, removeEntry } from './entries.js';
import type { Entry, Format } from './formats/format.js';
import { isTable, same, valueAt } from './formats/format.js';
import type { Outcome, SharedFileRecord } from './receipt.js';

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
