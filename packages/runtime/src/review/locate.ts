// Finds the code that a note is about: in the working tree, or in the change under review.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { keepEnds } from '@advisor-kit/core';
import { isPending, type Note, type RaisedNote, withState } from '@advisor-kit/core/notes';
import type { Settings } from '@advisor-kit/core/settings';
import { git, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { type ChangedFile, linesOfHunk, maxFileBytes } from '../workspace/changed-files.js';
import { deniedMatcher, readAttachment, unlessRefused } from '../workspace/files.js';
import { openRepository } from '../workspace/snapshot.js';
import type { Subject } from './subject.js';

/** What the advisor is shown again: the lines on each side of a note's, or so many characters. */
const excerptSize = { reach: 10, characters: 1500 };

const squeezed = (text: string) => text.replace(/\\[nrt]|[\s\\'"`]/g, '');

// Models change spacing and quote marks, copy a diff's signs and shorten with dots, so a quote is
// compared in pieces.
const piecesOf = (quote: string): string[] =>
  quote
    .replace(/^```.*$/gm, '')
    .split('\n')
    .flatMap((line) => line.replace(/^\s*(?:\d+[:|] ?)?[+-]?/, '').split(/\.{3}|…|\[redacted\]/))
    .map(squeezed)
    .filter(Boolean);

const lengthOf = (pieces: string[]) => pieces.join('').length;

function share(pieces: string[], text: string): number {
  return lengthOf(pieces.filter((piece) => text.includes(piece))) / lengthOf(pieces);
}

/** Whether most of the quote is in the text. A quote of nothing but marks is anywhere. */
export const holdsQuote = (text: string, quote: string): boolean =>
  !(share(piecesOf(quote), squeezed(text)) < 0.5);

/**
 * Models add braces, remarks and escapes to real code, and write "N/A" where they have none. So a
 * quote counts as invented only if it is long enough to tell, and no stretch of it is in the text.
 */
function isInvented(quote: string, text: string, stretch = 10): boolean {
  const [sought, seen] = [squeezed(quote), squeezed(text)];
  for (let at = 0; at + stretch <= sought.length; at++) {
    if (seen.includes(sought.slice(at, at + stretch))) return false;
  }
  return sought.length >= stretch;
}

export interface NumberedLine {
  line: number;
  text: string;
  /** Added or removed by the change under review. */
  changed?: boolean;
}

export const numbered = (text: string): NumberedLine[] =>
  text.split('\n').map((it, at) => ({ line: at + 1, text: it }));

/** The line where the quote starts. The model's own number only chooses between equal matches. */
export function lineOfQuote(
  lines: readonly NumberedLine[],
  quote: string,
  guess?: number,
): number | undefined {
  const pieces = piecesOf(quote);
  const texts = lines.map(({ text }) => squeezed(text));
  const reach = quote.split('\n').length + (/\.{3}|…/.test(quote) ? 20 : 1);
  // A quote may join lines, so its start is sought in a few lines together.
  const from = (at: number) => texts.slice(at, at + reach + 3).join('');
  const first = pieces.find((piece) => texts.join('').includes(piece));
  if (!first) return undefined;
  const matches = lines.flatMap(({ line, changed }, at) => {
    const offset = from(at).indexOf(first);
    const fit = offset >= 0 && offset < (texts[at]?.length ?? 0) ? share(pieces, from(at)) : 0;
    const distance = guess ? Math.abs(line - guess) : Number(!changed);
    return fit >= 0.5 ? [{ line, fit, distance }] : [];
  });
  return matches.sort((a, b) => b.fit - a.fit || a.distance - b.distance)[0]?.line;
}

/** A file as a note names it, without marks around it or a line number after it. */
function namedFile(file: string): { path: string; line?: number } {
  const name = file.replace(/^[`'"]|[`'"]$/g, '').replace(/^\.\//, '');
  const [suffix = '', line] = /(?::|#L)(\d{1,7})(?:[-:]L?\d{1,7}){0,2}$/.exec(name) ?? [];
  return { path: name.slice(0, name.length - suffix.length), line: Number(line) || undefined };
}

const modifiedAt = async (path: string) => (await stat(path).catch(() => undefined))?.mtimeMs;
const withoutSpaces = (text: string) => text.replace(/\s+/g, '');

/** Models name files from the working folder or from the root. `changedAt` is missing if the file is. */
async function projectFile(kit: Kit, settings: Settings, file: string) {
  const root = projectRoot(kit.cwd);
  const { path: name } = namedFile(file);
  const path = resolve(existsSync(resolve(kit.cwd, name)) ? kit.cwd : root, name);
  // The advisor chose the path, so it must be inside the project and not denied.
  const read = async () =>
    (await unlessRefused(readAttachment({ ...kit, workspace: root }, settings, path)))?.text;
  return { path, changedAt: await modifiedAt(path), read };
}

const near = (lines: NumberedLine[], line: number, reach: number): NumberedLine[] =>
  lines
    .filter((it) => Math.abs(it.line - line) <= reach)
    .map((it) => ({ line: it.line, text: it.text.trimEnd().slice(0, 200) }));
const textOf = (lines: NumberedLine[]) => lines.map(({ text }) => text).join('\n');

/** The working tree's code at the note's quote or, if that is gone, where it last was. */
export async function codeNow(kit: Kit, settings: Settings, note: Note) {
  if (!note.file) return undefined;
  const { changedAt, read } = await projectFile(kit, settings, note.file);
  const text = changedAt === undefined ? '(There is no such file.)' : await read();
  if (!text || text.length <= excerptSize.characters) return text;
  const lines = numbered(text);
  const line = lineOfQuote(lines, note.quote ?? '', note.line) ?? note.line;
  const around = line && textOf(near(lines, line, excerptSize.reach));
  return around || keepEnds(text, excerptSize.characters);
}

async function isInRepository(kit: Kit, quote: string): Promise<boolean> {
  const [longest = ''] = quote.split('\n').sort((a, b) => b.length - a.length);
  return (await git(kit, ['grep', '-qF', '--untracked', '-e', longest.trim()])).ok;
}

/**
 * The note with the line where its quote is in the working tree, or marked as unfounded: its quote
 * is in neither the evidence nor the repository. That a file is missing may be the very fault.
 */
export async function placeNote(
  kit: Kit,
  settings: Settings,
  evidence: { text: string; at: string },
  note: RaisedNote,
): Promise<RaisedNote> {
  const { path: file, line: suffix } = note.file ? namedFile(note.file) : {};
  const { changedAt, read } = file ? await projectFile(kit, settings, file) : {};
  const text = (await read?.()) ?? '';
  const { quote } = note;
  const line = quote ? lineOfQuote(numbered(text), quote, note.line ?? suffix) : undefined;
  // A bare word such as "path" is copied from the brief's example.
  const isOfMissingFile = changedAt === undefined && /[./]/.test(file ?? '');
  const mayHaveGone = Math.floor(changedAt ?? 0) > Date.parse(evidence.at);
  const isFounded =
    !quote ||
    isOfMissingFile ||
    line ||
    mayHaveGone ||
    holdsQuote(evidence.text, quote) ||
    !isInvented(quote, evidence.text + text) ||
    (await isInRepository(kit, quote));
  return { ...note, file, line, ...(!isFounded && { unfounded: true }) };
}

/**
 * Whether the quoted code has changed since the advisor saw it. A quote that is missing from an
 * untouched file was only inexact, and must not keep the note back.
 */
export async function isStale(kit: Kit, settings: Settings, note: Note): Promise<boolean> {
  if (!note.file || !note.quote) return false;
  const { path, changedAt, read } = await projectFile(kit, settings, note.file);
  const touchedAt = changedAt ?? (await modifiedAt(dirname(path))) ?? 0;
  if (Math.floor(touchedAt) <= Date.parse(note.snapshot.at)) return false;
  if (changedAt === undefined) return true;
  const text = await read();
  return text !== undefined && !withoutSpaces(text).includes(withoutSpaces(note.quote));
}

/** A pending note whose code has changed must be confirmed again before the worker gets it. */
export async function unconfirmStaleNotes(kit: Kit, settings: Settings, notes: Note[]) {
  const stale = new Set<Note>();
  for (const note of notes.filter(isPending)) {
    if (await isStale(kit, settings, note)) stale.add(note);
  }
  return withState(notes, 'held', (note) => stale.has(note));
}

/** One side of a file's hunks. A removed line has the number of the line that now follows it. */
const sideOf = (file: ChangedFile | undefined, sign: '+' | '-'): NumberedLine[] =>
  (file?.hunks ?? []).flatMap((hunk) => {
    const last = Math.max(1, hunk.newStart + hunk.newLines - 1);
    return linesOfHunk(hunk)
      .filter((it) => it.sign === sign || it.sign === ' ')
      .map((it) => ({ line: Math.min(last, it.after), text: it.text, changed: it.sign === sign }));
  });

/** Finds notes in the files as the change under review leaves them, whatever is checked out. */
export function changedCode(
  kit: Kit,
  settings: Settings,
  { change, after }: Pick<Subject, 'change' | 'after'>,
) {
  const isDenied = deniedMatcher(settings);
  const fileAt = (path: string) => change.files.find((file) => file.path === path);
  const read = new Map<string, NumberedLine[]>();

  async function wholeFile(path: string): Promise<NumberedLine[] | undefined> {
    if (!after || isDenied(path) || fileAt(path)?.unread) return undefined;
    const { both } = await openRepository(kit, after.root);
    const limit = { maxBuffer: maxFileBytes };
    const blob = await runGit(both, ['cat-file', 'blob', `${after.tree}:${path}`], limit);
    return blob.ok ? numbered(String(blob.stdout).replace(/\r?\n$/, '')) : undefined;
  }

  async function linesOf(path: string): Promise<NumberedLine[]> {
    const known = read.get(path);
    if (known) return known;
    const hunks = sideOf(fileAt(path), '+');
    const changed = new Set(hunks.filter((it) => it.changed).map(({ line }) => line));
    const whole = (await wholeFile(path))?.map((it) => ({ ...it, changed: changed.has(it.line) }));
    read.set(path, whole ?? hunks);
    return whole ?? hunks;
  }

  /** Models shorten a path, keep a diff's prefix on it, or leave it out. */
  function pathOf({ file, quote }: RaisedNote): string | undefined {
    const named = file && namedFile(file).path;
    if (named && fileAt(named)) return named;
    const [only, other] = change.files.filter((it) =>
      named
        ? it.path.endsWith(`/${named}`) ||
          [`a/${it.path}`, `b/${it.path}`, `${kit.cwd}/${it.path}`].includes(named)
        : quote && lineOfQuote(sideOf(it, '+'), quote),
    );
    return only && !other ? only.path : named;
  }

  /** The redacted lines within `reach` of a note's. Where redaction joins lines, there are none. */
  async function linesAround({ file, line }: Note, reach: number): Promise<NumberedLine[]> {
    if (!file || !line) return [];
    const lines = await linesOf(file);
    const texts = (await redact(kit, textOf(lines))).split('\n');
    if (texts.length !== lines.length) return [];
    const redacted = lines.map((it, at) => ({ ...it, text: texts[at] ?? '' }));
    return near(redacted, line, reach);
  }

  async function place(evidence: Parameters<typeof placeNote>[2], note: RaisedNote) {
    const file = pathOf(note);
    const guess = note.line ?? namedFile(note.file ?? '').line;
    const { quote } = note;
    if (file && quote && fileAt(file)?.status !== 'deleted') {
      const line =
        lineOfQuote(await linesOf(file), quote, guess) ??
        lineOfQuote(sideOf(fileAt(file), '-'), quote, guess);
      if (line) return { ...note, file, line };
    }
    // The advisor's tools read the working tree, whose line numbers may be of another commit.
    return { ...(await placeNote(kit, settings, evidence, { ...note, file })), line: undefined };
  }

  const excerpt = async (note: Note) =>
    textOf(await linesAround(note, excerptSize.reach)) || undefined;
  return { place, excerpt, linesAround };
}

export type ChangedCode = ReturnType<typeof changedCode>;
