// Whether prose raises nothing. In doubt it does not, since a clean review resolves held notes.
import { reviewRules } from '../../generated/review.js';
import { patterns } from './vocabulary.js';

const sentences = (text: string) =>
  text.split(/[.!?:;](?=\s)|[。！\n—–]| - /).filter((part) => /\p{L}/u.test(part));

const isVerdict = (sentence: string) =>
  patterns.allClear.test(sentence) && !patterns.remainder.test(sentence);

const approves = (sentence: string) =>
  patterns.allClear.test(sentence) ||
  (patterns.approval.test(sentence) && !patterns.negation.test(sentence));

/** What comes before a verdict led to it. What comes after one may take it back. */
export function saysAllClear(text: string): boolean {
  if (text.length > reviewRules.reading.allClearLength) return false;
  if (!patterns.allClear.test(text) || patterns.exception.test(text)) return false;
  const parts = sentences(text);
  return parts.slice(parts.findLastIndex(isVerdict) + 1).every(approves);
}

/** The same for the prose beside tags that are all empty, such as "Blockers: none". */
export const addsNothing = (prose: string): boolean =>
  saysAllClear(prose) ||
  (!patterns.exception.test(prose) && sentences(prose.replace(/^#.*/gm, '')).every(approves));

/** Whether prose beside an empty list of notes says that something did not work. */
export const reportsSetback = (prose: string): boolean =>
  sentences(prose).some((sentence) => patterns.setback.test(sentence) && !approves(sentence));
