import { readFile } from 'node:fs/promises';
import { plural } from '@advisor-kit/core';
import type { Kit } from '../kit.js';
import { unlessMissing } from '../store/files.js';
import { type JournalEntry, journalVersion, listSegments, segmentPath } from './entry.js';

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
