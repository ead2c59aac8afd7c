import { advisorRules } from './generated/advisor.js';

/** The whole system prompt. It depends on nothing that changes between calls, so it caches. */
export function composeBrief(options: {
  brief: string;
  sameFamily: boolean;
  guidance: readonly string[];
}): string {
  return [
    advisorRules.role,
    options.brief,
    ...(options.sameFamily ? [advisorRules.sameFamily] : []),
    ...options.guidance.map((guidance) => `Guidance for this project:\n${guidance}`),
  ].join('\n\n');
}

export const labelled = (advice: string): string => `${advisorRules.label}\n\n${advice}`;
