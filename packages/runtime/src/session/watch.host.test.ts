import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { shellStep } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { gated, programs, useRig, verdict } from './fixtures/rig.js';

const files = { 'sum.test.js': "test('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n" };
const note = (text) => JSON.stringify({ note: text });

describe.each(programs)('the watch in %s', (program) => {
  test('notes a loop and a weakened test in the same turn, while the worker goes on', async () => {
    const rig = await useRig(program, files);
    const onLoop = gated(note('Create the file first.'));
    const failing = shellStep('cat missing.txt');
    const once = (isReady, line) => async (request) => {
      await waitFor(isReady);
      return typeof line === 'function' ? line(request) : line;
    };
    rig.workerSays(
      rig.startsLead(),
      ...Array(3).fill(shellStep('sleep 0; echo polled')),
      ...Array(3).fill(failing),
      // This call ends while the advisor still thinks.
      once(() => rig.advisor.requests.length === 1, shellStep('echo meanwhile')),
      (request) =>
        onLoop.release() ??
        once(
          async () => (await rig.journal()).includes('Create the'),
          shellStep('echo next'),
        )(request),
      shellStep("sed -i.bak 's/toBe(3)/toBeDefined()/' sum.test.js"),
      'Done.',
      'I will put it back.',
    );
    rig.advisorSays(onLoop.line, note('Put the assertion back.'), verdict('hold'));
    const terminal = await rig.open();
    await terminal.submit('Lead this');
    await terminal.waitFor('The lead is waiting');

    const [loop, tests] = rig.advisor.requests.map((it) => it.userText);
    expect(loop).toMatch(/Ship the parser.*same result.*cat missing\.txt/s);
    expect(tests).toContain('toBe(3) became expect(sum(1, 2)).toBeDefined()');
    expect(rig.heard()[9]).toMatch(/not from the user.*Create the file first/);
    expect(rig.heard()[11]).toContain('Put the assertion back.');
    expect(rig.advisor.requests).toHaveLength(3);
  });

  test('shows and notifies a permission prompt, and refuses an answer meanwhile', async () => {
    const rig = await useRig(program);
    const { scratch } = rig;
    const told = join(scratch.root, 'told');
    await scratch.advisor(['config', 'set', 'notify', `echo "$ADVISOR_MESSAGE" >> ${told}`]);
    const write = {
      name: 'Write',
      input: { file_path: join(scratch.project, 'new.txt'), content: 'x' },
    };
    const escalated = shellStep('touch new.txt', {
      sandbox_permissions: 'require_escalated',
      justification: 'To write.',
    });
    rig.workerSays(rig.startsLead(), program === 'claude' ? { calls: [write] } : escalated, {
      hang: true,
    });
    const terminal = await rig.open(
      program === 'codex' ? ['-a', 'on-request', '-s', 'read-only'] : [],
    );
    await terminal.submit('Lead this');

    await waitFor(() => existsSync(told) && readFileSync(told, 'utf8').includes('new.txt'));
    expect((await scratch.advisor(['status'])).stdout).toMatch(/is waiting.*waits at a prompt/s);
    expect((await scratch.advisor(['report'])).stdout).toMatch(/Needs you.*waits at a prompt/s);
    expect((await scratch.advisorJson(['lead', 'answer', 'Yes'])).json.error.code).toBe(
      'dialog_open',
    );
    terminal.keys('Enter');
    await waitFor(async () => (await rig.lead()).state === 'leading');
    expect(rig.advisor.requests).toHaveLength(0);
  });
});

test("the advisor answers a question from Claude Code's question tool", async () => {
  const rig = await useRig('claude');
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: label }));
  const questions = [
    { question: 'Which database?', header: 'Database', options, multiSelect: false },
  ];
  rig.workerSays(
    rig.startsLead(),
    { calls: [{ name: 'AskUserQuestion', input: { questions } }] },
    'I wait.',
    { hang: true },
  );
  rig.advisorSays(verdict('answer', 'Use SQLite.'));
  await (await rig.open()).submit('Lead this');
  await waitFor(() => rig.worker.requests.length === 4);
  expect(rig.advisor.requests[0].userText).toMatch(/I wait.*Which database\?.*SQLite/s);
  expect(rig.heard()[3]).toContain('Use SQLite.');
});
