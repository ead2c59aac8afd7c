import { environmentSpans, patternSpans, type Span, withoutSpans } from '@advisor-kit/core/secrets';
import type { Kit } from './kit.js';

/**
 * The one step that all text passes before it is sent or stored. Call it before cutting text. With
 * `keepLines`, a secret of several lines leaves a marker on each, so that line numbers stay true.
 */
export async function redact(
  kit: Pick<Kit, 'env'>,
  text: string,
  { keepLines = false } = {},
): Promise<string> {
  const { secretlintSpans } = await import('./secretlint.js');
  const spans = [
    ...patternSpans(text),
    ...environmentSpans(text, kit.env),
    ...(await secretlintSpans(text)),
  ];
  const byLine = ([start, end]: Span) =>
    [...text.slice(start, end).matchAll(/[^\r\n]+/g)].map(
      ({ 0: line, index }): Span => [start + index, start + index + line.length],
    );
  return withoutSpans(text, keepLines ? spans.flatMap(byLine) : spans);
}
