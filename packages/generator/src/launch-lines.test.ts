import { defaultSettings } from '@advisor-kit/core/settings';
import { expect, test } from 'vitest';
import { launchLines } from './skills.js';

test("a manual's launch line denies what a denied folder holds, as the kit's own call does", () => {
  const lines = launchLines({ ...defaultSettings, denyPaths: ['private'] }, 'headless');
  expect(lines.map(({ command }) => command.includes('**/private/**'))).toEqual([true, true]);
});
