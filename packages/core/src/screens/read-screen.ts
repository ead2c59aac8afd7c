import type { ScreenProfile, Signs } from '../agents/screen-schema.js';
import { findFramedBox } from './frames.js';
import { findInputBox, type InputBox, type Row } from './input-box.js';
import { passageAt } from './passage.js';
import { matchesAny, patternOf, screenProfile } from './profiles.js';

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
