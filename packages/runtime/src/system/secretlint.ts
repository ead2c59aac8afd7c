import type { Span } from '@advisor-kit/core/secrets';
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

// Left in, `filter-comments` would let a comment in the text switch redaction off.
const config = {
  rules: rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => ({ id: rule.meta.id, rule })),
};

// Its profiler keeps every mark and searches them all at each new one, so that a process which
// redacts all night would grow and slow down without end.
secretLintProfiler.mark = () => {};

const shortestSecret = 12;

export async function secretlintSpans(content: string): Promise<Span[]> {
  if (content.length < shortestSecret) return [];
  const { messages } = await lintSource({
    source: { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' },
    options: { config, noPhysicFilePath: true },
  });
  return messages.map(({ range }) => range);
}
