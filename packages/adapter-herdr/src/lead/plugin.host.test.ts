import { join } from 'node:path';
import { serverKinds, startHerdr } from '@advisor-kit/herdr-stand-in';
import { processesIn } from '@advisor-kit/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';

// The stand-in has no plugins.
test.runIf(serverKinds.includes('real'))('the plugin starts a lead, and revives it', async () => {
  const prepare = (scratch) => scratch.advisor(['install', 'herdr', '--yes']);
  const live = await useLiveLead('real', 'claude', { prepare });
  const { scratch, herdr, pane, until } = live;
  await herdr.call('plugin.link', { path: join(scratch.advisorHome, 'hosts/herdr/plugin') });
  await herdr.call('agent.focus', { target: pane });
  await herdr.call('plugin.action.invoke', { plugin_id: 'advisor-kit', action_id: 'lead' });

  const { id: view } = await live.viewShows('An empty line cancels.');
  await herdr.type(view, 'Write a "parser"\nfor $HOME', 'enter');
  await live.viewShows('WAITING');
  const { goal, id, conversation } = await live.lead();
  expect(goal).toBe('Write a "parser"\nfor $HOME');
  expect(await live.panes()).toMatchObject([
    { pane_id: pane, focused: true, title: 'advisor: waiting' },
    { pane_id: view, agent: 'advisor', agent_status: 'blocked' },
  ]);

  await herdr.call('server.stop', {});
  await herdr.stop();
  await until(() => !processesIn(scratch).some(({ command }) => command.includes('plugin-pane')));
  expect(await live.lead()).toMatchObject({ id, unattended: true });
  onTestFinished((await startHerdr(scratch, { kind: 'real' })).stop);
  await live.viewShows('WAITING');
  expect(await live.lead()).toMatchObject({ id, conversation, unattended: false });

  await herdr.type(pane, 'claude --continue', 'enter');
  await herdr.waitFor(pane, /Done\..*^❯/ms);
  await until(async () => (await herdr.call('pane.get', { pane_id: pane })).pane.title);
  await herdr.submit(pane, 'Use MIT');
  await until(() => live.advisor.requests.length === 2);
  expect(live.prompts()).toEqual([expect.stringContaining('Carry on'), 'Use MIT']);
});
