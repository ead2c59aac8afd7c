import { reviewRules } from '../../generated/review.js';
import type { Severity } from '../../schemas/review.js';

const { reading, severities } = reviewRules;

const anyOf = (...sources: string[]) => new RegExp(sources.join('|'), 'imu');
const whole = (source: string) => new RegExp(source, 'iu');

export const patterns = {
  allClear: anyOf(...reading.allClear),
  exception: anyOf(...reading.exceptions),
  remainder: whole(reading.remainder),
  approval: anyOf(...reading.approval),
  negation: whole(reading.negation),
  setback: anyOf(reading.negation, reading.setback),
  couldNotRead: anyOf(...reading.couldNotRead),
  emptyNote: whole(reading.emptyNote),
  bareNote: whole(reading.bareNote),
  withdrawn: whole(reading.withdrawn),
  signOff: whole(reading.signOff),
};

const alternatives = (words: string[]) =>
  `(?:${words.sort((a, b) => b.length - a.length).join('|')})`;

/** Sources for patterns: the words that start a note on their own, and those with the aliases. */
export const severityWord = alternatives(severities.flatMap(({ words }) => words));
export const severityAlias = alternatives(
  severities.flatMap(({ words, aliases }) => [...words, ...aliases]),
);

/** The severity that a label names, whatever its case, marks or number. */
export function severityNamed(label: string): Severity | undefined {
  const word = label
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, '')
    .replace(/s$/, '');
  return severities.find(({ words, aliases }) => words.includes(word) || aliases.includes(word))
    ?.name;
}
