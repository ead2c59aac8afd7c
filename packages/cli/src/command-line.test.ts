import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test.each([
  [['consult'], /question/],
  [['consult', ' '], /QUESTION/],
  [['consult', 'x'.repeat(100_001)], /100000/],
  [['consult', 'q', '--moment', 'now'], /--moment.*plan/],
  [['consult', 'q', '--model=--yolo'], /--model/],
  [['consult', 'q', '--fiel', 'a'], /Did you mean --file/],
  [['consult', 'two', 'words'], /too many arguments/],
  [['conslut'], /Did you mean consult/],
  [['constructor'], /unknown command/],
  [['config'], /missing/],
  [['config', 'set', 'budget.day.calls', 'many'], /budget.day.calls/],
  [['log', '--limit', 'all'], /--limit/],
  [['skills', 'build'], /--out is required/],
])('bad input %#: exit 2, with the cause and a remedy', async (args, cause) => {
  const { json, exitCode } = await useScratch().advisorJson(args);
  expect(exitCode).toBe(2);
  expect(json).toEqual({
    error: {
      code: expect.any(String),
      message: expect.stringMatching(cause),
      remedy: expect.stringMatching(/\w/),
    },
  });
});

test('help and errors go to their own streams', async () => {
  const { advisor } = useScratch();
  expect(await advisor([])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/consult/),
  });
  expect((await advisor(['consult', '--help'])).stdout).toMatch(
    /\(choices:\s+claude,\s+codex,\s+api,/,
  );
  expect(await advisor(['config', 'get', 'modle'])).toMatchObject({
    stdout: '',
    stderr: 'advisor: There is no setting "modle".\nDid you mean "model"?',
  });
});

test('a setting changes the pairing and the skills', async () => {
  const { advisor, advisorJson, project } = useScratch();
  const pairing = ['pairing', '--worker-model', 'gpt-6-astra'];
  expect((await advisorJson(pairing)).json).toMatchObject({ via: 'claude', effort: 'high' });
  await advisor(['config', 'set', 'model', 'gpt-6-sol']);
  expect((await advisorJson(pairing)).json).toMatchObject({ via: 'codex', model: 'gpt-6-sol' });
  await advisor(['skills', 'build', '--out', 'my skills']);
  const skill = readFileSync(join(project, 'my skills/executor-advisor/SKILL.md'), 'utf8');
  expect(skill).toContain('gpt-6-sol');
});
