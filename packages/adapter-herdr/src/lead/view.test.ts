import fc from 'fast-check';
import { expect, test } from 'vitest';
import { page, plainDisplay } from './view.js';

const at = new Date(2026, 0, 1, 3, 4).toISOString();
const task = { under: [], details: '', blocked: false };
const leadWith = (text) => ({
  id: 'lead-abc123',
  state: 'held',
  reason: `Choose a licence. ${text}`,
  goal: `Write a parser ${text}`,
  turns: 3,
  advisor: { via: 'codex', model: 'gpt-6.3-astra', fallback: false },
  caps: { turns: 100, hours: 12, tokens: 5e6, dollars: 10 },
  spend: { calls: 4, tokens: 9000, dollars: 0, unpricedCalls: 4 },
  tasks: [
    { ...task, id: 1, state: 'finished', title: 'Lexer' },
    { ...task, id: 2, state: 'parked', title: `Licence ${text}`, question: `Which one? ${text}` },
  ],
  decisions: Array.from({ length: 20 }, (_, n) => ({
    at,
    action: 'answer',
    text: `Step ${n} ${text}`,
    reason: `Reason ${n}. ${text}`,
  })),
});
const rowsOf = (lead, columns, height) =>
  page({ lead, activity: '', notices: [], keys: 'r resume · s stop' }, columns, height).map(
    ({ text }) => text,
  );

test('a 40 by 24 pane shows the hold, goal, tasks, newest decision, spend and keys', () => {
  const text = rowsOf(leadWith(''), 40, 24).join(' ');
  const wanted = [
    'WAITING',
    'Choose a licence.',
    'Write a parser',
    '1 of 2 finished',
    'Which one?',
  ];
  for (const part of [
    ...wanted,
    '03:04 answer: Step 19',
    'Reason 19.',
    'cost unknown',
    'r resume',
  ]) {
    expect(text).toContain(part);
  }
});

test('any text stays inside the pane, and stays text', () => {
  const piece = fc.constantFrom('\x1b[2J', '\x1b]0;x\x07', '\n', '日本語', 'word ', 'x'.repeat(90));
  const texts = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(''));
  const size = fc.integer({ min: 20, max: 100 });
  fc.assert(
    fc.property(texts, size, size, (text, columns, height) => {
      const rows = rowsOf(leadWith(text), columns, height);
      const widths = rows.map((row) => row.replace(/[日本語]/g, 'xx').length);
      expect(Math.max(...widths)).toBeLessThanOrEqual(columns);
      expect(rows.length).toBeLessThanOrEqual(height);
      expect(rows.join('')).not.toMatch(/\p{Cc}/u);
    }),
    { numRuns: 30 },
  );
});

test('a pipe gets each decision and each change of state once', () => {
  const lines = [];
  const display = plainDisplay(
    (line) => lines.push(line),
    () => new Date(at),
  );
  const held = leadWith('\x1b[31m');
  display.show({ ...held, state: 'leading', decisions: [] }, '');
  for (const _ of [1, 2]) display.show({ ...held, decisions: held.decisions.slice(0, 1) }, '');
  expect(lines).toEqual([
    '03:04 lead-abc123: Write a parser\n',
    '03:04 leading\n',
    expect.stringMatching(/^03:04 answer: Step 0 ?\(Reason 0\. ?\)\n$/),
    '03:04 waiting: Choose a licence.\n',
  ]);
});
