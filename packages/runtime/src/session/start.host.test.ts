import { waitFor } from '@advisor-kit/testkit';
import type { Terminal } from '@advisor-kit/testkit/terminal';
import { expect, test } from 'vitest';
import { type Program, programs, useRig, verdict } from './fixtures/rig.js';

const uuid = /[0-9a-f]{8}-[0-9a-f-]{27}/;
const files = { 'TASKS.md': '- [ ] Build the widget\n' };
const start = ['lead', 'start', '--goal', 'Widgets', '--tasks', 'TASKS.md'];

/** As the manual says to find it. */
async function sessionOnScreen(terminal: Terminal, program: Program): Promise<string> {
  if (program === 'claude') await terminal.submit('/status');
  else {
    // Codex's random tip may name the command too, so only its menu shows that it was typed.
    terminal.paste('/status');
    await terminal.waitFor('show current session configuration');
    terminal.keys('Enter');
    await terminal.waitFor('Overview');
    terminal.keys('Right', 'Right');
  }
  const [session = ''] = uuid.exec(await terminal.waitFor(uuid)) ?? [];
  terminal.keys('Escape');
  await waitFor(() => !/esc (to )?close/.test(terminal.capture()));
  return session;
}

test.each(programs)(
  'a terminal starts a lead in an unused %s, and replaces its killed waiter',
  async (program) => {
    const rig = await useRig(program, files);
    rig.workerSays('Which colour?', 'Which size?');
    rig.advisorSays(verdict('hold'), verdict('hold', undefined, { reason: 'A size is needed.' }));
    const terminal = await rig.open();
    const session = await sessionOnScreen(terminal, program);

    const { stdout } = await rig.scratch.advisor([...start, '--session', session]);
    expect(stdout).not.toContain('check the id');
    await terminal.waitFor('The lead is waiting');
    expect(rig.heard()).toEqual([expect.stringContaining('Build the widget')]);

    const killed = await rig.killWaiter();
    await waitFor(() => rig.waiters().some(({ pid }) => pid !== killed));
    await waitFor(async () => (await rig.journal()).includes('Another one is'));
    await rig.scratch.advisor(['lead', 'answer', 'Blue']);
    await terminal.waitFor('A size is needed');
    expect(rig.heard().slice(1)).toEqual([expect.stringContaining('Blue')]);
    rig.expectNoStatusPrompt();
  },
);

test('a Codex that cannot be woken yet says what to type, and then starts', async () => {
  const rig = await useRig('codex', files);
  rig.workerSays('Which colour?');
  rig.advisorSays(verdict('hold'));
  const terminal = await rig.open([], { daemon: false });
  const session = await sessionOnScreen(terminal, 'codex');

  const { stdout } = await rig.scratch.advisor([...start, '--session', session]);
  expect(stdout).toContain('Type `advisor lead resume`');
  await terminal.submit('advisor lead resume');
  await terminal.waitFor('The lead is waiting');
});

test('starting a lead warns of hooks that Codex does not trust', async () => {
  const rig = await useRig('codex', files, { trusted: false });
  const { stdout } = await rig.scratch.advisor(start, { env: { CODEX_THREAD_ID: 'one' } });

  expect(stdout).toMatch(/The lead may not be able to work\. The hooks: .* not trusted/);
});
