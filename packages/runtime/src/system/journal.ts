import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { keepEnds, messageOf, plural } from '@advisor-kit/core';
import { storageRules } from '@advisor-kit/core/rules/storage';
import { makePrivateFolder, unlessMissing } from './files.js';
import type { Kit } from './kit.js';
import { withLock } from './lock.js';
import { projectRoot } from './project.js';
import { redact } from './redaction.js';

const journalVersion = 1;

export interface JournalEvent {
  /** consult, lead, review, peer, hierarchy or install. */
  mode: string;
  /** What happened, in snake_case. */
  event: string;
  /** The task, lead or conversation that it belongs to. */
  run?: string;
  /** What `advisor log` shows. */
  text: string;
  data?: Record<string, unknown>;
}

export interface JournalEntry extends JournalEvent {
  version: number;
  at: string;
  project: string;
}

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

const { segmentBytes, segments, textLength, listLength } = storageRules.journal;
const newline = 10;

async function scrub(kit: Kit, value: unknown): Promise<unknown> {
  if (typeof value === 'string') return keepEnds(await redact(kit, value), textLength);
  if (Array.isArray(value)) {
    return Promise.all(value.slice(0, listLength).map((item) => scrub(kit, item)));
  }
  if (typeof value !== 'object' || value === null) return value;
  const pairs = Object.entries(value).map(async ([key, item]) => [key, await scrub(kit, item)]);
  return Object.fromEntries(await Promise.all(pairs));
}

async function segmentWithRoom(kit: Kit): Promise<string> {
  const existing = await listSegments(kit);
  const [newest = 1] = existing;
  const size = (await unlessMissing(stat(segmentPath(kit, newest))))?.size ?? 0;
  if (size < segmentBytes) return segmentPath(kit, newest);
  for (const old of existing.slice(segments - 1)) await rm(segmentPath(kit, old), { force: true });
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
    const scrubbed = (await scrub(kit, { ...event, project: projectRoot(kit.cwd) })) as object;
    const line = JSON.stringify({ version: journalVersion, at: kit.now(), ...scrubbed });
    await makePrivateFolder(journalFolder(kit));
    await withLock(kit, 'journal', async () => appendLine(await segmentWithRoom(kit), line));
  } catch (error) {
    kit.warn(`The journal in ${journalFolder(kit)} could not be written: ${messageOf(error)}`);
  }
}

export interface JournalQuery {
  mode?: string;
  run?: string;
  project?: string;
  /** ISO time. Reading stops at the first older entry. */
  since?: string;
  /** Only the newest so many. */
  limit?: number;
}

const filters = ['mode', 'run', 'project'] as const;
const textFields = ['at', 'mode', 'event', 'text', 'project'];

function parseEntry(line: string): JournalEntry | undefined {
  try {
    const entry = JSON.parse(line);
    const whole = textFields.every((field) => typeof entry[field] === 'string');
    return whole && entry.version <= journalVersion && Date.parse(entry.at) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** The matching entries, oldest first. Reads backwards, and only as far as it must. */
export async function readJournal(
  kit: Pick<Kit, 'home' | 'warn'>,
  query: JournalQuery = {},
): Promise<JournalEntry[]> {
  const { since = '', limit = Number.POSITIVE_INFINITY } = query;
  const wanted = filters.filter((field) => query[field] !== undefined);
  // Searching the raw line first saves parsing the entries of other runs.
  const needles = wanted.map((field) => JSON.stringify(query[field]));
  const found: JournalEntry[] = [];
  let finished = false;

  for (const segment of await listSegments(kit)) {
    const path = segmentPath(kit, segment);
    const lines = ((await unlessMissing(readFile(path, 'utf8'))) ?? '').split('\n');
    let unreadable = 0;
    for (const line of lines.reverse()) {
      if (!line || !needles.every((needle) => line.includes(needle))) continue;
      const entry = parseEntry(line);
      if (!entry) unreadable++;
      else if (entry.at < since) finished = true;
      else if (wanted.every((field) => entry[field] === query[field])) found.push(entry);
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
