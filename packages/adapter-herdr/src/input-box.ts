import type { Frames, ScreenProfile } from '@advisor-kit/core/agents/screen-schema';
import { agents } from '@advisor-kit/core/rules/agents';
import { screenRules } from '@advisor-kit/core/rules/screens';

const profiles = new Map(
  agents.flatMap(({ name, pane }) =>
    pane ? [[pane.kind, { name, ...pane.screen }] as const] : [],
  ),
);

export const profiledKinds = [...profiles.keys()];
export const screenProfile = (kind: string): ScreenProfile | undefined => profiles.get(kind);

const compiled = new Map<string, RegExp>();

export function patternOf(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source);
  compiled.set(source, pattern);
  return pattern;
}

export const matchesAny = (sources: readonly string[], text: string): boolean =>
  sources.some((source) => patternOf(source).test(text));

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

// Some agents draw frames around prompts and replies, where others mark and indent them. This
// rewrites such a screen into marks and indents, so that one reader serves both.

/** Stands for the lines that an agent leaves out of a long prompt. */
export const omission = '…';

/** Starts each row outside a frame, so that no such row can pass for a prompt or a reply. */
const aside = '· ';

const is = (source: string, row: string | undefined) => patternOf(source).test(row ?? '');

/** A reply may have begun above the screen. */
function openAtTop({ replies }: Frames, rows: string[], isPrompt: (at: number) => boolean) {
  for (const [at, row] of rows.entries()) {
    if (isPrompt(at) || replies.some(({ open }) => is(open, row))) break;
    const frame = replies.find(({ close }) => is(close, row));
    if (frame) return rows.slice(0, at).some((it) => /^[╭│]/.test(it)) ? undefined : frame;
  }
  return undefined;
}

function unframed({ rule }: ScreenProfile, frames: Frames, rows: string[]): string[] {
  // An agent that prints from two threads can put an empty row between the rule and the prompt.
  const isPrompt = (at: number) =>
    is(frames.prompt, rows[at]) && is(rule, rows.slice(0, at).findLast(Boolean));
  let frame: { close: string; indent: number } | undefined = openAtTop(frames, rows, isPrompt);
  let mark = '';
  return rows.flatMap((row, at) => {
    if (frame && is(frame.close, row)) frame = undefined;
    else if (frame) {
      const text = is(frames.omitted, row)
        ? omission
        : row.replace(patternOf(`^ {0,${frame.indent}}`), '');
      if (!text) return mark ? [] : '';
      const marked = `${mark || ' '} ${text}`;
      mark = '';
      return marked;
    } else if (isPrompt(at)) {
      frame = { close: rule, indent: 0 };
      return row.replace(patternOf(frames.prompt), '❯ ');
    } else {
      const reply = frames.replies.find(({ open }) => is(open, row));
      frame = reply;
      mark = reply?.mark ?? '';
      if (!reply && row && !is(rule, row)) return aside + row.trim();
    }
    return [];
  });
}

/** The box is under the last rule but one, or the last in a narrow pane. Its sign joins the footer. */
export function findFramedBox(
  profile: ScreenProfile,
  frames: Frames,
  screen: Row[],
): InputBox | undefined {
  const rows = screen.map(({ text }) => text);
  const rules = rows.flatMap((row, at) => (is(profile.rule, row) ? [at] : [])).slice(-2);
  const top = rules.findLast((at) => is(frames.box, rows[at + 1]));
  if (top === undefined) return undefined;
  const bottom = rules.find((at) => at > top) ?? rows.length;
  const below = rows.slice(bottom + 1).filter(Boolean);
  if (below.length > screenRules.maxFooterRows) return undefined;
  const [first = '', ...rest] = rows.slice(top + 1, bottom);
  const start = patternOf(frames.box).exec(first);
  const sign = start?.groups?.sign;
  const text = [first.slice(start?.[0].length), ...rest].join('\n').trimEnd();
  const isHint = sign !== undefined && matchesAny(profile.placeholders, text);
  const statusAt = is(frames.status, rows[top - 1]) ? top - 1 : top;
  return {
    above: unframed(profile, frames, rows.slice(0, statusAt)),
    footer: [...(sign ? [sign] : []), ...rows.slice(statusAt, top)],
    draft: isHint ? '' : text,
    suggestion: null,
    placeholder: isHint ? text : null,
  };
}
