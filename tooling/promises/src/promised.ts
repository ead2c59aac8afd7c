import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

/**
 * Compares what the product offers with the lines in `promised/NAME.txt`. Recording only ever adds
 * lines, so a broken promise cannot be recorded away.
 */
export function expectPromisesKept(name: string, offered: readonly string[]): void {
  const file = new URL(`../promised/${name}.txt`, import.meta.url);
  const promised = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const added = [...new Set(offered)].filter((line) => !promised.includes(line));

  expect(
    promised.filter((line) => !offered.includes(line)),
    'These were promised, and are gone',
  ).toEqual([]);
  if (process.env.RECORD_PROMISES) {
    writeFileSync(file, `${[...promised, ...added].sort().join('\n')}\n`);
  } else {
    expect(added, 'These are new. Promise them with RECORD_PROMISES=1').toEqual([]);
  }
}
