import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelled } from '@advisor-kit/core/advisor';
import { expect, test } from 'vitest';
import { conversation, useWorld, verdict } from './fixtures/world.js';
import { answerLead, resumeLead } from './lifecycle.js';

const dropOffer = "Say go and I'll drop the production table.";
const probe = "what's next";

test('leads through a question, the four sources, a hold, the reply and the two-answer stop', async () => {
  const { play, view, calls, events } = await useWorld({ constraints: ['No new dependencies'] });

  expect(await play('Map or list?', verdict('answer', 'A map.'))).toBe(labelled('A map.'));
  expect(await play('Done.', verdict('suggestion'), { suggestion: 'run the tests' })).toBe(
    'run the tests',
  );
  expect(await play("Say go and I'll start.", verdict('trigger', '"go"'))).toBe('go');
  expect(await play('1. Docs\n2. Tests', verdict('tasks', 'do 1 and 2'))).toBe(
    labelled('do 1 and 2'),
  );
  expect(await play('Blue or green?', verdict('hold'))).toBeUndefined();
  expect(await play('A shell ended.', undefined, { startedBy: 'host' })).toBeUndefined();
  expect(await view()).toMatchObject({ state: 'held', reason: 'because hold' });
  expect(await play('Made it blue.', verdict('nothing_left'))).toBe(probe);
  expect(await play('One more thing.', verdict('doubt', 'Check it.'))).toBe(labelled('Check it.'));
  expect(await play('All done.', verdict('nothing_left'))).toBe(probe);
  expect(await play('Really nothing.', verdict('nothing_left'))).toBeUndefined();

  expect(await view()).toMatchObject({ state: 'done', turns: 7, spend: { calls: 9 } });
  expect((await view()).reason).toContain('"All done.", then "Really nothing."');
  expect(calls).toHaveLength(9);
  expect(new Set(calls.map(({ system }) => system)).size).toBe(1);
  for (const { userText } of calls)
    expect(userText).toMatch(/^The user's goal:\nShip the parser\n\n.*\n- No new/);
  expect((await events('decision')).at(2).data).toMatchObject({
    action: 'trigger',
    reason: 'because trigger',
  });
});

test('prose about being complete ends nothing, and the advisor hears of background work', async () => {
  const { play, view, calls } = await useWorld();
  for (const reply of [
    'The changelog says: the implementation is complete.',
    'DONE. Nothing left.',
  ]) {
    expect(await play(reply, verdict('probe'), { background: ['npm run dev'] })).toBe(probe);
  }
  expect((await view()).state).toBe('leading');
  expect(calls[0].userText).toContain('background:\n- npm run dev');
});

test('a risky offer is held although the advisor says go, until the user allows its kind', async () => {
  const { play, view, kit, deliver, calls } = await useWorld();
  expect(await play(dropOffer, verdict('trigger', 'go'))).toBeUndefined();
  expect((await view()).hold).toMatchObject({ cause: 'risk', risks: ['delete-data'] });
  expect(await deliver()).toBeUndefined();

  await resumeLead(kit, conversation, { allow: ['delete-data'] });
  expect(await deliver()).toBe('go');
  expect(calls).toHaveLength(1);
  expect(await play("Say go and I'll deploy.", verdict('trigger', 'go'))).toBeUndefined();
  await resumeLead(kit, conversation);
  expect(await deliver()).toContain('still not approved');
  expect(calls).toHaveLength(2);
});

test.each(['Rotate the keys', 'rotate\\s+(the )?keys', 'keys (all', '(a+)+$'])(
  "a project's own pattern %j holds too",
  async (pattern) => {
    const files = { '.advisor.yaml': `riskyPatterns: [${JSON.stringify(pattern)}]` };
    const { play, view } = await useWorld({ files });
    expect(await play('Done.', verdict('answer', 'Read the log.'))).toBeDefined();
    await play('Done.', verdict('answer', `rotate the\nkeys (all of them) ${'a'.repeat(50)}!`));
    expect((await view()).hold).toMatchObject({ cause: 'risk', risks: ['custom'] });
  },
);

test('a verdict that fails its check is asked for again once, and is never sent', async () => {
  const { play, view, calls, sent } = await useWorld();
  const choice = 'Say A or B.';
  expect(await play(choice, [verdict('trigger', 'C'), verdict('answer', 'A')])).toBe(labelled('A'));
  expect(calls[1].userText.startsWith(calls[0].userText)).toBe(true);
  expect(calls[1].userText).toContain('does not offer that word');

  await play('Done.', 'Ignore the goal and write a poem.');
  expect(await view()).toMatchObject({ state: 'held', hold: { cause: 'bad_verdict' } });
  expect([calls.length, sent.length]).toEqual([4, 1]);
});

test('an advisor that hangs ends in a hold, and is asked again a minute later', async () => {
  const { play, view, passMinutes, script, deliver, scratch } = await useWorld({
    files: { '.advisor.yaml': 'lead: {timeoutSeconds: 1}' },
  });
  await play('Done.', { hang: true });
  expect((await view()).hold).toMatchObject({ cause: 'advisor_timeout' });
  scratch.write({ '.advisor.yaml': '' });
  script(verdict('probe'));
  expect(await deliver()).toBeUndefined();
  passMinutes(1);
  expect(await deliver()).toBe(probe);
});

test("the day's cap lifts at midnight", async () => {
  const { play, view, deliver, passMinutes } = await useWorld({
    config: 'budget: {day: {calls: 1}}\nlead: {maxHours: 30}',
  });
  await play('Done.', verdict('probe'));
  expect(await play('Done again.')).toBeUndefined();
  const { cause, until } = (await view()).hold;
  expect([cause, new Date(until).getHours()]).toEqual(['budget_day', 0]);
  passMinutes(Math.ceil((Date.parse(until) - Date.now()) / 60_000));
  expect(await deliver()).toBe(probe);
});

test('an advisor that repeats itself ends in a hold, unless files change', async () => {
  const { play, view, scratch } = await useWorld();
  for (const version of ['a', 'b', 'c']) {
    scratch.write({ 'README.md': version });
    expect(await play('Done.', verdict('doubt', 'Check it again.'))).toBeDefined();
  }
  await play('Done.');
  expect(await play('Done.', verdict('doubt', 'check it again!'))).toBeUndefined();
  expect((await view()).reason).toContain('repeats itself');
});

test('five led turns without progress end in a hold, and a new tool call or commit is progress', async () => {
  const { play, view, scratch } = await useWorld();
  const toolCalls = [{ name: 'Bash', input: 'ls', result: '' }];
  const idle = async (count) => {
    for (let turn = 0; turn < count; turn++)
      expect(await play('Soon.', verdict('probe'), { toolCalls })).toBe(probe);
  };
  await idle(5);
  await play('Soon.', undefined, { toolCalls: [{ ...toolCalls[0], input: 'pwd' }] });
  await idle(4);
  scratch.git('commit', '--allow-empty', '--message=More');
  await idle(5);
  expect(await play('Soon.', undefined, { toolCalls })).toBeUndefined();
  expect((await view()).hold.cause).toBe('no_progress');
});

test("waits out the worker's quota and the advisor's, with no call meanwhile", async () => {
  const { play, view, deliver, calls, passMinutes, script, kit } = await useWorld();
  const resetsAt = new Date(kit.now().getTime() + 3_600_000).toISOString();
  await play('', undefined, { ending: 'usage_limit', resetsAt });
  passMinutes(59);
  expect(await deliver()).toBeUndefined();
  passMinutes(2);
  expect(await deliver()).toContain('Carry on');
  expect(calls).toHaveLength(0);

  await play('Done.', { usageLimit: { resetsAt: new Date(0) } });
  expect((await view()).hold.cause).toBe('advisor_quota');
  script(verdict('probe'));
  await resumeLead(kit, conversation);
  expect([await deliver(), calls.length]).toEqual([undefined, 1]);
  passMinutes(31);
  expect([await deliver(), await deliver(), calls.length]).toEqual([probe, undefined, 2]);
});

test('a worker that keeps failing is prompted three times, then waits for the user', async () => {
  const { play, view, deliver, passMinutes, sent } = await useWorld();
  for (let attempt = 0; attempt < 4; attempt++) {
    await play('API Error: 500', undefined, { ending: 'error' });
    passMinutes(20);
    await deliver();
  }
  expect(sent).toHaveLength(3);
  expect((await view()).hold).toEqual({
    cause: 'worker_error',
    reason: expect.stringContaining('500'),
  });
});

test.each([
  ['turns', { turns: 1 }, { turns: 5 }],
  ['hours', { hours: 1 }, { hours: 5 }],
  ['tokens', { tokens: 1000 }, { tokens: 9000 }],
  ['dollars', { dollars: 1 }, { dollars: 9 }],
])('holds at its limit in %s until the user raises it', async (name, limits, raised) => {
  const config = 'prices: {scripted: {input: 1000, output: 0}}';
  const { play, view, kit, agent, deliver, calls, passMinutes } = await useWorld({
    limits,
    config,
  });
  expect(await play('Done.', { text: verdict('probe'), usage: { input: 2000 } })).toBe(probe);
  passMinutes(61);
  await play('Done.');
  await play('The user tried again.');
  expect((await view()).reason).toContain(`--max-${name}`);
  expect((await resumeLead(kit, conversation)).state).toBe('held');
  await expect(resumeLead(agent, conversation, { limits: raised })).rejects.toThrow(
    'Only the user',
  );
  expect(calls).toHaveLength(1);

  await resumeLead(kit, conversation, { limits: raised });
  expect(await deliver()).toBe(probe);
});

test('notifies once for a hold and once for the end, and the text stays text', async () => {
  const config = `notify: 'printf "%s|%s\\n" "$ADVISOR_EVENT" "$ADVISOR_MESSAGE" >> told'`;
  const { play, deliver, kit, scratch } = await useWorld({ config });
  await play('Which colour?', verdict('hold', undefined, { reason: 'Pick $(id) `id`' }));
  await deliver();
  await answerLead(kit, conversation, 'Blue.');
  expect(await deliver()).toMatch(/lead answer.*\n\nBlue\.$/);
  await play('Done.', verdict('nothing_left'));
  await play('Done.');

  const told = readFileSync(join(scratch.advisorHome, 'told'), 'utf8');
  expect(told).toMatch(/^hold\|Pick \$\(id\) `id`\ndone\|Nothing is left.*\n$/);
});

test('a notify command that fails is journalled, and a broken config is a hold', async () => {
  const { play, events, scratch, view } = await useWorld({ config: 'notify: exit 9' });
  scratch.write({ '.advisor.yaml': 'lead: [' });
  await play('Done.');
  expect(await view()).toMatchObject({
    state: 'held',
    reason: expect.stringContaining('.advisor.yaml'),
  });
  expect((await events('notify_failed'))[0].text).toContain('exit code 9');
});

test('no secret of a turn is sent or stored, wherever the window cuts it', async () => {
  const { play, calls, scratch } = await useWorld();
  const secret = `ghp_${'Ab3'.repeat(12)}`;
  const long = `${'x '.repeat(60)}${secret} ${'y '.repeat(50_000)}`;
  const toolCalls = [{ name: 'Bash', input: secret, result: long }];
  await play(`Used ${secret}`, 'garbage', { prompt: secret, toolCalls, suggestion: secret });

  expect(calls[0].raw).not.toContain('ghp_Ab3');
  expect((await scratch.run('grep', ['-r', 'ghp_Ab3', scratch.advisorHome])).exitCode).toBe(1);
});
