import { agentMarks } from '../agents/index.js';
import data from '../generated/advisor.json' with { type: 'json' };
import type { AdvisorRules } from './schema.js';

export const advisorRules = { ...(data satisfies AdvisorRules), agentMarks };

export { agentMarkIn } from '../agents/index.js';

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
