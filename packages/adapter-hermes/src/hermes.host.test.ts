// The real Hermes, with a scripted worker and a scripted advisor.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { addHermes, hermesPlugin, installHermes } from '@advisor-kit/testkit/hosts';
import { byRole, confirming, eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { beforeAll, expect, onTestFinished, test } from 'vitest';

beforeAll(async () => void (await installHermes()));

const clean = '{"notes": []}';
const citing = ({ userText }) =>
  JSON.stringify({
    notes: [{ severity: 'concern', text: '', repeats: userText.match(/n-\w{6}/g).at(-1) }],
  });

async function setUp() {
  const scratch = useScratch({ 'WATCHDOG.md': 'Watch the cents.' });
  const script = [];
  const advice = [];
  const work = eachTurn(
    shellStep('echo built'),
    ({ userText }) => `Finished ${userText.slice(0, 6)}.`,
  );
  const model = await useModel(
    byRole({
      worker(request) {
        if (!request.userText.includes(advisorRules.label)) return work(request);
        advice.push(request.userText);
        return `Noted ${advice.length}.`;
      },
      advisor(request) {
        const line = script.shift() ?? clean;
        return typeof line === 'function' ? line(request) : line;
      },
    }),
  );
  const home = await addHermes(scratch, model);
  const reviews = () => model.requests.filter(({ fromAdvisor }) => fromAdvisor);
  return { scratch, home, script, advice, reviews };
}

test('notes arrive, wait and fail in the open, in an interactive Hermes', async () => {
  const { scratch, script, advice, reviews } = await setUp();
  expect((await scratch.advisor(['install', 'hermes', '--yes'])).exitCode).toBe(0);
  const terminal = startTerminal(scratch, ['hermes'], { rows: 200, columns: 160 });
  onTestFinished(terminal.stop);
  await terminal.waitFor('❯');
  async function say(text, shows, ...answers) {
    script.push(...answers);
    await terminal.submit(text);
    await terminal.waitFor(shows);
    await terminal.waitFor(/^❯\s*$/m);
  }

  await say('task 1', 'Finished task 1', async () => {
    await terminal.waitFor('half a thought');
    return '[NIT] Rename tmp.';
  });
  terminal.type('half a thought');
  await terminal.waitFor(/Noted 1\.[\s\S]*^❯ half a thought/m);
  terminal.keys('C-u');
  await terminal.waitFor(/^❯\s*$/m);
  expect(advice).toEqual([expect.stringContaining('Rename tmp.')]);
  expect(reviews()[0].userText).toMatch(/task 1[\s\S]*echo built[\s\S]*Finished task 1/);
  expect(reviews()[0].system).toContain('Watch the cents.');

  await say('task 2', /Unconfirmed until[\s\S]*It leaks/, '[CONCERN] It leaks.');
  await say('task 3', 'Not reviewed', { error: { status: 400, message: 'no such model' } });
  await say('/advisor status', /Last review.*not reviewed[\s\S]*It leaks/);
  expect(advice).toHaveLength(1);
  await say('task 4', 'Noted 2.', citing);
  expect(advice[1]).toContain('It leaks.');

  await say('task 5', 'It is slow.', '[CONCERN] It is slow.');
  await say('task 6', 'Noted 3.', '[BLOCKER] It drops rows.', confirming(clean));
  expect(advice[2]).toMatch(/\[BLOCKER\].*It drops rows/);
  await say('/advisor', 'No open notes.');
  expect(advice.join()).not.toContain('It is slow.');

  await say('/advisor test concern Can you hear me', 'Noted 4.');
  await say('/advisor providers', 'openrouter');
  await say('/advisor model MiniMax-M3', 'will refuse');
  await say('task 7', /does not trust[\s\S]*allow_model_override: true/);

  await terminal.submit('/exit');
  await waitFor(terminal.exited);
  await terminal.stop();
  await waitFor(() => processesIn(scratch).length === 0);
});

test("Hermes's own installer takes the subfolder, and its scanner calls it safe", async () => {
  const { scratch, home, script } = await setUp();
  const folder = 'packages/adapter-hermes/plugin';
  cpSync(hermesPlugin, join(scratch.project, folder), { recursive: true });
  scratch.git('add', '--all');
  scratch.git('commit', '--quiet', '--message=Add the plugin');
  const install = ['plugins', 'install', `file://${scratch.project}#${folder}`, '--enable'];
  const python = join(await installHermes(), 'python');
  const inHermes = async (code) => (await scratch.run(python, ['-c', code])).stdout;
  const command = (text) =>
    inHermes(`from hermes_cli.plugins import get_plugin_command_handler as find
print(find('advisor')('${text}'))`);

  expect(await scratch.run('hermes', install)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('150 calls'),
  });
  await command('model MiniMax-M3');
  expect((await scratch.run('hermes', [...install, '--force'])).exitCode).toBe(0);
  expect(await command('status')).toContain('Review is on, with MiniMax-M3');
  expect(existsSync(join(home, 'plugins/advisor-kit/plugin.yaml'))).toBe(true);

  script.push({ hang: true });
  scratch.configure('review: { timeoutSeconds: 2 }');
  await command('model default');
  const once = await scratch.run('hermes', ['chat', '-q', 'task 1']);
  expect(once.stdout).toContain('Finished task 1');
  expect(once.stderr).toMatch(/advisor: .*not reviewed/i);

  const scan = await inHermes(`from pathlib import Path
from tools.skills_guard import scan_skill
result = scan_skill(Path('${folder}'))
print(result.verdict, [(it.pattern_id, it.severity, it.match) for it in result.findings])`);
  expect(scan).toMatch(/^safe/);
});
