// Herdr's status moves for many reasons, and sometimes not at all, so by itself it proves nothing.

import { digest } from '@advisor-kit/runtime/system/files';
import type { Attempt, Mark } from './connect.js';
import { omission, screenProfile } from './input-box.js';
import { type Exchange, exchangesIn, queuedIn } from './screen.js';
import type { Look } from './tracking.js';

export type Proof = NonNullable<Attempt['proof']>;

/** Enough letters that nothing else on a screen is likely to repeat them. */
const distinctLetters = 60;

/** Agents wrap a prompt and render its Markdown, which leaves only letters and digits alike. */
export const lettersOf = (text: string | readonly string[]): string =>
  (typeof text === 'string' ? text : text.join('')).replace(
    /[^\p{L}\p{N}\p{Emoji_Presentation}]/gu,
    '',
  );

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

const exchangesOf = ({ agent, screen }: Look) => exchangesIn(agent.agent ?? '', screen.history);
const historyOf = ({ screen }: Look) => digest(lettersOf(screen.history));

function lastPromptOf(look: Look): string | undefined {
  const last = exchangesOf(look).at(-1);
  return last && digest(lettersOf(last.prompt));
}

/** Whether the agent has taken any prompt since, and so is reading its input. */
export const tookPrompt = (mark: Mark, look: Look): boolean =>
  ![undefined, mark.lastPrompt].includes(lastPromptOf(look));

function showsEnding({ screen }: Look, text: string): boolean {
  const ending = lettersOf(text).slice(-distinctLetters);
  return ending.length === distinctLetters && lettersOf(screen.history).includes(ending);
}

export function markOf(look: Look, text: string, inTranscript?: number): Mark {
  const exchanges = exchangesOf(look);
  const last = exchanges.at(-1);
  const response = last && echoes(last, text) ? lettersOf(last.response) : undefined;
  return {
    terminal: look.agent.terminal_id,
    sequence: look.agent.state_change_seq,
    history: historyOf(look),
    lastPrompt: lastPromptOf(look),
    echoes: exchanges.filter((exchange) => echoes(exchange, text)).length,
    response:
      response === undefined ? undefined : { length: response.length, digest: digest(response) },
    hadEnding: showsEnding(look, text),
    inTranscript,
  };
}

export const historyMoved = (mark: Mark, look: Look): boolean => historyOf(look) !== mark.history;

/** Whether the agent has shown any sign of a new turn. A restart resets Herdr's sequence. */
export const hasStirred = (mark: Mark, { agent, screen }: Look): boolean =>
  screen.state === 'working' ||
  (agent.terminal_id === mark.terminal && agent.state_change_seq !== mark.sequence);

function hasNewEcho(mark: Mark, look: Look, text: string): boolean {
  const exchanges = exchangesOf(look);
  const last = exchanges.at(-1);
  if (!last) return !mark.hadEnding && showsEnding(look, text);
  const count = exchanges.filter((exchange) => echoes(exchange, text)).length;
  if (count > mark.echoes) return true;
  if (!echoes(last, text)) return false;
  // An earlier prompt with the same words may have scrolled off as this one came.
  const { response } = mark;
  return (
    !response || digest(lettersOf(last.response).slice(0, response.length)) !== response.digest
  );
}

function isQueued({ agent, screen }: Look, text: string): boolean {
  const newest = queuedIn(agent.agent ?? '', screen.history).at(-1);
  return screen.state === 'working' && !!newest && lettersOf(text).startsWith(lettersOf(newest));
}

/** The text left the box and a turn began, while no other prompt can claim that turn. */
function leftTheBox({ mark, seen, stirred, stuck }: Attempt, look: Look, text: string): boolean {
  if (!seen || look.screen.draft !== '' || look.agent.terminal_id !== mark.terminal) return false;
  const last = exchangesOf(look).at(-1);
  const moved = historyMoved(mark, look);
  if (!last || isQueued(look, text)) return moved && !stuck;
  if (echoes(last, text)) return stirred && !stuck && (moved || look.screen.state === 'working');
  // A host may shorten a long prompt, or render a link in it.
  const opening = lettersOf(text).slice(0, distinctLetters);
  const isLikeOurs =
    opening.length === distinctLetters && lettersOf(last.prompt).startsWith(opening);
  return isLikeOurs && moved && !mark.hadEnding && showsEnding(look, text);
}

export function screenProof(attempt: Attempt, look: Look, text: string): Proof | undefined {
  const { mark } = attempt;
  if (!screenProfile(look.agent.agent ?? '')) {
    return hasStirred(mark, look) && historyMoved(mark, look) ? 'status' : undefined;
  }
  if (look.screen.state === 'unrecognised') return undefined;
  if (hasNewEcho(mark, look, text)) return 'echo';
  return leftTheBox(attempt, look, text) ? 'box' : undefined;
}
