import { runInNewContext } from 'node:vm';
import type { RiskFinder } from '@advisor-kit/core/lead';
import { customRisk, findRisks } from '@advisor-kit/core/risks';
import type { Settings } from '@advisor-kit/core/settings';

const patternMs = 1000;
const squeezed = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');

function asExpression(pattern: string): RegExp | undefined {
  const source = /^\/(.+)\/[gims]*$/.exec(pattern)?.[1] ?? pattern.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(source, 'im');
  } catch {
    return undefined;
  }
}

/** A project's pattern may be slow, so it gets a deadline. One that overruns counts as a match. */
function matchOf(pattern: string, text: string): string | undefined {
  const line = squeezed(text);
  if (line.includes(squeezed(pattern))) return pattern;
  const expression = asExpression(pattern);
  const code = '(expression.exec(text) ?? expression.exec(line))?.[0]';
  try {
    return expression && runInNewContext(code, { expression, text, line }, { timeout: patternMs });
  } catch {
    return pattern;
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
