import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReply } from '../advisor/reply.js';
import { readTaggedNotes, reviewFormat, secondLookFormat } from './reply.js';

const known = [
  { id: 'n-00000a', severity: 'blocker', text: 'It drops rows.', state: 'held' },
  { id: 'n-00000b', severity: 'concern', text: 'It leaks.', state: 'held' },
];
const text = (reply) => (typeof reply === 'string' ? reply : JSON.stringify(reply));
const review = (reply) => readReply(reviewFormat(known), text(reply), '').value;
const secondLook = (reply) => readReply(secondLookFormat(known), text(reply), '').value;

test.each([
  '[CONCERN]',
  '**[CONCERN]**',
  '**[CONCERN]:**',
  '[concern]:',
  '- [CONCERN]',
  '1. **[Concern]**',
  '### [CONCERN]',
  '2) __[CONCERN]__',
])('a line that starts with %s is a note, which runs to the next', (tag) => {
  expect(review(`${tag} It hangs.\nAdd a timeout.\n[NIT] (n-00000b) Still.`)).toEqual({
    notes: [
      { severity: 'concern', text: 'It hangs.\nAdd a timeout.' },
      { severity: 'nit', text: 'Still.', repeats: 'n-00000b' },
    ],
  });
});

test('a tag in a code block is part of its note, unless the block never ends', () => {
  const quoting = '[NIT] This line is twice in the log:\n```text\n[BLOCKER] a sample';
  expect(review(`${quoting}\n\`\`\``).notes).toMatchObject([
    { text: expect.stringContaining('a sample') },
  ]);
  expect(review(quoting).notes).toHaveLength(2);
});

test.each([
  'LGTM',
  '**Blocker:** It drops rows.',
  'The earlier [CONCERN] is fixed.',
  '[BLOCKER]',
  '[]',
  '{}',
  { issues: [] },
  { notes: [], summary: 'It drops rows.' },
  { notes: [], issues: [{ severity: 'blocker', text: 'It drops rows.' }] },
  { notes: ['It drops rows.'] },
  { notes: [{ severity: 'nit|concern|blocker', text: 'the fault and its fix' }] },
  { notes: [{ severity: 'nit', text: '', repeats: 'n-ffffff' }] },
  { notes: [], readAll: true, unreviewed: 'I could not open a.ts.' },
])('%j is no review', (reply) => {
  expect(review(reply)).toBeUndefined();
});

test.each([
  [{ notes: [] }, undefined],
  [{ notes: [], readAll: true, unreviewed: null, summary: null, issues: [] }, undefined],
  [{ notes: [], readAll: false }, 'not_read'],
  [{ notes: [], unreviewed: 'No diff.' }, 'not_read'],
  [{ notes: Array(31).fill({ severity: 'nit', text: 'a' }) }, 'cut_off'],
  ['It drops rows.\n[NIT] Rename it.', 'unreadable_reply'],
])('the problem of %j is %s', (reply, code) => {
  expect(review(reply).problem?.code).toBe(code);
});

test('text that is not JSON is never an all-clear, and loses none of its words', () => {
  const line = fc.constantFrom(
    'No issues.',
    'LGTM',
    '',
    '`code`',
    '[NIT] a',
    '**[BLOCKER]** b',
    'x {"notes":[]}',
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
      const reply = readTaggedNotes(lines.join('\n'));
      const tagged = lines.filter((it) => /\[[A-Z]/.test(it));
      expect(reply?.notes.length).toBe(tagged.length || undefined);
      for (const prose of reply ? lines.filter((it) => /^[NL]/.test(it)) : []) {
        expect(JSON.stringify(reply)).toContain(prose);
      }
    }),
    { seed: 1 },
  );
});

const [a, b] = known.map(({ id }) => id);
const again = { severity: 'concern', text: 'It leaks.', file: null, repeats: null };

test.each([
  [{ answers: [{ id: a, stands: false }] }, [[a, false]]],
  [{ notes: [] }, undefined],
  [{ notes: [again] }, undefined],
  ['[CONCERN] It leaks.', [[b, true]]],
  ['[NIT] Rename it.', []],
  [{ notes: [], answers: [{ id: a, stands: true }] }, [[a, true]]],
  [`[BLOCKER] (${a})\n[BLOCKER] Something else.`, [[a, true]]],
  ['Both are fine.', undefined],
  [{ answers: [{ id: 'n-ffffff', stands: false }] }, undefined],
])('the second look %j answers %j', (reply, answers) => {
  expect(secondLook(reply)?.answers.map(({ id, stands }) => [id, stands])).toEqual(answers);
});
