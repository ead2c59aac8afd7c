// Herdr's session id can be stale or another pane's, so a transcript counts only while its last
// turn is the one on the screen.
import type { LastTurn } from '@advisor-kit/runtime/transcripts';
import { echoes, lettersOf } from '../../delivery/proof.js';
import type { Reading } from './reading.js';

const promptLetters = 300;
const lastWords = 40;
/** Rendering drops link targets and code fences, and adds a few words of its own. */
const sharedWords = 0.7;

function showsPrompt({ exchange }: Reading, { turn }: LastTurn): boolean {
  if (!exchange) return false;
  // What the user typed during the turn comes last, and is the last prompt on screen.
  return [turn.prompt, turn.prompt.split('\n').at(-1) ?? ''].some((text) => {
    const letters = lettersOf(text);
    return letters.length > promptLetters
      ? lettersOf(exchange.prompt).startsWith(letters.slice(0, promptLetters))
      : letters !== '' && echoes(exchange, text);
  });
}

function endsIn(text: string, other: string): boolean {
  const words = (text.slice(-4000).match(/[\p{L}\p{N}]{1,12}/gu) ?? []).slice(-lastWords);
  const letters = lettersOf(other.slice(-8000));
  return words.filter((word) => letters.includes(word)).length >= words.length * sharedWords;
}

function showsReply({ lastRows }: Reading, { turn }: LastTurn): boolean {
  const shown = lastRows.join('\n');
  const written = turn.reply.replace(/\]\([^()\s]{1,500}\)/g, ']');
  return written !== '' && endsIn(written, shown) && endsIn(shown, turn.reply);
}

/** `trusted`: this transcript has agreed before, so a prompt that is off screen is no objection. */
export function agrees(reading: Reading, last: LastTurn, trusted: boolean): boolean {
  const { exchange, screen, ending } = reading;
  if (ending === '') return false;
  const prompted = showsPrompt(reading, last);
  if (!prompted && exchange && last.turn.startedBy === 'user') return false;
  if (!last.ended) return prompted || trusted;
  if (screen.state === 'working') return false;
  if (screen.state !== 'idle') return last.turn.ending === screen.state && (prompted || trusted);
  return last.turn.ending === 'finished' ? showsReply(reading, last) : prompted && trusted;
}
