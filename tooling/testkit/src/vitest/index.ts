import { onTestFinished } from 'vitest';
import { createScratch, type Scratch } from '../scratch.js';

/** A scratch home and project that are removed when the current test ends. */
export function useScratch(...args: Parameters<typeof createScratch>): Scratch {
  const scratch = createScratch(...args);
  onTestFinished(scratch.remove);
  return scratch;
}
