import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test('tells the last day when no lead has run', async () => {
  const scratch = useScratch();
  const model = await useModel(() => 'Split on the colon.');
  scratch.configure(`via: api\nmodel: sage\nbaseUrl: ${model.baseUrl}\n`);
  await scratch.advisor(['consult', 'How do I parse it?']);
  await scratch.advisor(['plan', 'start', '--plan', 'p', '--text', '[{id: a, title: Rename}]']);
  for (const _ of [1, 2])
    await scratch.advisor(['plan', 'report', 'a', 'BLOCKED: which?', '--plan', 'p']);
  scratch.git('commit', '--allow-empty', '-m', 'Log in with PASSWORD=hunter2hunter2');

  const { stdout } = await scratch.advisor(['report']);
  expect(stdout).toMatch(/Needs you\n.*Blocked again: which\?[\s\S]*advisor plan answer a/);
  expect(stdout).toMatch(/consult advice +How do I parse it\?/);
  expect(stdout).toMatch(/consult +sage: 1 call, .* cost unknown/);
  expect(stdout).toContain('Log in with');
  expect(stdout).not.toContain('hunter2');
});

test('saves in the format that the name implies, and replaces only a report', async () => {
  const scratch = useScratch();
  const read = (name) => readFileSync(join(scratch.project, name), 'utf8');
  for (const [name, content] of [
    ['r.html', '<h2>Needs you'],
    ['r.md', '## Needs you'],
    ['r.txt', '\nNeeds you'],
  ]) {
    for (const _ of [1, 2])
      expect((await scratch.advisor(['report', '--out', name])).stdout).toMatch(/^Saved/);
    expect(read(name)).toContain(content);
  }
  expect((await scratch.advisorJson(['report', '--out', 'README.md'])).json.error.code).toBe(
    'file_exists',
  );
  expect(read('README.md')).toBe('hello\n');
});

test('works outside a repository, with nothing on record', async () => {
  const scratch = useScratch();
  const { json } = await scratch.advisorJson(['report', '--since', '2 days'], {
    cwd: scratch.home,
  });
  expect(json).toMatchObject({ project: null, lead: null, needsYou: [], commits: null });
  expect(Date.parse(json.to) - Date.parse(json.from)).toBe(2 * 86_400_000);
});

test.each([
  [['--since', 'lately'], 'bad_input'],
  [['--since', '2999-01-01'], 'bad_input'],
  [['--since', '1h', '--run', 'a'], 'bad_input'],
  [['--run', 'lead-000000'], 'unknown_run'],
  [['--out', 'nowhere/r.html'], 'no_folder'],
  [['--out', '.'], 'not_a_file'],
])('refuses %j', async (flags, code) => {
  const { json, exitCode } = await useScratch().advisorJson(['report', ...flags]);
  expect([json.error.code, exitCode]).toEqual([code, 2]);
});
