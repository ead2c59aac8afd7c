import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { readYaml, runStep } from './runner.js';

const workflow = readYaml('.github/examples/issues.yml');
const steps = Object.values(workflow.jobs).flatMap((job) => job.steps);
const issue = (number, title, author_association = 'MEMBER') => ({
  ...{ number, title, author_association, body: '', state: 'open', user: { login: 'someone' } },
  html_url: `https://github.com/o/r/issues/${number}`,
});

async function setUp(items, env = {}) {
  const scratch = useScratch();
  const remote = join(scratch.root, 'remote.git');
  scratch.git('clone', '--quiet', '--bare', '.', remote);
  scratch.git('remote', 'add', 'origin', remote);
  scratch.git('fetch', '--quiet');
  const model = await useModel(({ allText }) =>
    JSON.stringify(
      allText.includes('Which currency')
        ? { action: 'park', text: 'Which currency?', reason: 'It is not said.' }
        : { action: 'finished', reason: 'It greets.', notes: [] },
    ),
  );
  scratch.configure(`model: scripted\nbaseUrl: ${model.baseUrl}`);
  addShellWorker(
    scratch,
    `if says 'issues/2'; then echo half > prices.txt; echo 'Which currency?'
     else echo hello > greeting.txt; echo Done.; fi`,
  );
  writeFiles(scratch.home, { 'found.json': JSON.stringify({ items }) });
  writeFiles(scratch.bin, {
    gh: `#!/bin/sh
      [ "$1" = api ] && exec cat ~/found.json
      printf '%s\\n' "$@" > ~/arguments; cat > ~/description`,
  });
  chmodSync(join(scratch.bin, 'gh'), 0o755);
  const context = { 'github.token': 'token', 'secrets.ANTHROPIC_API_KEY': '' };
  const step = (id, more) =>
    runStep(
      scratch,
      steps.find((it) => it.id === id),
      context,
      {
        ...{ ...workflow.env, SETUP: 'true', CHECK: 'test -f README.md', ...env },
        ...{ GITHUB_REPOSITORY: 'o/r', GITHUB_REF_NAME: 'main' },
        ...{ GITHUB_RUN_ID: '7', GITHUB_RUN_ATTEMPT: '1', ...more },
      },
    );
  return { scratch, model, remote, step };
}

test("the team's issues become a draft pull request, and parked work is saved", async () => {
  const { scratch, model, remote, step } = await setUp([
    issue(1, 'Greet $(touch $HOME/ran)'),
    issue(2, 'Show prices'),
    issue(3, 'From a stranger', 'NONE'),
  ]);
  expect((await step('list')).outputs).toEqual({ count: '2' });
  const run = await step('run');
  expect(run.exitCode, run.stdout).toBe(3);
  expect(run.stdout).toMatch(/^::stop-commands::(.+)\n[\s\S]*\n::\1::$/);
  const saved = await step('save');
  expect(saved).toMatchObject({ exitCode: 0, outputs: { 'has-commits': 'true' } });
  expect(saved.summary).toContain('Which currency?');
  const bundle = join(saved.temp, 'advisor/work.bundle');
  expect(scratch.git('bundle', 'list-heads', bundle)).toMatch(/refs\/advisor\/.*task-2/);

  const secondJob = join(scratch.root, 'second job');
  scratch.git('clone', '--quiet', remote, secondJob);
  const opened = await step('open', { GITHUB_WORKSPACE: secondJob });
  expect(opened.exitCode, opened.stderr).toBe(0);
  expect(scratch.git('-C', remote, 'show', 'advisor/issues-7-1:greeting.txt')).toBe('hello');
  const sent = (name) => readFileSync(join(scratch.home, name), 'utf8');
  expect(sent('arguments')).toMatch(/^--title=.*\$\(touch \$HOME\/ran\).*\n--draft=true$/m);
  expect(sent('description').match(/^Closes .*/gm)).toEqual([
    'Closes https://github.com/o/r/issues/1',
  ]);
  expect(existsSync(join(scratch.home, 'ran'))).toBe(false);
  expect(model.requests.some(({ raw }) => raw.includes('From a stranger'))).toBe(false);
});

test('a run that refuses to start fails its step, and proposes nothing', async () => {
  const { step } = await setUp([issue(1, 'Greet')], { CHECK: 'false' });
  await step('list');
  expect((await step('run')).exitCode).not.toBe(0);
  const { exitCode, outputs } = await step('save');
  expect({ exitCode, outputs }).toEqual({ exitCode: 0, outputs: {} });
});
