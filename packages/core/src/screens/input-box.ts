import type { ScreenProfile } from '../agents/screen-schema.js';
import { matchesAny, patternOf, screenRules } from './profiles.js';

/** One row of a terminal, without trailing blanks. */
export interface Row {
  text: string;
  /** A letter for each UTF-16 unit: `d` dim, `g` grey, `i` inverse, else `n`. May outrun `text`. */
  styles: string;
  /** The columns that `text` fills. */
  width: number;
}

export interface InputBox {
  above: string[];
  footer: string[];
  draft: string;
  suggestion: string | null;
  placeholder: string | null;
}

/** The prompt mark and its space, and the same depth on the rows that follow. */
const gutter = 2;
export const isIndented = (text: string): boolean => text === '' || text.startsWith(' ');

/** A row continues the one before when its first word would not have fitted there. */
function unwrap(rows: Row[], room: number): string {
  return rows
    .map(({ text }, at) => {
      const content = text.slice(gutter);
      const before = rows[at - 1];
      if (!before) return content;
      const [word = ''] = content.split(' ');
      if (!word || before.width + 1 + word.length <= room) return `\n${content}`;
      const splitsWord = before.width >= room && !before.text.slice(gutter).includes(' ');
      return splitsWord ? content : ` ${content}`;
    })
    .join('');
}

/** All dim, except that the cursor may invert the first character. */
function isGhost({ greyGhosts }: ScreenProfile, rows: Row[]): boolean {
  // Only typed text has the cursor behind it.
  if (rows.some(({ text, styles }) => styles.lastIndexOf('i') >= text.length)) return false;
  const styles = rows
    .flatMap(({ text, styles }) =>
      text.split('').map((unit, at) => (at < gutter || unit === ' ' ? '' : styles[at])),
    )
    .join('');
  return (greyGhosts ? /^i{0,2}[dg]+$/ : /^i{0,2}d+$/).test(styles);
}

function contentOf(profile: ScreenProfile, rows: Row[], columns: number) {
  const text = unwrap(rows, columns - profile.wrapMargin);
  if (!isGhost(profile, rows)) {
    // Spaces that someone typed show only in where the cursor stands.
    const spaces = ' '.repeat(Math.max(0, (rows[0]?.styles.indexOf('i') ?? 0) - gutter));
    return { draft: text || spaces, suggestion: null, placeholder: null };
  }
  return profile.suggests && !matchesAny(profile.placeholders, text)
    ? { draft: '', suggestion: text, placeholder: null }
    : { draft: '', suggestion: null, placeholder: text };
}

/** The live input box: between the last two rules, with only a footer under it. */
export function findInputBox(profile: ScreenProfile, screen: Row[]): InputBox | undefined {
  const isRule = ({ text }: Row) => patternOf(profile.rule).test(text);
  const bottom = screen.findLastIndex(isRule);
  const top = screen.slice(0, Math.max(0, bottom)).findLastIndex(isRule);
  const rows = screen.slice(top + 1, bottom);
  const [first, ...rest] = rows.map(({ text }) => text);
  if (top < 0 || !patternOf(profile.prompt).test(first ?? '')) return undefined;

  const footer = screen.slice(bottom + 1).flatMap(({ text }) => text || []);
  if (footer.length > screenRules.maxFooterRows) return undefined;
  if (![...rest, ...footer].every(isIndented)) return undefined;
  const above = screen.slice(0, top).map(({ text }) => text);
  return { above, footer, ...contentOf(profile, rows, screen[bottom]?.width ?? 0) };
}
