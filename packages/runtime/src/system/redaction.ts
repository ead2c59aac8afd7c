import { environmentSpans, patternSpans, withoutSpans } from '@advisor-kit/core/secrets';
import type { Kit } from './kit.js';

/** The one step that all text passes before it is sent or stored. Call it before cutting text. */
export async function redact(kit: Pick<Kit, 'env'>, text: string): Promise<string> {
  const { secretlintSpans } = await import('./secretlint.js');
  return withoutSpans(text, [
    ...patternSpans(text),
    ...environmentSpans(text, kit.env),
    ...(await secretlintSpans(text)),
  ]);
}
