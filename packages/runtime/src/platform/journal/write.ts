import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { keepEnds, messageOf } from '@advisor-kit/core';
import { storageRules } from '@advisor-kit/core/storage';
import type { Kit } from '../kit.js';
import { projectRoot } from '../project.js';
import { redact } from '../redaction/index.js';
import { makePrivateFolder, unlessMissing } from '../store/files.js';
import { withLock } from '../store/lock.js';
import {
  type JournalEvent,
  journalFolder,
  journalVersion,
  listSegments,
  segmentPath,
} from './entry.js';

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
