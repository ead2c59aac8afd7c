import type { ScreenProfile, Signs } from '@advisor-kit/core/agents/screen-schema';
import { screenRules } from '@advisor-kit/core/rules/screens';
import { loadEmulator } from './emulator.js';
import {
  findFramedBox,
  findInputBox,
  type InputBox,
  isIndented,
  matchesAny,
  patternOf,
  type Row,
  screenProfile,
} from './input-box.js';

const { maxRows, start } = screenRules.passage;

/** The row at `at`, joined to the rows that it wraps onto in a narrow pane. */
export function passageAt(rows: readonly string[], at: number): { text: string; end: number } {
  let text = rows[at] ?? '';
  let end = at + 1;
  for (const row of text ? rows.slice(end, at + maxRows) : []) {
    if (row === '' || patternOf(start).test(row)) break;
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
    if (profile && patternOf(profile.prompt).test(row)) {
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
  const start = rows.findLastIndex((row) => matchesAny([profile.prompt, profile.reply], row));
  if (!patternOf(profile.reply).test(rows[start] ?? '')) return undefined;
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
  const chip = profile && patternOf(profile.pasteChip).exec(draft.replace(/\s+/g, ' ').trim());
  if (!chip) return false;
  const { newlines = '0', lines, characters } = chip.groups ?? {};
  if (lines) return Number(lines) === text.split('\n').length;
  return characters === undefined
    ? Number(newlines) === text.split('\n').length - 1
    : Number(characters) === [...text].length;
}

/** The first row of each prompt that waits for the running turn. */
export function queuedIn(kind: string, history: readonly string[]): string[] {
  const queued = screenProfile(kind)?.queued;
  return queued ? history.filter((row) => patternOf(queued).test(row)) : [];
}

/** In order of precedence. */
const signedStates = ['dialog', 'working', 'usage_limit', 'interrupted', 'error'] as const;
export type ScreenState = (typeof signedStates)[number] | 'idle' | 'unrecognised';

export interface Screen {
  state: ScreenState;
  /** The box is empty and the agent awaits a prompt. */
  ready: boolean;
  /** Why, as a sentence. */
  reason: string;
  /** What someone typed. Null with no input box. */
  draft: string | null;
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

function withoutBox(state: ScreenState, history: string[], reason = reasons[state]): Screen {
  const nothing = { draft: null, suggestion: null, placeholder: null, background: null };
  return { state, ready: false, reason, ...nothing, notice: null, effort: null, history };
}

/** The first sign that shows: its matching words, and the passage that holds them. */
function findSign(signs: Signs, regions: Record<keyof Signs, string[]>) {
  for (const region of ['turn', 'footer'] as const) {
    for (const [at, row] of regions[region].entries()) {
      const passage = passageAt(regions[region], at).text;
      const words = signs[region]
        .map((source) => (patternOf(source).exec(row) ?? patternOf(source).exec(passage))?.[0])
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
    if (matchesAny(chrome, text)) chromeEnd = end;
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
  return rows.map((row) => patternOf(pattern).exec(row)?.[0]).find(Boolean);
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
  const starts = above.flatMap((row, at) => (matchesAny(blocks, row) ? [at] : []));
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

export function readRows(kind: string, rows: Row[]): Screen {
  const profile = screenProfile(kind);
  const box = profile?.frames
    ? findFramedBox(profile, profile.frames, rows)
    : profile && findInputBox(profile, rows);
  if (profile && box) return readWithBox(profile, box);
  const texts = rows.map(({ text }) => text);
  if (!profile) {
    const reason = `There is no screen profile for "${kind}", so a draft or a dialog would go unseen.`;
    return withoutBox('unrecognised', texts, reason);
  }
  const isDialog = texts.some((text) => matchesAny(profile.dialogs, text));
  return withoutBox(isDialog ? 'dialog' : 'unrecognised', texts);
}

/** What a capture of an agent's terminal shows. */
export async function readScreen(kind: string, ansi: string): Promise<Screen> {
  return readRows(kind, (await loadEmulator())(ansi));
}
