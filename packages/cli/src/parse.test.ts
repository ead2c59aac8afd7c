import { createKit } from '@advisor-kit/runtime';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { examples, parseCommandLine } from './parse.js';

test('the help begins with the three jobs, and ends with examples', async () => {
  const { help } = await parseCommandLine(['--help'], createKit());
  expect(help).toMatch(/Jobs:\n {2}run .*\n {2}review .*\n {2}consult .*\n\nSee and stop:/);
  expect(help).toContain('Examples:\n  advisor plan draft');
  expect(help).not.toContain('\nCommands:');
});

test.each(Object.values(examples).flat())('the example `%s` is a valid command', async (line) => {
  const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const { operation, input } = await parseCommandLine(words.slice(1), createKit());
  expect(operation.input.safeParse(input).error).toBeUndefined();
});

test('a shell gets its script, and then commands and flags', async () => {
  const { advisor } = useScratch();
  expect((await advisor(['complete', 'bash'])).stdout).toContain('advisor complete --');
  expect((await advisor(['complete', '--', 're'])).stdout).toMatch(/^review\t.*\nreport\t/);
  expect((await advisor(['complete', '--', 'run', '--che'])).stdout).toMatch(/^--check\t/);
});
