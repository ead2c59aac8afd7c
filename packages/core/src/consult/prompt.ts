import { keepEnds } from '../text.js';
import { consultRules } from './rules.js';
import type { FieldName, Moment } from './schema.js';

/** One piece of a question: a field, a file or the diff. `key` names it across calls. */
export interface Section {
  key: string;
  text: string;
}

export interface Exchange {
  question: string;
  advice: string;
}

export function fieldSections(fields: Partial<Record<FieldName, string>>): Section[] {
  return consultRules.fields.flatMap(({ name, label }) => {
    const text = fields[name]?.trim();
    return text ? [{ key: name, text: `${label}: ${text}` }] : [];
  });
}

export const questionPrompt = (moment: Moment, sections: readonly Section[]): string =>
  [`Moment: ${moment}`, ...sections.map(({ text }) => text)].join('\n\n');

export const remembered = (text: string): string => keepEnds(text, consultRules.limits.remembered);

/** What a replacement advisor needs to know before the open question. */
export function handover(past: {
  fields: readonly string[];
  files: readonly string[];
  exchanges: readonly Exchange[];
}): string {
  return [
    'You take over this task from an advisor that is no longer available. The task so far:',
    ...past.fields,
    ...(past.files.length > 0 ? [remembered(`Files involved: ${past.files.join(', ')}`)] : []),
    ...past.exchanges.map(
      ({ question, advice }) => `Earlier question: ${question}\nAdvice given: ${advice}`,
    ),
    'The open question follows.',
  ].join('\n\n');
}
