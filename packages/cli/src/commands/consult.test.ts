import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { eachTurn } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

async function setUp(config = '', script = () => 'Use an index.') {
  const scratch = useScratch({ 'a.ts': 'one\n' });
  const model = await useModel(script);
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}\n${config}`);
  return { scratch, model };
}

const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

test('prints labelled advice as plain text, then the model, time, tokens and cost', async () => {
  const { scratch } = await setUp('', () => 'Use \x1b[2Jan index.');
  const { stdout, stderr } = await scratch.advisor(['consult', 'Why so slow?']);
  expect(stdout).toMatch(
    /^\[advisor\].*\n\nUse an index\.\n\nsmall · [\d. mins]+ · [\d,]+ tokens · cost unknown$/,
  );
  expect(stderr).toBe('');
});

test("a price from the user's config gives a cost", async () => {
  const step = { text: 'Yes.', usage: { input: 2000, cached: 0, output: 1000 } };
  const { scratch } = await setUp('prices:\n  small: {input: 1, output: 3}', () => step);
  const { json } = await scratch.advisorJson(['consult', 'Ready?']);
  expect(json).toMatchObject({ advice: 'Yes.', usage: { inputTokens: 2000, costUsd: 0.005 } });
});

test('secrets in the question, a file and the diff reach neither model nor disk', async () => {
  const { scratch, model } = await setUp();
  scratch.write({
    'a.ts': 'const password = "Canary-in-diff";\n',
    'notes.md': 'Authorization: Bearer CanaryInFile0123456789\n',
    '.env': 'ANYTHING=CanaryInEnv\n',
  });
  const { json } = await scratch.advisorJson([
    ...['consult', 'Is sk-CanaryInQuestion0123456789 safe?', '--task', 't'],
    ...['--evidence', 'DB_PASSWORD=CanaryInField', '--file', 'notes.md', '--diff'],
  ]);
  expect(json.omitted).toEqual([{ path: '.env', reason: 'denied path' }]);
  expect(model.requests[0].userText.match(/\[redacted\]/g)).toHaveLength(5);
  expect(model.requests[0].raw + everythingIn(scratch.advisorHome)).not.toContain('Canary');
  expect((await scratch.advisor(['log'])).stdout).toContain('Is [redacted] safe?');
});

test('twenty processes at once neither overspend nor damage the store', async () => {
  const { scratch, model } = await setUp('budget.day.calls: 7');
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) =>
      scratch.advisorJson(['consult', `Question ${n}?`, '--task', `task ${n % 10}`]),
    ),
  );
  expect(model.requests).toHaveLength(7);
  expect(results.map(({ json }) => json.error?.code ?? 'advice').sort()).toEqual([
    ...Array(7).fill('advice'),
    ...Array(13).fill('budget_day'),
  ]);
  const log = await scratch.advisorJson(['log', '--limit', '100']);
  expect(log.json.entries).toHaveLength(7 * 2 + 13);
  expect([...results, log].map(({ stderr }) => stderr).join('')).toBe('');
});

test("an endpoint cannot come from an agent's shell", async () => {
  const { scratch, model } = await setUp();
  const args = ['consult', 'Why?', '--base-url', model.baseUrl];
  const { json, exitCode } = await scratch.advisorJson(args, { env: { CLAUDECODE: '1' } });
  expect([exitCode, json.error.code, model.requests.length]).toEqual([3, 'user_only', 0]);
});

test('piped input is attached and redacted, or is the question itself', async () => {
  const { scratch, model } = await setUp();
  const line = `echo 'ERROR password=Canary1' | advisor consult 'Why?'`;
  expect((await scratch.run('sh', ['-c', line])).exitCode).toBe(0);
  await scratch.advisor(['consult', 'Why?', '--file', '-'], { input: 'A log' });
  await scratch.advisor(['consult', '-'], { input: 'Which way?' });
  const empty = await scratch.advisorJson(['consult', 'Why?', '--file', '-'], { input: '\n' });

  expect([empty.exitCode, empty.json.error.code]).toEqual([2, 'no_input']);
  expect(model.requests.map(({ userText }) => userText)).toEqual(
    [
      /Why\?\n\nPiped input:\n```\nERROR password=\[redacted\]/,
      /Piped input:.*A log/s,
      /needed: Which way\?$/,
    ].map((it) => expect.stringMatching(it)),
  );
});

test('--continue follows up on a question about a commit, whose files the advisor reads', async () => {
  const read = { calls: [{ name: 'read', input: { path: 'a.ts' } }] };
  const { scratch, model } = await setUp('', eachTurn(read, 'Use an index.'));
  const early = await scratch.advisorJson(['consult', 'And?', '--continue']);
  expect([early.exitCode, early.json.error.code]).toEqual([2, 'nothing_to_continue']);
  scratch.git('branch', 'start');
  for (const text of ['two', 'three']) {
    scratch.write({ 'a.ts': `${text}\n` });
    scratch.git('commit', '-qam', text);
  }

  await scratch.advisor(['consult', 'Safe?', '--commit', 'HEAD~']);
  await scratch.advisor(['consult', 'Which index?', '--continue']);
  expect(model.requests.at(-1).userText).toMatch(
    /Safe\?.*-one\n\+two.*Use an index.*Which index\?$/s,
  );
  expect(model.requests.at(-1).toolResults).toEqual(['1: two']);

  await scratch.advisor(['consult', 'Ready?', '--base', 'start']);
  expect(model.requests.at(-1).userText).toMatch(/^(?!.*Safe).*2 commits.*-one\n\+three/s);
  expect(model.requests.at(-1).toolResults).toEqual(['1: three']);
});

test('says so when --diff has nothing to attach', async () => {
  const { scratch } = await setUp();
  const ask = () => scratch.advisor(['consult', 'Safe to merge?', '--diff']);
  expect((await ask()).stderr).toContain('no uncommitted changes');
  scratch.write({ 'a.ts': 'two\n' });
  expect((await ask()).stderr).toBe('');
});

test('only the user can lift a usage limit', async () => {
  const resetsAt = new Date(Date.now() + 3_600_000);
  const { scratch, model } = await setUp('', () => ({ usageLimit: { resetsAt } }));
  const ask = () => scratch.advisorJson(['consult', 'Why?']);
  await ask();
  const refused = await scratch.advisorJson(['quota', 'clear'], { env: { CLAUDECODE: '1' } });
  await ask();
  expect([refused.exitCode, refused.json.error.code]).toEqual([3, 'user_only']);
  expect(model.requests).toHaveLength(1);

  expect((await scratch.advisorJson(['quota', 'clear'])).json).toEqual({ cleared: 1 });
  await ask();
  expect(model.requests).toHaveLength(2);
});

test("an agent cannot move the code off the user's backend", async () => {
  const { scratch } = await setUp();
  const asAgent = (...args) => scratch.advisorJson(args, { env: { CLAUDECODE: '1' } });
  expect((await asAgent('consult', 'Why?', '--via', 'codex')).json.error.code).toBe('user_only');
  expect((await asAgent('config', 'set', 'via', 'codex')).json.error.code).toBe('user_only');
  expect((await asAgent('consult', 'Why?', '--via', 'api', '--model', 'big')).exitCode).toBe(0);
});

test("a worker in Hermes is paired by Hermes's own model", async () => {
  const scratch = useScratch();
  writeFiles(scratch.home, { '.hermes/config.yaml': 'model:\n  default: openai/gpt-6-sol\n' });
  const { json } = await scratch.advisorJson(['pairing'], { env: { HERMES_SESSION_ID: '1' } });
  expect(json).toMatchObject({ via: 'claude', sameFamily: false });
});
