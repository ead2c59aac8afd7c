// Proof that a typed message has reached its agent. Herdr's status moves for many reasons, and
// sometimes not at all, so by itself it proves nothing.
import { digest } from '@advisor-kit/runtime/system/files';
import type { Attempt, Mark } from './connect.js';
import { matches, screenProfile } from './input-box.js';
import type { PaneView } from './panes.js';
import { echoes, exchangesIn, lettersOf } from './screen.js';

/** Enough letters that nothing else on a screen is likely to repeat them. */
const distinctLetters = 60;

const exchangesOf = ({ kind, screen }: PaneView) => exchangesIn(kind, screen.history);
const historyOf = ({ screen }: PaneView) => digest(lettersOf(screen.history));

function lastPromptOf(view: PaneView): string | undefined {
  const last = exchangesOf(view).at(-1);
  return last && digest(lettersOf(last.prompt));
}

/** Whether the agent has taken any prompt since, and so is reading its input. */
export const tookPrompt = (mark: Mark, view: PaneView): boolean =>
  ![undefined, mark.lastPrompt].includes(lastPromptOf(view));

function showsEnding({ screen }: PaneView, text: string): boolean {
  const ending = lettersOf(text).slice(-distinctLetters);
  return ending.length === distinctLetters && lettersOf(screen.history).includes(ending);
}

/** The prompts that wait for the running turn, where the agent marks them: their first rows. */
const queuedPrompts = ({ kind, screen }: PaneView) =>
  screen.history.filter((row) => matches(screenProfile(kind)?.queued ?? [], row)).map(lettersOf);

/** How many prompts on screen are this text, whether they were taken or still wait. */
function countEchoes(view: PaneView, text: string): number {
  const letters = lettersOf(text);
  // A row with only a few of the first letters may be somebody else's short prompt.
  const isOurs = (row: string) => letters.startsWith(row) && (row === letters || row.length >= 20);
  const taken = exchangesOf(view).filter((exchange) => echoes(exchange, text));
  return taken.length + queuedPrompts(view).filter(isOurs).length;
}

export function markOf(view: PaneView, text: string, inTranscript?: number): Mark {
  const last = exchangesOf(view).at(-1);
  const response = last && echoes(last, text) ? lettersOf(last.response) : undefined;
  return {
    terminal: view.agent.terminal_id,
    sequence: view.agent.state_change_seq,
    history: historyOf(view),
    lastPrompt: lastPromptOf(view),
    echoes: countEchoes(view, text),
    response:
      response === undefined ? undefined : { length: response.length, digest: digest(response) },
    hadEnding: showsEnding(view, text),
    inTranscript,
  };
}

export const historyMoved = (mark: Mark, view: PaneView): boolean =>
  historyOf(view) !== mark.history;

/** Whether the agent has shown any sign of a new turn. A restart resets Herdr's sequence. */
export const hasReacted = (mark: Mark, { agent, screen }: PaneView): boolean =>
  screen.state === 'working' ||
  (agent.terminal_id === mark.terminal && agent.state_change_seq !== mark.sequence);

/** This needs no sight of the text in the box, which a busy machine can miss. */
function hasNewEcho(mark: Mark, view: PaneView, text: string): boolean {
  if (countEchoes(view, text) > mark.echoes) return true;
  const last = exchangesOf(view).at(-1);
  if (last && echoes(last, text)) {
    // An earlier prompt with the same words may have scrolled off as this one came.
    const { length, digest: before } = mark.response ?? {};
    return digest(lettersOf(last.response).slice(0, length)) !== before;
  }
  // A long prompt may have begun above the screen. A host may also shorten it, or render a link.
  const opening = lettersOf(text).slice(0, distinctLetters);
  const mayBeOurs = !last || lettersOf(last.prompt).startsWith(opening);
  return mayBeOurs && !mark.hadEnding && showsEnding(view, text);
}

/** The text left the box and a turn began, while no other prompt can claim that turn. */
function leftTheBox({ mark, seen, stirred, stuck }: Attempt, view: PaneView, text: string) {
  const { agent, screen } = view;
  if (!seen || stuck || screen.draft !== '' || agent.terminal_id !== mark.terminal) return false;
  const last = exchangesOf(view).at(-1);
  const moved = historyMoved(mark, view);
  const queued = screen.state === 'working' && queuedPrompts(view).at(-1);
  if (!last || (queued && lettersOf(text).startsWith(queued))) return moved;
  return echoes(last, text) && stirred && (moved || screen.state === 'working');
}

export function screenProof(attempt: Attempt, view: PaneView, text: string): Attempt['proof'] {
  const { mark } = attempt;
  if (!screenProfile(view.kind)) {
    return hasReacted(mark, view) && historyMoved(mark, view) ? 'status' : undefined;
  }
  if (view.screen.state === 'unrecognised') return undefined;
  if (hasNewEcho(mark, view, text)) return 'echo';
  return leftTheBox(attempt, view, text) ? 'box' : undefined;
}
