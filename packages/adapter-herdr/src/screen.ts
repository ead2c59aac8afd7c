// What an agent's screen shows: its state, its input box and its conversation.
import type { ScreenProfile, Signs } from '@advisor-kit/core/agents/screen-schema';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { type Row, render } from './emulator.js';
import {
  findInputBox,
  type InputBox,
  isIndented,
  matches,
  omission,
  screenProfile,
} from './input-box.js';

const maxPassageRows = 12;

/** The row at `at`, joined to the rows that it wraps onto in a narrow pane. */
function passageAt(rows: readonly string[], at: number): { text: string; end: number } {
  let text = rows[at] ?? '';
  let end = at + 1;
  for (const row of text ? rows.slice(end, at + maxPassageRows) : []) {
    if (row === '' || matches(herdrRules.patterns.passageStart, row)) break;
    text += ` ${row.trim()}`;
    end++;
  }
  return { text, end };
}

export interface Exchange {
  /** The prompt's rows, and any indented rows under it. */
  prompt: string[];
  /** The rows from there to the next prompt. */
  response: string[];
}

/** The exchanges whose prompt is still in `history`, oldest first. */
export function exchangesIn(kind: string, history: readonly string[]): Exchange[] {
  const profile = screenProfile(kind);
  const exchanges: Exchange[] = [];
  for (const row of history) {
    const current = exchanges.at(-1);
    if (profile && matches(profile.prompt, row)) {
      exchanges.push({ prompt: [row.slice(2)], response: [] });
    } else if (current?.response.length === 0 && isIndented(row)) current.prompt.push(row.slice(2));
    else current?.response.push(row);
  }
  return exchanges;
}

/** The last block that the agent wrote in these rows. Undefined when its start is not there. */
export function lastReplyIn(kind: string, rows: readonly string[]): string | undefined {
  const profile = screenProfile(kind);
  if (!profile) return undefined;
  const start = rows.findLastIndex((row) => matches([profile.prompt, profile.reply], row));
  if (!matches(profile.reply, rows[start])) return undefined;
  const end = rows.findIndex((row, at) => at > start && !isIndented(row));
  const block = rows.slice(start, end < 0 ? undefined : end);
  return block
    .map((row) => row.slice(2))
    .join('\n')
    .trim();
}

/** Whether the draft is this text and nothing else, or the chip that this text collapses to. */
export function draftIs(kind: string, draft: string | null, text: string): boolean {
  if (!draft) return false;
  if (draft.replace(/\s/g, '') === text.replace(/\s/g, '')) return true;
  const profile = screenProfile(kind);
  const chip = profile && draft.replace(/\s+/g, ' ').trim().match(profile.pasteChip);
  if (!chip) return false;
  const { newlines = '0', lines, characters } = chip.groups ?? {};
  if (lines) return Number(lines) === text.split('\n').length;
  return characters === undefined
    ? Number(newlines) === text.split('\n').length - 1
    : Number(characters) === [...text].length;
}

/** Agents wrap a prompt and render its Markdown, which leaves only letters and digits alike. */
export const lettersOf = (text: string | readonly string[]): string =>
  [text]
    .flat()
    .join('')
    .replace(/[^\p{L}\p{N}\p{Emoji_Presentation}]/gu, '');

/** Whether the prompt's first rows are the text. A host may add rows, or leave out the middle. */
export function echoes({ prompt }: Exchange, text: string): boolean {
  const wanted = lettersOf(text);
  const gap = prompt.indexOf(omission);
  if (gap > 0) {
    const [start, end] = [lettersOf(prompt.slice(0, gap)), lettersOf(prompt.slice(gap))];
    if (wanted.startsWith(start) && wanted.slice(start.length).endsWith(end)) return true;
  }
  let shown = '';
  for (const row of prompt) {
    shown += lettersOf(row);
    if (shown.length >= wanted.length) break;
  }
  return shown === wanted;
}

/** The states in which a turn has ended without a reply. */
export const cutShortStates = ['usage_limit', 'interrupted', 'error'] as const;
/** In order of precedence. */
const signedStates = ['dialog', 'working', ...cutShortStates] as const;
export type ScreenState = (typeof signedStates)[number] | 'idle' | 'unrecognised';

export interface Screen {
  state: ScreenState;
  /** The box is empty and the agent awaits a prompt. */
  ready: boolean;
  /** Why, as a sentence. */
  reason: string;
  /** What someone typed. Null with no input box. */
  draft: string | null;
  /** For a kind of agent without a profile: no empty input box can be seen. */
  mayHoldDraft?: boolean;
  /** Dim text that Right would accept. */
  suggestion: string | null;
  placeholder: string | null;
  /** Work that outlives the turn, in the screen's words: `1 shell`. */
  background: string | null;
  /** The words that show a usage limit, an interruption or an error. */
  notice: string | null;
  effort: string | null;
  /** The model in use, where the screen shows it. */
  model?: string;
  /** Tokens in the agent's context and how many fit, where the screen shows them. */
  context?: { used: number; window: number };
  /** The conversation's rows, without spinners and hints. With no input box, every row. */
  history: string[];
}

const reasons: Record<ScreenState, string> = {
  idle: 'The input box is empty.',
  interrupted: 'The user interrupted the last turn.',
  dialog: 'A dialog is open.',
  working: 'The agent is working.',
  usage_limit: 'The agent has reached its usage limit.',
  error: 'The last turn ended in an error.',
  unrecognised: 'No input box is on the screen.',
};

/** The first sign that shows: its matching words, and the passage that holds them. */
function findSign(signs: Signs, regions: Record<keyof Signs, string[]>) {
  for (const region of ['turn', 'footer'] as const) {
    for (const [at, row] of regions[region].entries()) {
      const passage = passageAt(regions[region], at).text;
      const words = signs[region]
        .map((source) => (row.match(source) ?? passage.match(source))?.[0])
        .find(Boolean);
      if (words) return { words, passage };
    }
  }
  return undefined;
}

function withoutChrome({ chrome }: ScreenProfile, rows: string[]): string[] {
  let chromeEnd = 0;
  return rows.filter((_, at) => {
    const { text, end } = passageAt(rows, at);
    if (matches(chrome, text)) chromeEnd = end;
    return at >= chromeEnd;
  });
}

function rowsAbove(profile: ScreenProfile, { above }: InputBox): string[] {
  // A hint that is cut to fit has lost its indent.
  const isCut = above.at(-2) === '' && /^ .*…$/.test(above.at(-1) ?? '');
  const hasHint = profile.hintAboveBox && (isCut || above.at(-1)?.startsWith('   '));
  return hasHint ? above.slice(0, -1) : above;
}

function wordsNearBox(profile: ScreenProfile, { above, footer }: InputBox, pattern: string) {
  const rows = [...footer, ...(profile.hintAboveBox ? above.slice(-1) : [])];
  return rows.map((row) => row.match(pattern)?.[0]).find(Boolean);
}

function contextIn(profile: ScreenProfile, box: InputBox): Pick<Screen, 'context'> {
  const words = profile.context && wordsNearBox(profile, box, profile.context);
  const [used, window] = (words?.split('/') ?? []).map((count) =>
    Math.round(Number.parseFloat(count) * ({ K: 1e3, M: 1e6 }[count.slice(-1)] ?? 1)),
  );
  return used && window ? { context: { used, window } } : {};
}

function readWithBox(profile: ScreenProfile, box: InputBox): Screen {
  const above = rowsAbove(profile, box);
  const blocks = profile.frames ? [profile.frames.signsAfter] : [profile.prompt, profile.reply];
  const starts = above.flatMap((row, at) => (matches(blocks, row) ? [at] : []));
  const since = (block: number) => ({ footer: box.footer, turn: above.slice(starts.at(block)) });
  // A queued prompt can stand under the spinner, which never outlives its turn.
  const signOf = (state: (typeof signedStates)[number]) =>
    findSign(profile.signs[state], since(state === 'working' ? -2 : -1));
  const signed = signedStates.find(signOf);
  const state = signed ?? 'idle';
  const awaitsPrompt = state === 'idle' || state === 'interrupted';
  const passage = signed && signed !== 'working' ? signOf(signed)?.passage : undefined;
  const history = withoutChrome(profile, above);
  return {
    state,
    ready: awaitsPrompt && box.draft === '',
    reason: awaitsPrompt && box.draft ? 'The input box holds a draft.' : reasons[state],
    draft: box.draft,
    suggestion: box.suggestion,
    placeholder: box.placeholder,
    background: findSign(profile.background, since(-1))?.words ?? null,
    notice: passage?.replace(/\s+/g, ' ').replace(/^\W+/, '').trim() ?? null,
    effort: wordsNearBox(profile, box, profile.effort) ?? null,
    ...(profile.model && { model: wordsNearBox(profile, box, profile.model)?.toLowerCase() }),
    ...contextIn(profile, box),
    history: history.slice(0, history.findLastIndex(Boolean) + 1),
  };
}

/** With more filled rows than this under it, an empty box may be a part of the conversation. */
const maxRowsUnderBox = 3;

function showsEmptyBox(rows: readonly Row[]): boolean {
  // Placeholders are dim or grey, but for the first letter under the cursor.
  const masked = rows.map(({ text, styles }) =>
    text.replace(/[^\s>›❯»─-╿]/g, (unit, at) => (styles[at] === 'n' ? unit : '░')),
  );
  const atBottom = `(?:\\n+.+){0,${maxRowsUnderBox}}\\n*$`;
  const patterns = herdrRules.emptyBoxes.map((box) => box + atBottom);
  return matches(patterns, `\n${masked.join('\n')}`);
}

/** What a capture of an agent's terminal shows. */
export async function readScreen(kind: string, ansi: string): Promise<Screen> {
  const rows = await render(ansi);
  const profile = screenProfile(kind);
  const box = profile && findInputBox(profile, rows);
  if (box) return readWithBox(profile, box);
  const history = rows.map(({ text }) => text);
  const isDialog = history.some((row) => matches(profile?.dialogs ?? [], row));
  const state = isDialog ? 'dialog' : 'unrecognised';
  const reason = profile
    ? reasons[state]
    : `There is no screen profile for "${kind}", so the kit cannot tell what it is doing.`;
  const nothing = { draft: null, suggestion: null, placeholder: null, background: null };
  const guess = profile ? {} : { mayHoldDraft: !showsEmptyBox(rows) };
  return { state, ready: false, reason, ...nothing, ...guess, notice: null, effort: null, history };
}
