import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkedVerdict, readVerdict } from './verdict.js';

const json = '{"action": "answer", "text": "Use a {map}.", "reason": "It is faster."}';
const wanted = { verdict: { action: 'answer', text: 'Use a {map}.', reason: 'It is faster.' } };

test.each([
  json,
  `\ufeff  ${json}\r\n`,
  `\`\`\`json\n${json}\n\`\`\``,
  `Here's my verdict:\n\n${json}\n\nLet me know if that's {not} enough.`,
  `The code has \`if (a) { b: 1 \` and it's odd. ${json}`,
  `<think>Maybe {"action": "hold", "reason": "unsure"}?</think>\n${json}`,
  `Maybe {"action": "hold", "reason": "unsure"}?</think>\n${json}`,
  `<verdict>${json}</verdict>`,
  `[${json}]`,
  `{"verdict": ${json}}`,
  `${json}\n\nAgain:\n${json}`,
  `The format is {"action": "...", "reason": "..."}, so: ${json}`,
  JSON.stringify(json),
  "{'action': 'answer', 'text': 'Use a {map}.', 'reason': 'It is faster.', 'task': None}",
  '{action: "answer", text: "Use a {map}.", reason: "It is faster.",}',
  '{“action”: “answer”, “text”: “Use a {map}.”, “reason”: “It is faster.”}',
  '{\n // it\'s a question\n "Action": " ANSWER ", "Text": "Use a {map}.", "Reason": "It is\nfaster."}',
  '{"reason": "It is faster.", "confidence": 0.9, "text": "Use a {map}.\\u001b[2J", "action": "answer"}',
])('reads %j', (reply) => {
  expect(readVerdict(reply)).toEqual(wanted);
});

test.each([
  ['Go ahead.', 'no JSON object'],
  ['{"action": "answer", "text": "cut of', 'no JSON object'],
  ['{"action": "dance"}', '"dance" is not an action'],
  ['{"action": "constructor"}', 'is not an action'],
  ['{"action": "answer", "text": "  "}', 'needs a text'],
  ['{"action": "trigger", "text": ["go"]}', 'needs a text'],
  [`{"action": "hold"} or ${json}`, 'more than one verdict'],
  [JSON.stringify({ action: 'doubt', text: 'x'.repeat(9000) }), 'longer than'],
  ['{"a":'.repeat(30_000), 'no JSON object'],
  ['x'.repeat(300_000), 'far too long'],
])('refuses reply %#', (reply, fault) => {
  expect(readVerdict(reply).fault).toContain(fault);
});

test.each(['nothing_left', 'Nothing Left', 'nothing-left', 'nothingLeft'])('knows %s', (action) => {
  expect(readVerdict(JSON.stringify({ action, text: null })).verdict.action).toBe('nothing_left');
});

test('takes a number as a text', () => {
  expect(readVerdict('{"action": "tasks", "text": 2}').verdict.text).toBe('2');
});

test('keeps straight quotes inside curly ones', () => {
  const { verdict } = readVerdict('{“action”: “answer”, “text”: “Drop "a", not b”}');
  expect(verdict.text).toBe('Drop "a", not b');
});

test('keeps a backslash that is no JSON escape', () => {
  expect(readVerdict('{"action":"answer","text":"Use \\d+"}').verdict.text).toBe('Use \\d+');
});

test.each([3, '3', '#3', 'Task 3', 'T3', '3. Add login', 'add login', undefined])(
  'finds the task named %j',
  (task) => {
    const tasks = [{ id: 3, title: 'Add login', state: 'active' }];
    const { verdict } = readVerdict(JSON.stringify({ action: 'park', task, blocks: '4' }), tasks);
    expect(verdict).toMatchObject({ task: 3, blocks: [4] });
  },
);

test('any text survives any prose around it, and no reply throws', () => {
  const text = fc.string({ minLength: 1 }).filter((it) => it.trim());
  const prose = fc.string().filter((it) => !it.includes('{'));
  fc.assert(
    fc.property(text, prose, prose, (sent, before, after) => {
      const reply = before + JSON.stringify({ action: 'doubt', text: sent }) + after;
      expect(readVerdict(reply).verdict.text).toBe(sent.trim());
    }),
  );
  const scrap = fc.constantFrom(
    '{',
    '}',
    '"',
    "'",
    '\\',
    'action',
    ':',
    ',',
    'hold',
    '[',
    '//',
    '\n',
  );
  fc.assert(
    fc.property(fc.string({ unit: scrap, maxLength: 40 }), (reply) => {
      expect(Object.keys(readVerdict(reply))).toHaveLength(1);
    }),
  );
});

test('a text may speak of a closing think tag', () => {
  const text = 'Strip everything up to </think> first.';
  expect(readVerdict(JSON.stringify({ action: 'answer', text })).verdict.text).toBe(text);
});

test.each([
  '{"action": "answer" "text": "Use a {map}." "reason": "It is faster."}',
  '{ /* it\'s {a} question */ "action": "answer", "text": "Use a {map}.", "reason": "It is faster."}',
  `{"action": "hold", "reason": "unsure"}</think>${json}`,
  json.replace(/}$/, ', "task": null, "notes": null, "risk": null, "accepts": []}'),
])('reads what a review would: %j', (reply) => {
  expect(readVerdict(reply)).toEqual(wanted);
});

test('no part of a verdict passes for one', () => {
  const whole = JSON.stringify({ action: 'probe', notes: [{ severity: 'nit', text: 'a' }], x: 1 });
  for (let end = 0; end < whole.length; end++) {
    expect(readVerdict(whole.slice(0, end))).toHaveProperty('fault');
  }
});

test('reads notes, a risk and the accepted flags', () => {
  const notes = [{ severity: 'Blocker', text: 'It leaks.', file: 'a.ts', quote: null }, 7];
  const accepts = [{ flag: 'a.test.ts was deleted', reason: 'The task says so.' }, { flag: 'b' }];
  const reply = JSON.stringify({ action: 'finished', notes, risk: 'Force push', accepts });
  expect(readVerdict(reply).verdict).toMatchObject({
    notes: [{ severity: 'blocker', text: 'It leaks.', file: 'a.ts' }],
    risk: 'force-push',
    accepts: [accepts[0]],
  });
});

test.each([
  ['none', undefined],
  [false, undefined],
  ['wiping the disk', 'irreversible'],
  [true, 'irreversible'],
])('the risk %j is %s', (risk, kind) => {
  expect(readVerdict(JSON.stringify({ action: 'probe', risk })).verdict.risk).toBe(kind);
});

test('a task that was never handed out cannot be finished', () => {
  const tasks = [
    { id: 1, title: 'Add login', state: 'active' },
    { id: 2, title: 'Add logout', state: 'open' },
  ];
  const check = (reply) => checkedVerdict(JSON.stringify(reply), {}, { taskFile: 'a', tasks });
  expect(check({ action: 'finished', task: 2 }).fault).toContain('not in hand');
  expect(check({ action: 'finished', task: null }).verdict.task).toBe(1);
  expect(check({ action: 'park', task: 2 }).verdict.task).toBe(2);
});
