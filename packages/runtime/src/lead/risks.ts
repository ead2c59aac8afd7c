import { runInNewContext } from 'node:vm';
import { errorCodeOf } from '@advisor-kit/core';
import type { RiskFinder } from '@advisor-kit/core/lead';
import { customRisk, findRisks } from '@advisor-kit/core/risks';
import type { Settings } from '@advisor-kit/core/settings';

const patternMs = 1000;
const squeezed = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');

/** A project's pattern may be slow, so it gets a deadline. One that overruns counts as a match. */
function matchOf(pattern: string, text: string): string | undefined {
  if (squeezed(text).includes(squeezed(pattern))) return pattern;
  const source = /^\/(.+)\/[a-z]*$/.exec(pattern)?.[1] ?? pattern.replace(/^\(\?i\)/, '');
  try {
    const code = 'new RegExp(source, "im").exec(text)?.[0]';
    return runInNewContext(code, { source, text }, { timeout: patternMs });
  } catch (error) {
    // Anything else means that it is no regular expression, so it was a phrase.
    return errorCodeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? pattern : undefined;
  }
}

/** The built-in patterns, then those of the user and the project. */
export const riskFinder =
  ({ riskyPatterns }: Pick<Settings, 'riskyPatterns'>): RiskFinder =>
  (text) => [
    ...findRisks(text),
    ...riskyPatterns.flatMap((pattern) => {
      const quote = matchOf(pattern, text);
      return quote ? [{ id: customRisk, quote }] : [];
    }),
  ];
