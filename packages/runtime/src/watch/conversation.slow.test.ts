import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { conversation as c, hooks, useWorld } from '../lead/fixtures/world.js';
import { pauseLead, stopLead } from '../lead/lifecycle.js';
import { readStatus } from '../report/status.js';
import { turnReviewOn } from '../review/state.js';
import { handle } from '../session/handle.js';
import { takeNotices } from '../session/outbox.js';
import { adviseOnTrigger, awaitWatchNotes, turnLogOf } from './conversation.js';

const sum = "test('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n";
const shell = (command, result = 'failed') => ({
  name: 'Bash',
  kind: 'shell',
  input: command,
  command,
  result,
});

async function useWatch(config) {
  const world = await useWorld({ files: { 'sum.test.js': sum }, config });
  const { kit, scratch } = world;
  world.script('{"note": "Try another way."}');
  async function finish(call) {
    const { signals } = await handle(kit, c, { type: 'tool_finished', call }, hooks);
    if (signals.length > 0) await adviseOnTrigger(kit, c, { signals, call });
    return turnLogOf(kit, c).takeNotes();
  }
  function edit(path, text) {
    scratch.write({ [path]: text });
    return finish({ name: 'Write', kind: 'edit', paths: [path], input: text, result: 'ok' });
  }
  async function repeat(call) {
    await finish(call);
    await finish(call);
    return finish(call);
  }
  const endTurn = () => handle(kit, c, { type: 'turn_ended', turn: world.turn('Done.') }, hooks);
  return { ...world, finish, edit, repeat, endTurn };
}

test('a healthy turn of 200 calls makes no advisor call', async () => {
  const { finish, edit, calls } = await useWatch();
  let tests = sum;
  for (let round = 0; round < 40; round++) {
    await finish(shell(`cat src/${round}.js`, 'code'));
    await edit(`src/${round}.js`, `export const n = ${round};\n`);
    tests += `test('case ${round}', () => {\n  expect(f(${round})).toBe(${round});\n});\n`;
    await (round % 10 ? finish(shell('git status', 'modified')) : edit('sum.test.js', tests));
    await finish(shell('npm test', 'passed'));
    await finish(shell('gh run view 7', 'queued'));
  }
  expect(calls).toHaveLength(0);
});

test('equal calls are no loop when a script has changed a file between them', async () => {
  const { finish, scratch, calls } = await useWatch();
  await finish(shell('make'));
  await sleep(20);
  scratch.write({ 'a.js': 'changed' });
  await finish(shell('make'));
  await finish(shell('make'));
  expect(calls).toHaveLength(0);
  expect(await finish(shell('make'))).toContain('Try another way.');
});

test('each signal is asked about once, and a turn gets three calls', async () => {
  const { repeat, edit, calls, endTurn, kit } = await useWatch();
  expect(await edit('sum.test.js', sum.replace('test(', 'test.skip('))).toMatch(/^\[advisor\]/);
  for (const command of ['a', 'a', 'b', 'c', 'd']) await repeat(shell(command));
  expect(calls).toHaveLength(3);

  // A note that keeps the turn going does not renew its calls.
  turnLogOf(kit, c).addNote('One more thing.');
  expect(await awaitWatchNotes(kit, c)).toBe('One more thing.');
  await endTurn();
  expect(await repeat(shell('e'))).toBeUndefined();

  await endTurn();
  expect(await edit('sum.test.js', `\n${sum.replace('test(', 'test.skip(')}`)).toBeUndefined();
  expect(await repeat(shell('e'))).toContain('Try another way.');
});

test('what a denied path holds is neither sent nor kept', async () => {
  const { repeat, calls, scratch } = await useWatch();
  await repeat(shell('cat .env', 'plain-canary'));
  expect(calls[0].userText).toContain('cat .env');
  expect(calls[0].raw).not.toContain('plain-canary');
  expect((await scratch.run('grep', ['-r', 'plain-canary', scratch.advisorHome])).stdout).toBe('');
});

test('a reply that is no answer reaches the user and not the worker', async () => {
  const { repeat, script, kit } = await useWatch();
  script('I could not open the diff.', '{"notes": [{"text": "Stop."}]}', '{"note": null}');
  expect(await repeat(shell('a'))).toBeUndefined();
  expect(await repeat(shell('b'))).toBeUndefined();
  expect(await takeNotices(kit, c, hooks)).toEqual([
    expect.stringContaining('The watch could not'),
  ]);
});

test('a look ends with its turn', async () => {
  const { repeat, script, calls, endTurn, kit } = await useWatch();
  script({ hang: true });
  const looking = repeat(shell('a'));
  await waitFor(() => calls.length === 1);
  await endTurn();
  expect(await looking).toBeUndefined();
  expect(await takeNotices(kit, c, hooks)).toEqual([]);
});

test('nothing is spent under a paused lead, or with watch.maxCalls at 0', async () => {
  const paused = await useWatch();
  await pauseLead(paused.kit, c);
  for (const { repeat, calls } of [paused, await useWatch('watch.maxCalls: 0')]) {
    await repeat(shell('a'));
    expect(calls).toHaveLength(0);
  }
});

test('review alone watches what this turn did, and tells of a dialog', async () => {
  const { kit, scratch, edit, calls } = await useWatch(
    'notify: echo "$ADVISOR_EVENT $ADVISOR_MESSAGE" > told',
  );
  await stopLead(kit, c);
  await turnReviewOn(kit);
  scratch.write({ 'mine.test.js': sum.replace('test(', 'test.only(') });
  await handle(kit, c, { type: 'turn_started', prompt: 'Fix it' }, hooks);
  expect(await edit('sum.test.js', sum.replace('(3)', '(4)'))).toContain('Try another way.');
  expect(calls[0].userText).not.toContain('mine.test.js');

  await handle(kit, c, { type: 'waiting_for_user', reason: 'It waits.' }, hooks);
  const told = join(scratch.advisorHome, 'told');
  expect(existsSync(told) && readFileSync(told, 'utf8')).toBe('waiting It waits.\n');

  for (const next of [
    { type: 'tool_finished', call: shell('ls') },
    { type: 'turn_started', prompt: 'Go on' },
    { type: 'interrupted' },
    { type: 'closed' },
  ]) {
    await handle(kit, c, { type: 'waiting_for_user', reason: 'It waits.' }, hooks);
    expect((await readStatus(kit)).waiting).toMatchObject([{ text: `In ${kit.cwd}: It waits.` }]);
    await handle(kit, c, next, hooks);
    expect((await readStatus(kit)).waiting).toBeUndefined();
  }
});
