import { statSync } from 'node:fs';
import { expect, test } from 'vitest';

// Node reads all of it at every start, and one import of a topic's index can triple it.
test('the bundle of a plain `status` stays small', () => {
  expect(statSync(new URL('../dist/quick-status.cjs', import.meta.url)).size).toBeLessThan(200_000);
});
