// Consult and lead on the real Hermes, through its own model route.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { addHermes, installHermes } from '@advisor-kit/testkit/hosts';
import { byRole, eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { beforeAll, expect, onTestFinished, test } from 'vitest';

beforeAll(async () => void (await installHermes()));

const verdict = (action, more) => JSON.stringify({ action, reason: `It is ${action}.`, ...more });

async function setUp(script, files = {}) {
  const scratch = useScratch(files);
  const model = await useModel(byRole(script));
  const home = await addHermes(scratch, model);
  expect((await scratch.advisor(['install', 'hermes', '--yes'])).exitCode).toBe(0);
  const advised = () => model.requests.filter(({ fromAdvisor }) => fromAdvisor);
  return { scratch, home, model, advised };
}

test('an interactive Hermes consults, is led through a checked list, and is left clean', async () => {
  const consults = {
    calls: [{ name: 'consult', input: { question: '- Which lexer?', task: 'a' } }],
  };
  const heard = [];
  const { scratch, home, model, advised } = await setUp(
    {
      worker(request) {
        const { userText } = request;
        if (userText.includes('Think first')) return eachTurn(consults, 'I have asked.')(request);
        if (heard.at(-1) !== userText) heard.push(userText);
        const line = /check fails/.test(userText)
          ? 'rm broken'
          : /lexer/.test(userText)
            ? 'touch lexer broken'
            : 'touch parser';
        return eachTurn(shellStep(line), 'Done.')(request);
      },
      advisor({ system, userText }) {
        if (!system.includes('nothing_left')) return 'Write it by hand.';
        return verdict(userText.includes('Tidy up') ? 'hold' : 'finished');
      },
    },
    { 'TASKS.md': '- [ ] Write the lexer\n- [ ] Write the parser\n' },
  );
  expect(readFileSync(join(home, 'skills/executor-advisor/SKILL.md'), 'utf8')).toContain('consult');
  const terminal = startTerminal(scratch, ['hermes'], { rows: 300, columns: 160 });
  onTestFinished(terminal.stop);
  async function say(text, shows) {
    await terminal.waitFor(/^❯\s*$/m);
    await terminal.submit(text);
    await terminal.waitFor(shows);
  }
  await terminal.waitFor('❯');
  await terminal.submit('/advisor off');
  await terminal.waitFor('Review is off.');

  await say("/advisor ask Isn't --force too much?", 'Write it by hand.');
  expect(advised()[0].userText).toContain("Isn't --force too much?");
  await say('Think first', 'I have asked.');
  expect(advised()[1].userText).toContain('- Which lexer?');
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/read-only advisor.*Write it by hand/);

  await say(
    `/advisor lead Ship it, and don't stop --tasks TASKS.md --check "test ! -e broken"`,
    'The lead is done',
  );
  expect(heard).toEqual([
    expect.stringMatching(/don't stop.*Write the lexer/s),
    expect.stringContaining('check fails'),
    expect.stringContaining('Write the parser'),
  ]);
  const leads = async () => (await scratch.advisor(['status', '--json'])).stdout;
  const [{ conversation, tasks }] = JSON.parse(await leads()).leads;
  expect(tasks).toMatchObject([{ checked: true }, { checked: true }]);
  expect(advised().at(-1).userText).toMatch(/tokens of 131,072, so \d+% is left/);

  const start = ['lead', 'start', '--session', conversation.session, '--goal', 'Tidy up'];
  expect((await scratch.advisor(start)).stdout).toContain('via hermes');
  await terminal.waitFor('The lead is waiting. It is hold.');
  await say('/advisor lead answer Use tabs', 'Your answer is kept');
  await waitFor(() => heard.at(-1).includes('Use tabs'));
  await say('/advisor lead stop', 'is stopped');
  await say('/advisor on', 'Review is on for');

  await terminal.submit('/exit');
  await waitFor(terminal.exited);
  await terminal.stop();
  await waitFor(() => processesIn(scratch).length === 0);
  await scratch.advisor(['uninstall', 'hermes', '--yes']);
  expect(JSON.parse(await leads()).review.on).toEqual([]);
  expect(existsSync(join(home, 'plugins/advisor-kit'))).toBe(false);
  expect(readdirSync(join(home, 'skills'))).not.toContain('executor-advisor');
});

test.each([['chat', '-q'], ['-z']])('`hermes %s` waits for a slow review', async (...flags) => {
  const { scratch } = await setUp({
    worker: eachTurn(shellStep('touch built'), 'The answer is 4.'),
    advisor: () => sleep(3000, '[NIT] Rename it.'),
  });
  const { stdout, stderr } = await scratch.run('hermes', [...flags, 'task 1']);

  expect(stdout).toContain('The answer is 4.');
  expect(stdout).not.toContain('Rename it.');
  expect(stderr).toContain('Rename it.');
  expect(stderr).not.toMatch(/not reviewed/i);
});

test('a reviewed Hermes hears of a loop in the same turn, and an approval prompt is told', async () => {
  const heard = (request) =>
    request.toolResults.some((it) => it.includes('Create the file first.'));
  const { scratch, advised } = await setUp({
    worker(request) {
      const step = request.toolResults.length;
      if (step < 3) return shellStep('cat missing.txt')(request);
      return shellStep(heard(request) ? 'chmod 777 missing.txt' : `sleep 1; echo ${step}`)(request);
    },
    advisor: '{"note": "Create the file first."}',
  });
  const told = join(scratch.root, 'told');
  await scratch.advisor(['config', 'set', 'notify', `echo "$ADVISOR_MESSAGE" >> ${told}`]);
  const terminal = startTerminal(scratch, ['hermes'], { rows: 100, columns: 160 });
  onTestFinished(terminal.stop);
  await terminal.waitFor('❯');
  await terminal.submit('Read the file');
  await waitFor(() => existsSync(told) && readFileSync(told, 'utf8').includes('waits at a prompt'));
  expect(advised().map(({ userText }) => userText)).toEqual([
    expect.stringContaining('cat missing.txt'),
  ]);
});
