import { guardRow } from '@advisor-kit/runtime/adapter';
import { host } from './places.js';

/** Hermes has no hooks of this kind, so the plugin starts this one before each command. */
export const guard = guardRow(host, undefined, async () =>
  (await import('@advisor-kit/runtime/hooks')).onCommand({ host }),
);
