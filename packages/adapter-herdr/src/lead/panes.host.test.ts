import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { describe, expect, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';
import { verdict } from './fixtures/verdicts.js';

const startLead = ({ scratch, pane }) =>
  scratch.advisor(['lead', 'start', '--pane', pane, '--goal', 'A parser']);

// The stand-in meets these in panes.test.ts. Here Herdr itself lays the panes out and keeps the marks.
describe.runIf(serverKinds.includes('real'))('on the real server', () => {
  test('an advisor and three leads leave the worker half its width', async () => {
    const live = await useLiveLead('real', 'claude', { columns: 176 });
    const { scratch, herdr, pane, until } = live;
    const width = async () => {
      const { layout } = await herdr.call('pane.layout', { pane_id: pane });
      return layout.panes.find(({ pane_id }) => pane_id === pane).rect.width;
    };
    const whole = await width();
    const ask = ['herdr', 'ask', 'Which parser?', '--via', 'claude', '--model', 'opus'];
    const asked = await scratch.advisorJson(ask, { env: herdr.envOf(pane) });
    expect(asked.json).toMatchObject({ advice: 'Done.' });

    for (let round = 0; round < 3; round++) {
      expect((await startLead(live)).exitCode).toBe(0);
      await live.viewShows('WAITING');
      expect([await width(), (await live.panes()).length]).toEqual([whole / 2, 3]);
      await scratch.advisor(['lead', 'stop']);
      await until(() => !live.supervisor());
    }
  });

  test('the lead follows its conversation to another pane', async () => {
    const live = await useLiveLead('real', 'claude');
    const { worker, advisor, herdr, pane, until } = live;
    worker.script = () => 'I wrote the parser, and it reads every file in the folder.';
    advisor.script = async () => {
      if (advisor.requests.length > 1) return verdict('hold');
      await herdr.call('pane.close', { pane_id: pane });
      return verdict('probe');
    };
    await startLead(live);
    await until(async () => (await live.lead()).state === 'held');
    expect((await live.lead()).reason).toContain('Reopen');

    const other = await herdr.startAgent('claude', 'reopened', ['--continue']);
    await until(() => advisor.requests.length === 2);
    expect(live.prompts()).toEqual([expect.stringContaining('A parser'), "what's next"]);
    expect((await herdr.call('pane.get', { pane_id: other })).pane.tokens).toHaveProperty(
      'advisor',
    );
  });

  test('the mark of a killed supervisor expires', async () => {
    const live = await useLiveLead('real', 'claude');
    const mark = async () => (await live.panes())[0].tokens;
    await startLead(live);
    await live.viewShows('WAITING');
    await live.until(mark);
    process.kill(live.supervisor().pid, 'SIGKILL');
    await live.until(async () => !(await mark()), 200_000);
    expect(await live.lead()).toMatchObject({ unattended: true });
  });
});
