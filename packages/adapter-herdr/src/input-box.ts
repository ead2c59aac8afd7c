// Finds an agent's input box among the rows of its terminal, and reads what it holds.
import type { Frames, ScreenProfile } from '@advisor-kit/core/agents/screen-schema';
import { agents } from '@advisor-kit/core/rules/agents';
import type { Row } from './emulator.js';

const profiles = new Map(agents.flatMap(({ pane }) => (pane ? [[pane.kind, pane.screen]] : [])));
export const profiledKinds = [...profiles.keys()];
/** How to read the screen of this kind of agent, from its file in rules/agents/. */
export const screenProfile = (kind: string): ScreenProfile | undefined => profiles.get(kind);

/** Whether the text matches the pattern, or one of the patterns. */
export const matches = (patterns: string | readonly string[], text?: string | null): boolean =>
  [patterns].flat().some((pattern) => (text ?? '').search(pattern) >= 0);

/** With more rows than this under it, a box is a leftover and not the live one. */
const maxFooterRows = 16;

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
function isDimHint({ greyGhosts }: ScreenProfile, rows: Row[]): boolean {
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
  if (!isDimHint(profile, rows)) {
    // Spaces that someone typed show only in where the cursor stands.
    const spaces = ' '.repeat(Math.max(0, (rows[0]?.styles.indexOf('i') ?? 0) - gutter));
    return { draft: text || spaces, suggestion: null, placeholder: null };
  }
  return profile.suggests && !matches(profile.placeholders, text)
    ? { draft: '', suggestion: text, placeholder: null }
    : { draft: '', suggestion: null, placeholder: text };
}

/** The live input box: between the last two rules, with only a footer under it. */
function findPlainBox(profile: ScreenProfile, screen: Row[]): InputBox | undefined {
  const isRule = ({ text }: Row) => matches(profile.rule, text);
  const bottom = screen.findLastIndex(isRule);
  const top = screen.slice(0, Math.max(0, bottom)).findLastIndex(isRule);
  const rows = screen.slice(top + 1, bottom);
  const [first, ...rest] = rows.map(({ text }) => text);
  if (top < 0 || !matches(profile.prompt, first)) return undefined;

  const footer = screen.slice(bottom + 1).flatMap(({ text }) => text || []);
  if (footer.length > maxFooterRows) return undefined;
  if (![...rest, ...footer].every(isIndented)) return undefined;
  const above = screen.slice(0, top).map(({ text }) => text);
  return { above, footer, ...contentOf(profile, rows, screen[bottom]?.width ?? 0) };
}

// Some agents draw frames around prompts and replies, where others mark and indent them. This
// rewrites such a screen into marks and indents, so that one reader serves both.

/** Stands for the lines that an agent leaves out of a long prompt. */
export const omission = '…';

/** Starts each row outside a frame, so that no such row can pass for a prompt or a reply. */
const aside = '· ';

/** A reply may have begun above the screen. */
function openAtTop({ replies }: Frames, rows: string[], isPrompt: (at: number) => boolean) {
  for (const [at, row] of rows.entries()) {
    if (isPrompt(at) || replies.some(({ open }) => matches(open, row))) break;
    const frame = replies.find(({ close }) => matches(close, row));
    if (frame) return rows.slice(0, at).some((it) => /^[╭│]/.test(it)) ? undefined : frame;
  }
  return undefined;
}

function unframed({ rule }: ScreenProfile, frames: Frames, rows: string[]): string[] {
  // An agent that prints from two threads can put an empty row between the rule and the prompt.
  const isPrompt = (at: number) =>
    matches(frames.prompt, rows[at]) && matches(rule, rows.slice(0, at).findLast(Boolean));
  let frame: { close: string; indent: number } | undefined = openAtTop(frames, rows, isPrompt);
  let mark = '';
  return rows.flatMap((row, at) => {
    if (frame && matches(frame.close, row)) frame = undefined;
    else if (frame) {
      const text = matches(frames.omitted, row)
        ? omission
        : row.replace(new RegExp(`^ {0,${frame.indent}}`), '');
      if (!text) return mark ? [] : '';
      const marked = `${mark || ' '} ${text}`;
      mark = '';
      return marked;
    } else if (isPrompt(at)) {
      frame = { close: rule, indent: 0 };
      return row.replace(new RegExp(frames.prompt), '❯ ');
    } else {
      const reply = frames.replies.find(({ open }) => matches(open, row));
      frame = reply;
      mark = reply?.mark ?? '';
      if (!reply && row && !matches(rule, row)) return aside + row.trim();
    }
    return [];
  });
}

/** The box is under the last rule but one, or the last in a narrow pane. Its sign joins the footer. */
function findFramedBox(profile: ScreenProfile, frames: Frames, screen: Row[]) {
  const rows = screen.map(({ text }) => text);
  const rules = rows.flatMap((row, at) => (matches(profile.rule, row) ? [at] : [])).slice(-2);
  const top = rules.findLast((at) => matches(frames.box, rows[at + 1]));
  if (top === undefined) return undefined;
  const bottom = rules.find((at) => at > top) ?? rows.length;
  const below = rows.slice(bottom + 1).filter(Boolean);
  if (below.length > maxFooterRows) return undefined;
  const [first = '', ...rest] = rows.slice(top + 1, bottom);
  const start = first.match(frames.box);
  const sign = start?.groups?.sign;
  const text = [first.slice(start?.[0].length), ...rest].join('\n').trimEnd();
  const isHint = sign !== undefined && matches(profile.placeholders, text);
  const statusAt = matches(frames.status, rows[top - 1]) ? top - 1 : top;
  return {
    above: unframed(profile, frames, rows.slice(0, statusAt)),
    footer: [...(sign ? [sign] : []), ...rows.slice(statusAt, top)],
    draft: isHint ? '' : text,
    suggestion: null,
    placeholder: isHint ? text : null,
  };
}

export const findInputBox = (profile: ScreenProfile, screen: Row[]): InputBox | undefined =>
  profile.frames ? findFramedBox(profile, profile.frames, screen) : findPlainBox(profile, screen);
