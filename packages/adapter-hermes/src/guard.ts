import { guardRow } from '@advisor-kit/runtime/agents/hooks';
import { host } from './paths.js';

/** Hermes has no hooks of this kind, so the plugin starts this one before each command. */
export const guard = guardRow(host, undefined, async () =>
  (await import('@advisor-kit/runtime/session/tool-hooks')).onCommand({ host }),
);
