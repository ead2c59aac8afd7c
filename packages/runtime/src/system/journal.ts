import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { keepEnds, messageOf, plural } from '@advisor-kit/core';
import type { JournalEvent } from './events.js';
import { makePrivateFolder, unlessMissing } from './files.js';
import type { Kit } from './kit.js';
import { withLock } from './lock.js';
import { journalEntryFromV1 } from './migrations/journal.js';
import { stampOf } from './poll.js';
import { projectRoot } from './project.js';
import { redact } from './redaction.js';

const journalVersion = 2;
const newline = 10;

export const journalLimits = {
  segmentBytes: 4_000_000,
  /** The oldest segment is deleted when a new one would pass this count. */
  segments: 25,
  /** Within one entry, a longer text keeps its two ends and a longer list its start. */
  textLength: 8000,
  listLength: 100,
};

export type JournalEntry = JournalEvent & {
  /** The format that the line is stored in. An older line is migrated when it is read. */
  version: number;
  /** Counts up from 1 across the whole journal. Lines of version 1 have 0. */
  seq: number;
  at: string;
  project: string;
};

export const journalFolder = (kit: Pick<Kit, 'home'>) => join(kit.home, 'journal');
export const segmentPath = (kit: Pick<Kit, 'home'>, segment: number) =>
  join(journalFolder(kit), `${String(segment).padStart(6, '0')}.jsonl`);

/** The segments' numbers, newest first. */
export async function listSegments(kit: Pick<Kit, 'home'>): Promise<number[]> {
  const files = (await unlessMissing(readdir(journalFolder(kit)))) ?? [];
  return files
    .filter((file) => /^\d+\.jsonl$/.test(file))
    .map((file) => Number.parseInt(file, 10))
    .sort((a, b) => b - a);
}

function mapTexts(value: unknown, change: (text: string) => string, listLength?: number): unknown {
  if (typeof value === 'string') return change(value);
  if (typeof value !== 'object' || value === null) return value;
  const inner = (item: unknown) => mapTexts(item, change, listLength);
  if (Array.isArray(value)) return value.slice(0, listLength).map(inner);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
}

const isoTime = /^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/;

/** A copy of plain data in which every text is redacted, and then cut to the limits. */
export async function redactAll<T>(
  kit: Kit,
  value: T,
  limits?: { textLength: number; listLength: number },
): Promise<T> {
  // Most texts of a long run are times, or are repeated, and each redaction has a cost.
  const safe = new Map<string, string>();
  const collect = (text: string) => {
    if (!isoTime.test(text)) safe.set(text, text);
    return text;
  };
  mapTexts(value, collect, limits?.listLength);
  for (const text of safe.keys())
    safe.set(
      text,
      keepEnds(await redact(kit, text), limits?.textLength ?? Number.POSITIVE_INFINITY),
    );
  return mapTexts(value, (text) => safe.get(text) ?? text, limits?.listLength) as T;
}

async function segmentWithRoom(kit: Kit): Promise<string> {
  const existing = await listSegments(kit);
  const [newest = 1] = existing;
  const size = (await unlessMissing(stat(segmentPath(kit, newest))))?.size ?? 0;
  if (size < journalLimits.segmentBytes) return segmentPath(kit, newest);
  for (const old of existing.slice(journalLimits.segments - 1))
    await rm(segmentPath(kit, old), { force: true });
  return segmentPath(kit, newest + 1);
}

function appendLine(path: string, line: string): void {
  const file = openSync(path, 'a+', 0o600);
  try {
    // A crash may have left half a line, which must not swallow this one.
    const last = Buffer.from([newline]);
    readSync(file, last, 0, 1, Math.max(0, fstatSync(file).size - 1));
    appendFileSync(file, `${last[0] === newline ? '' : '\n'}${line}\n`);
  } finally {
    closeSync(file);
  }
}

/** Adds a redacted, bounded entry. A journal that cannot be written warns and stops nothing. */
export async function record(kit: Kit, event: JournalEvent): Promise<void> {
  try {
    const task = event.task ?? (event.data && 'task' in event.data ? event.data.task : undefined);
    const fields = await redactAll(
      kit,
      { ...event, task, project: projectRoot(kit.cwd) },
      journalLimits,
    );
    makePrivateFolder(journalFolder(kit));
    await withLock(kit, 'journal', async () => {
      const seq = (await lastSequenceNumber(kit)) + 1;
      const entry = { version: journalVersion, seq, at: kit.now(), ...fields };
      appendLine(await segmentWithRoom(kit), JSON.stringify(entry));
    });
  } catch (error) {
    kit.warn(`The journal in ${journalFolder(kit)} could not be written: ${messageOf(error)}`);
  }
}

export async function lastSequenceNumber({ home }: Pick<Kit, 'home'>): Promise<number> {
  const [last] = await readJournal({ home, warn() {} }, { after: 0, limit: 1 });
  return last?.seq ?? 0;
}

export interface JournalQuery {
  mode?: string;
  run?: string;
  project?: string;
  /** ISO time. Reading stops at the first older entry. */
  since?: string;
  /** Only entries with a higher sequence number. */
  after?: number;
  /** Only the newest so many. */
  limit?: number;
}

const filters = ['mode', 'run', 'project'] as const;
const textFields = ['at', 'mode', 'event', 'text', 'project'];

function parseEntry(line: string): JournalEntry | undefined {
  try {
    const entry = JSON.parse(line);
    const isWhole = textFields.every((field) => typeof entry[field] === 'string');
    if (!isWhole || !Date.parse(entry.at)) return undefined;
    if (entry.version === 1) return journalEntryFromV1(entry) as JournalEntry;
    return entry.version === journalVersion && Number.isInteger(entry.seq) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Decodes one line at a time, because most readers need only the last few of a large file. */
function* linesFromEnd(bytes: Buffer): Generator<string> {
  for (let end = bytes.length; end > 0; ) {
    const start = bytes.lastIndexOf(newline, end - 1) + 1;
    if (start < end) yield bytes.toString('utf8', start, end);
    end = start - 1;
  }
}

/** The matching entries, oldest first. Reads backwards, and only as far as it must. */
export async function readJournal(
  kit: Pick<Kit, 'home' | 'warn'>,
  query: JournalQuery = {},
): Promise<JournalEntry[]> {
  const { since = '', after = -1, limit = Number.POSITIVE_INFINITY } = query;
  const wanted = filters.filter((field) => query[field] !== undefined);
  const isWanted = (entry: JournalEntry) =>
    entry.seq > after && wanted.every((field) => entry[field] === query[field]);
  // An older release that is still running may add a line without a number at any point.
  const isTooOld = ({ at, seq }: JournalEntry) => at < since || (seq > 0 && seq <= after);
  // Searching the raw line first saves parsing the entries of other runs.
  const needles = wanted.map((field) => JSON.stringify(query[field]));
  const found: JournalEntry[] = [];
  let finished = false;

  for (const segment of await listSegments(kit)) {
    const path = segmentPath(kit, segment);
    let unreadable = 0;
    for (const line of linesFromEnd((await unlessMissing(readFile(path))) ?? Buffer.of())) {
      if (!needles.every((needle) => line.includes(needle))) continue;
      const entry = parseEntry(line);
      if (!entry) unreadable++;
      else if (isTooOld(entry)) finished = true;
      else if (isWanted(entry)) found.push(entry);
      finished ||= found.length >= limit;
      if (finished) break;
    }
    if (unreadable > 0) {
      kit.warn(`${path}: skipped ${plural(unreadable, 'line')}, damaged or from a newer version.`);
    }
    if (finished) break;
  }
  return found.reverse();
}

/** Each call gives the matching entries since the last, or at first since `query.after` or now. */
export async function followJournal(
  kit: Pick<Kit, 'home'>,
  query: Omit<JournalQuery, 'limit'>,
): Promise<() => Promise<JournalEntry[]>> {
  let after = query.after ?? (await lastSequenceNumber(kit));
  let stamp = '';
  return async () => {
    const [newest = 1] = await listSegments(kit);
    const before = stamp;
    stamp = stampOf([segmentPath(kit, newest)]);
    if (stamp === before) return [];
    const entries = await readJournal({ ...kit, warn() {} }, { ...query, after });
    after = entries.at(-1)?.seq ?? after;
    return entries;
  };
}
