// A lead that cannot move says so, and goes on when it can.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { confirming } from '@advisor-kit/testkit/models';
import { afterEach, expect, test, vi } from 'vitest';
import { pauseLead } from '../lead/lifecycle.js';
import { listLeads } from '../lead/view.js';
import { gatherReport } from '../report/gather.js';
import { stopEverything } from '../report/stop.js';
import { pendingNotes } from '../review/outbox.js';
import { reviewIsOn, turnReviewOn } from '../review/state.js';
import { readJournal } from '../system/journal.js';
import { advance } from './advance.js';
import { usePlayedHost } from './fixtures/played-host.js';
import { mainHandler } from './hook-context.js';
import { claimMessage } from './outbox.js';
import { onSessionEnd } from './stop-hook.js';
import { conversations } from './store.js';
import { onWait } from './waiter.js';

const disk = vi.hoisted(() => ({ isFull: false }));
vi.mock('../system/files.js', async (original) => {
  const real = await original();
  const full = Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  const writePrivateFile = (...args) =>
    disk.isFull ? Promise.reject(full) : real.writePrivateFile(...args);
  return { ...real, writePrivateFile };
});
afterEach(() => {
  disk.isFull = false;
});

const answer = () => JSON.stringify({ action: 'answer', text: 'By hand.', reason: 'Simple.' });
const headless = { isHeadless: () => true };

async function led(quirks?) {
  const host = await usePlayedHost(answer, quirks);
  const [config, told] = ['config.yaml', 'told'].map((name) => join(host.kit.home, name));
  writeFileSync(config, `${readFileSync(config)}notify: cat >> '${told}'\n`);
  host.kit.warn = () => {};
  await host.startLead();
  return { ...host, told: () => (existsSync(told) ? readFileSync(told, 'utf8') : '') };
}

const truncate = ({ kit }) => writeFileSync(conversations.path(kit, 'one'), '{"version":2,"da');

test('a headless worker at its usage limit is held for the limit, not for being closed', async () => {
  const host = await led(headless);
  const resetsAt = Math.floor(Date.now() / 1000) + 3600;
  const limit = { isApiErrorMessage: true, error: 'rate_limit', timestamp: new Date() };
  host.write('user', 'Go');
  host.write('assistant', 'Limit', { ...limit, quotaLimits: { resetsAt } });
  await host.call(onSessionEnd);

  const { hold } = await host.lead();
  expect(hold.cause).toBe('worker_quota');
  expect(Date.parse(hold.until)).toBeGreaterThan(resetsAt * 1000);
});

test.each([
  ['nit', false],
  ['blocker', true],
])("a %s replaces a script's answer: %s", async (severity, reopens) => {
  const note = () => JSON.stringify({ notes: [{ severity, text: 'The total is off by one.' }] });
  const host = await usePlayedHost(confirming(note), headless);
  await turnReviewOn(host.kit);
  const output = await host.turn('Print the totals as JSON', '{"total": 3}');

  if (reopens) expect(output.sent).toMatch(/off by one.*give your whole answer again/s);
  else {
    expect(output?.sent).toBeUndefined();
    expect(await pendingNotes(host.kit, host.conversation)).toBeDefined();
  }
  expect(JSON.stringify(await readJournal(host.kit))).toContain('off by one');
});

test('a headless Stop hook that dies just after its claim does not wedge the next one', async () => {
  const host = await led(headless);
  host.write('user', 'Go');
  host.write('assistant', 'Which lexer?');
  await host.call(
    mainHandler(async (context) => context.recordEnd((await context.lastTurn()).turn)),
  );
  const { message } = await advance(host.kit, host.conversation, { driver: 'hooks' });
  await claimMessage(host.kit, host.conversation, message.id);

  expect((await host.turn('Go on', 'Which parser?'))?.sent).toContain('By hand.');
});

test('a lead whose file is cut off is told of, and goes on from its backup', async () => {
  const host = await led();
  const { id } = await host.lead();
  truncate(host);

  expect(await listLeads(host.kit)).toMatchObject([{ id, hold: { cause: 'damaged_state' } }]);
  expect((await host.turn('Go'))?.sent).toContain('By hand.');
  expect(host.told().match(/was damaged/g)).toHaveLength(1);
  expect(await host.lead()).toMatchObject({ id, state: 'leading' });
});

test('a damaged file lifts no pause, and revives no stopped lead', async () => {
  const host = await led();
  await pauseLead(host.kit, host.conversation);
  truncate(host);
  expect((await host.turn('Go'))?.sent).toBeUndefined();

  truncate(host);
  expect((await stopEverything(host.kit)).leads).toHaveLength(1);
  truncate(host);
  expect(await host.lead()).toMatchObject({ state: 'stopped' });
  expect(host.model.requests).toEqual([]);
});

test('a disk that is full for a moment is told of, and the waiter then goes on', async () => {
  const host = await led();
  disk.isFull = true;
  await expect(host.turn('Go')).rejects.toThrow('ENOSPC');
  expect(host.told()).toContain('no space left');
  const { needsYou } = await gatherReport(host.kit, {});
  expect(needsYou).toMatchObject([{ about: 'stalled' }]);

  const waiting = host.call(onWait);
  await waitFor(() => host.told().match(/no space left/g).length === 2);
  disk.isFull = false;
  expect((await waiting).block).toContain('By hand.');
});

test.each([
  ['a full disk', () => Object.assign(disk, { isFull: true })],
  [
    "a newer release's file",
    ({ kit }) => writeFileSync(conversations.path(kit, 'one'), '{"version":99}'),
  ],
])('stop works in spite of %s', async (_, damage) => {
  const host = await led();
  await turnReviewOn(host.kit);
  damage(host);
  const warnings = [];
  await stopEverything({ ...host.kit, warn: (text) => warnings.push(text) });

  expect([await host.lead(), await reviewIsOn(host.kit)]).toEqual([undefined, false]);
  expect(warnings[0]).toContain('set aside');
});
