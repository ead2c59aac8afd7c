// Some agents draw frames around prompts and replies, where others mark and indent them. This
// rewrites such a screen into marks and indents, so that one reader serves both.
import type { Frames, ScreenProfile } from '../agents/screen-schema.js';
import type { InputBox, Row } from './input-box.js';
import { matchesAny, patternOf, screenRules } from './profiles.js';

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
