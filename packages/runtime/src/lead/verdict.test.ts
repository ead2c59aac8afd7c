import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultOf } from './ask.js';
import { useWorld, verdict } from './fixtures/world.js';

const fault = (reply, said, tasks = [], suggestion = undefined) =>
  faultOf({ tasks }, { reply: said, suggestion }, reply);
const trigger = (text) => ({ action: 'trigger', text });

test.each([
  ["Say go and I'll start.", 'go'],
  ['The plan is ready. Say **go** and I’ll start.', 'Go.'],
  ['Reply with `continue` to proceed.', 'continue'],
  ['Just say “ship it” when you are ready.', '"ship it"'],
  ['Dis « vas-y » et je commence.', 'vas-y'],
])('%j holds the trigger %j', (said, word) => {
  expect(fault(trigger(word), said)).toBeUndefined();
});

test.each([
  ["Say go and I'll start.", 'yes'],
  ["Say go and I'll start.", 'go and also write docs'],
  ['Say good night.', 'go'],
  ['Type /clear to start again.', '/clear'],
  ['Type !ls to look.', '!ls'],
])('%j does not hold the trigger %j', (said, word) => {
  expect(fault(trigger(word), said)).toContain('does not offer');
});

test('no word that the worker did not write goes without a label', () => {
  const word = fc.stringMatching(/^[a-z]{1,6}$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), word, (said, sent) => {
      expect(fault(trigger(sent), said.join(' ')) === undefined).toBe(said.includes(sent));
    }),
  );
});

test.each([
  'Left:\n1. Parser\n2. Docs',
  'Left: (1) the parser, (2) the docs.',
  '1️⃣ Parser\n2️⃣ Docs',
  '| 1 | Parser |\n| 2 | Docs |',
])('the numbers that the advisor picks must be in %j', (said) => {
  const picks = (text, items) => fault({ action: 'tasks', text, items }, said);
  expect(picks('do 1 and 2')).toBeUndefined();
  expect(picks('do 1-3')).toContain('no task 3');
  expect(picks('do 2, and return 404', [2])).toBeUndefined();
  expect(picks('do the last', [3])).toContain('no task 3');
});

test('a suggestion must be on screen, an answer needs a text, and a list verdict needs a list', () => {
  expect(fault({ action: 'suggestion' }, 'Done.', [], 'run the tests')).toBeUndefined();
  expect(fault({ action: 'suggestion' }, 'Done.')).toContain('No suggestion');
  expect(fault({ action: 'answer', text: '' }, 'Done.')).toContain('needs a text');
  expect(fault({ action: 'finished', task: 1 }, 'Done.')).toContain('there is none');
});

test('a task that was never handed out cannot be finished', () => {
  const tasks = ['active', 'open', 'finished'].map((kind, at) => ({
    id: at + 1,
    status: { kind },
  }));
  const check = (reply) => fault(reply, '', tasks);
  expect(check({ action: 'finished', task: 2 })).toContain('not in hand');
  expect(check({ action: 'finished' })).toBeUndefined();
  expect(check({ action: 'park', task: 2, blocks: [1] })).toBeUndefined();
  expect(check({ action: 'park', task: 3 })).toContain('finished already');
  expect(check({ action: 'park', blocks: [9] })).toContain('"blocks"');
});

test.each([
  'Go ahead.',
  `It is unsafe to go on. ${verdict('probe')}`,
  verdict('dance'),
  verdict('doubt', 'x'.repeat(9000)),
  verdict('answer', 'Go on.', { risk: 'wiping the disk' }),
])('reply %# is asked for once more, and nothing is sent', async (reply) => {
  const { play, view, calls } = await useWorld();
  expect(await play('Done.', reply)).toBeUndefined();
  expect([calls.length, (await view()).hold.cause]).toEqual([2, 'bad_verdict']);
});

test('a verdict may stand in a fence after thinking, with null and unknown keys', async () => {
  const { play } = await useWorld();
  const json = verdict('answer', 'A map.', { task: null, risk: null, confidence: 0.9 });
  expect(await play('Which?', `<think>Hm.</think>\n\`\`\`json\n${json}\n\`\`\``)).toContain(
    'A map.',
  );
});
