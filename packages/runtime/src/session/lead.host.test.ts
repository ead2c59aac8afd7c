import { waitFor } from '@advisor-kit/testkit';
import { describe, expect, test } from 'vitest';
import { gated, programs, useRig, verdict } from './fixtures/rig.js';
import { conversations } from './store.js';

test("/clear ends Claude Code's waiter, and the next lead binds to the new conversation", async () => {
  const rig = await useRig('claude');
  rig.workerSays(rig.startsLead(), { hang: true }, rig.startsLead(), 'Which colour do you like?');
  rig.advisorSays(verdict('hold'));
  const terminal = await rig.open();
  await terminal.submit('Lead this');
  await waitFor(() => rig.worker.requests.length === 2);
  terminal.keys('Escape');
  await terminal.waitFor('The lead is paused');
  await waitFor(() => rig.waiters().length === 1);
  await terminal.submit('/clear');
  await waitFor(() => rig.waiters().length === 0);

  await terminal.submit('Lead this one too');
  await terminal.waitFor('The lead is waiting');
  const { leads } = (await rig.scratch.advisorJson(['status'])).json;
  expect(leads).toMatchObject([{ state: 'paused' }, { state: 'held' }]);
});

describe.each(programs)('a lead through the hooks of %s', (program) => {
  test('sends nothing stale or after Esc, and leaves other conversations alone', async () => {
    const rig = await useRig(program);
    const stale = gated(verdict('answer', 'STALE ADVICE'));
    rig.workerSays(rig.startsLead(), 'First question?', 'Second question?');
    rig.advisorSays(stale.line, { hang: true });
    const terminal = await rig.open();
    await terminal.submit('Lead this');
    await waitFor(() => rig.advisor.requests.length === 1);
    await terminal.submit('Change of plan');
    await rig.hostTook('Change of plan');
    stale.release();

    await waitFor(() => rig.advisor.requests.length === 2);
    terminal.keys('Escape');
    await terminal.waitFor('The lead is paused');
    expect(rig.worker.requests).toHaveLength(3);

    rig.workerSays('Is this one led?');
    const other = await rig.open();
    await other.submit('Another conversation');
    await other.waitFor('Is this one led?');

    rig.workerSays('Back at work. Which colour do you like?');
    rig.advisorSays(verdict('hold'));
    await terminal.submit('advisor lead resume');
    await terminal.waitFor('The lead is waiting');
    expect(rig.heard().slice(3)).toEqual([
      expect.stringContaining('Another conversation'),
      expect.stringContaining('Carry on with the goal'),
    ]);
    expect(rig.worker.requests.at(-1)?.allText).not.toMatch(/STALE ADVICE|advisor lead resume/);
    expect(rig.advisor.requests).toHaveLength(3);
    expect(other.capture()).not.toContain('advisor-kit:');
    rig.expectNoStatusPrompt();
  });

  test('ends with a killed host, and goes on when the conversation is reopened', async () => {
    const rig = await useRig(program);
    rig.workerSays(rig.startsLead(), 'Which lexer?', { hang: true }, 'Which colour do you like?');
    rig.advisorSays(verdict('answer', 'Write it by hand.'), verdict('hold'));
    const terminal = await rig.open([], { daemon: false });
    await terminal.submit('Lead this');
    await waitFor(() => rig.worker.requests.length === 3 && rig.waiters().length === 1);
    // A message that the host had not yet saved is lost with it, and rightly sent again.
    await waitFor(async () => (await rig.lead()).turns === 1);
    for (const { pid } of rig.processes(/^(\S*\/)?(claude|codex) (--no-daemon)? ?$/))
      process.kill(pid, 'SIGKILL');
    await waitFor(() => rig.waiters().length === 0);

    const reopened = await rig.open([program === 'codex' ? 'resume' : '--resume', rig.session()]);
    await reopened.waitFor('The lead is waiting');
    expect(rig.heard().slice(3)).toEqual([expect.stringContaining('Carry on with the goal')]);
    expect(rig.advisor.requests).toHaveLength(2);
    rig.expectNoStatusPrompt();
  });

  test("waits out the worker's usage limit, and says so", async () => {
    const rig = await useRig(program);
    const resetsAt = new Date(Date.now() + 3_600_000);
    rig.workerSays(rig.startsLead(), { usageLimit: { resetsAt } }, 'Which colour do you like?');
    rig.advisorSays(verdict('hold'));
    const terminal = await rig.open();
    await terminal.submit('Lead this');
    await terminal.waitFor('The worker has reached its usage limit');
    const { until } = (await rig.lead()).hold;
    expect(Math.abs(Date.parse(until) - resetsAt.getTime())).toBeLessThan(65_000);

    await conversations.update(
      { home: rig.scratch.advisorHome, warn() {} },
      rig.session(),
      (stored) => {
        const copy = structuredClone(stored);
        if (copy?.lead?.status.wait) copy.lead.status.wait.until = new Date().toISOString();
        return copy;
      },
    );
    await terminal.waitFor('The lead is waiting. Chose hold');
    expect(rig.heard().slice(2)).toEqual([expect.stringContaining('Carry on with the goal')]);
    expect(rig.advisor.requests).toHaveLength(1);
  });

  test('leads a headless run, which still exits', async () => {
    const rig = await useRig(program);
    rig.workerSays(rig.startsLead(), 'Which lexer?', 'Nothing remains.', 'Still nothing.');
    rig.advisorSays(verdict('answer', 'By hand.'), verdict('nothing_left'), verdict('hold'));
    const args = program === 'codex' ? ['exec', '-'] : ['-p'];
    const { stdout } = await rig.scratch.run(program, args, { input: 'Lead this' });

    expect(stdout).toBe('Still nothing.');
    expect(await rig.lead()).toMatchObject({ state: 'held', turns: 2 });
    await waitFor(() => rig.waiters().length === 0);
  });
});
