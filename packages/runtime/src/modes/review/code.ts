// The code that a note is about, as it stands now.
import { realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isAdvisorError, keepEnds } from '@advisor-kit/core';
import {
  holdsQuote,
  lineOfQuote,
  mentionsPath,
  type Note,
  namedFile,
  numbered,
  type RaisedNote,
  reviewRules,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { readAttachment } from '../../workspace/files.js';
import { git } from '../../workspace/git.js';

const modifiedAt = async (path: string) => (await stat(path).catch(() => undefined))?.mtimeMs;
const squeezed = (text: string) => text.replace(/\s+/g, '');

/** Models name files from the working folder or from the root, and add line numbers. */
async function locate(kit: Kit, file: string): Promise<string> {
  const name = namedFile(file).path;
  const near = resolve(kit.cwd, name);
  return (await modifiedAt(near)) === undefined ? resolve(projectRoot(kit.cwd), name) : near;
}

/** The advisor chose the path, so it is held to the project and to the denied paths. */
async function readProjectFile(kit: Kit, settings: Settings, path: string) {
  try {
    const workspace = await realpath(projectRoot(kit.cwd));
    return (await readAttachment({ ...kit, workspace }, settings, path)).text;
  } catch (error) {
    if (isAdvisorError(error)) return undefined;
    throw error;
  }
}

function around(text: string, quote = ''): string {
  const { excerpt } = reviewRules.limits;
  const lines = quote.split('\n').map((line) => line.trim());
  const clues = [...lines, ...(quote.match(/\w{4,}/g) ?? []).sort((a, b) => b.length - a.length)];
  const clue = clues.find((it) => it.length > 3 && text.includes(it));
  if (text.length <= excerpt || !clue) return keepEnds(text, excerpt);
  const start = Math.max(0, text.indexOf(clue) - Math.floor(excerpt / 3));
  return `…${text.slice(start, start + excerpt)}…`;
}

export async function codeNow(kit: Kit, settings: Settings, { file, quote }: Note) {
  if (!file) return undefined;
  const path = await locate(kit, file);
  if ((await modifiedAt(path)) === undefined) return '(There is no such file.)';
  const text = await readProjectFile(kit, settings, path);
  return text === undefined ? undefined : around(text, quote);
}

async function isInRepository(kit: Kit, quote: string): Promise<boolean> {
  const [longest = ''] = quote.split('\n').sort((a, b) => b.length - a.length);
  return (await git(kit, ['grep', '-qF', '--untracked', '-e', longest.trim()])).ok;
}

/**
 * The note with the line where its quote is in the working tree, or marked as unfounded: its file
 * or its quote is in neither the evidence nor the repository.
 */
export async function placeNote(
  kit: Kit,
  settings: Settings,
  evidence: { text: string; at: string },
  note: RaisedNote,
): Promise<RaisedNote> {
  const { path: file, line: suffix } = note.file ? namedFile(note.file) : {};
  const path = file && (await locate(kit, file));
  const changedAt = path ? await modifiedAt(path) : undefined;
  const exists = path && changedAt !== undefined;
  const text = (exists && (await readProjectFile(kit, settings, path))) || '';
  const { quote } = note;
  const line = quote ? lineOfQuote(numbered(text), quote, note.line ?? suffix) : undefined;
  const hasFile = !file || exists || mentionsPath(evidence.text, file);
  const mayHaveGone = Math.floor(changedAt ?? 0) > Date.parse(evidence.at);
  const hasQuote =
    !quote ||
    line ||
    mayHaveGone ||
    holdsQuote(evidence.text, quote) ||
    (await isInRepository(kit, quote));
  return { ...note, file, line, ...(!(hasFile && hasQuote) && { unfounded: true }) };
}

/**
 * Whether the quoted code has changed since the advisor saw it. A quote that is missing from an
 * untouched file was only inexact, and must not keep the note back.
 */
export async function isStale(kit: Kit, settings: Settings, note: Note): Promise<boolean> {
  if (!note.file || !note.quote) return false;
  const path = await locate(kit, note.file);
  const fileTime = await modifiedAt(path);
  const changedAt = fileTime ?? (await modifiedAt(dirname(path))) ?? 0;
  if (Math.floor(changedAt) <= Date.parse(note.snapshot.at)) return false;
  if (fileTime === undefined) return true;
  const text = await readProjectFile(kit, settings, path);
  return text !== undefined && !squeezed(text).includes(squeezed(note.quote));
}

export async function staleIds(kit: Kit, settings: Settings, notes: readonly Note[]) {
  const ids: string[] = [];
  for (const note of notes) {
    if (note.state === 'pending' && (await isStale(kit, settings, note))) ids.push(note.id);
  }
  return ids;
}
