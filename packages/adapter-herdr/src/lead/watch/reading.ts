// A screen's conversation, reduced to marks that survive scrolling and a change of width.
import { type Exchange, exchangesIn, screenProfile } from '@advisor-kit/core/screens';
import { supervisorRules } from '@advisor-kit/core/supervisor';
import { digest } from '@advisor-kit/runtime/store';
import type { Look } from '../../client/tracking.js';
import { lettersOf } from '../../delivery/proof.js';
import type { Opening } from '../record.js';

const openingLetters = 40;
const endingLetters = 120;
const greeting = new RegExp(supervisorRules.greeting);
const scrolled = new RegExp(supervisorRules.scrolled);
/** The host runs these itself. */
const localCommand = /^. [/!]/;

interface Block {
  kind: 'prompt' | 'reply' | 'other';
  rows: string[];
}

export interface Reading extends Look {
  /** Prompts and replies, oldest first, each with a mark of how it ends. */
  marks: { kind: Block['kind']; ending: string }[];
  /** The last of those marks. Empty for a conversation with nothing in it. */
  ending: string;
  /** The rows that `ending` was taken from. */
  lastRows: string[];
  /** The last exchange, while its prompt is on screen. */
  exchange?: Exchange;
  /** That prompt, without the rows that a host puts under it. */
  prompt?: string;
  /** The last prompt has had a reply, or a notice of why not. */
  answered: boolean;
  scrolled: boolean;
}

export function openingOf(text: string): Opening {
  const letters = lettersOf(text.split('\n', 1)).slice(0, openingLetters);
  return { length: letters.length, digest: digest(letters).slice(0, 16) };
}

export const opensWith = (text: string, opening: Opening): boolean =>
  digest(lettersOf(text).slice(0, opening.length)).slice(0, 16) === opening.digest;

function blocksOf(kind: string, history: readonly string[]): Block[] {
  const { prompt = '$^', reply = '$^' } = screenProfile(kind) ?? {};
  // A reply that began above the screen has no mark of its own.
  const headless = history.some((row) => greeting.test(row)) ? 'other' : 'reply';
  const blocks: Block[] = [{ kind: headless, rows: [] }];
  for (const row of history) {
    if (row === '' || row.startsWith(' ')) blocks.at(-1)?.rows.push(row);
    else if (row.match(prompt)) blocks.push({ kind: 'prompt', rows: [row] });
    else blocks.push({ kind: row.match(reply) ? 'reply' : 'other', rows: [row] });
  }
  return blocks.filter(({ kind, rows }) => kind !== 'other' && rows.some((row) => row.trim()));
}

export function readingOf(look: Look): Reading {
  const { agent, screen } = look;
  const kind = agent.agent ?? '';
  // Above a long reply, hosts pin the start of its prompt to the first row.
  const isPinned = exchangesIn(kind, screen.history.slice(0, 1)).length > 0;
  const history = screen.history.slice(isPinned ? 1 : 0);
  const blocks = blocksOf(kind, history);
  const exchanges = exchangesIn(kind, history);
  const endsInCommand = () => localCommand.test(blocks.at(-1)?.rows[0] ?? '');
  while (screen.state === 'idle' && blocks.at(-1)?.kind === 'prompt' && endsInCommand()) {
    blocks.pop();
    exchanges.pop();
  }
  const marks = blocks.map(({ kind, rows }) => ({
    kind,
    ending: digest(lettersOf(rows).slice(-endingLetters)).slice(0, 16),
  }));
  const exchange = exchanges.at(-1);
  return {
    ...look,
    marks,
    ending: marks.at(-1)?.ending ?? '',
    lastRows: blocks.at(-1)?.rows ?? [],
    exchange,
    prompt: exchange?.prompt
      .join('\n')
      .split(/\n\s*⎿/, 1)[0]
      ?.trim(),
    answered: marks.at(-1)?.kind === 'reply' || screen.notice !== null,
    scrolled: screen.history.slice(-2).some((row) => scrolled.test(row)),
  };
}
