import type { Tone } from './report.js';

const isTrouble = (tone: Tone) => tone === 'bad' || tone === 'attention';

/** The newest `limit` items, except that routine ones go first: a busy night hides no outage. */
export function cutTo<T extends { tone: Tone }>(items: T[], limit: number): T[] {
  const routine = items.filter(({ tone }) => !isTrouble(tone));
  const trouble = items.filter(({ tone }) => isTrouble(tone));
  const kept = new Set([...routine, ...trouble].slice(-limit));
  return items.filter((item) => kept.has(item));
}
