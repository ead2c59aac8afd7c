// The code that a note is about, as the change under review leaves it, whatever is checked out.
import { type ChangedFile, evidenceRules } from '@advisor-kit/core/evidence';
import {
  lineOfQuote,
  type Note,
  type NumberedLine,
  namedFile,
  numbered,
  type RaisedNote,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { redact } from '../../platform/redaction/index.js';
import { deniedMatcher } from '../../workspace/denied-paths.js';
import { runGit } from '../../workspace/git.js';
import { openRepository } from '../../workspace/repository.js';
import { placeNote } from './code.js';
import type { Subject } from './subject.js';

/** One side of a file's hunks. A removed line has the number of the line that now follows it. */
const sideOf = (file: ChangedFile | undefined, sign: '+' | '-'): NumberedLine[] =>
  (file?.hunks ?? []).flatMap(({ newStart, newLines, lines }) => {
    const last = Math.max(1, newStart + newLines - 1);
    let next = newStart;
    return lines.flatMap((text) => {
      const line = Math.min(last, text[0] === ' ' || text[0] === '+' ? next++ : next);
      const changed = text[0] === sign;
      return changed || text[0] === ' ' ? [{ line, text: text.slice(1), changed }] : [];
    });
  });

export function changedCode(kit: Kit, settings: Settings, { change, after }: Subject) {
  const isDenied = deniedMatcher(settings);
  const fileAt = (path: string) => change.files.find((file) => file.path === path);
  const read = new Map<string, NumberedLine[]>();

  async function wholeFile(path: string): Promise<NumberedLine[] | undefined> {
    if (!after || isDenied(path) || fileAt(path)?.unread) return undefined;
    const { both } = await openRepository(kit, after.root);
    const limit = { maxBuffer: evidenceRules.diff.readBytes };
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
    const texts = (await redact(kit, lines.map(({ text }) => text).join('\n'))).split('\n');
    if (texts.length !== lines.length) return [];
    return lines
      .map((it, at) => ({ line: it.line, text: texts[at]?.trimEnd().slice(0, 200) ?? '' }))
      .filter((it) => Math.abs(it.line - line) <= reach);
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

  async function excerpt(note: Note): Promise<string | undefined> {
    return (await linesAround(note, 10)).map(({ text }) => text).join('\n') || undefined;
  }
  return { place, excerpt, linesAround };
}

export type ChangedCode = ReturnType<typeof changedCode>;
