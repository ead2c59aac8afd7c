import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advisorRules } from './generated/advisor.js';
import {
  adviceMessage,
  applyReview,
  maxKeptNotes,
  maxMessageLength,
  readNotes,
  severities,
} from './notes.js';

const pairs = readFileSync(new URL('fixtures/reconfirmation.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const snapshot = { id: 'turn', at: '2030-01-01T00:00:00.000Z' };
let count = 0;
const newId = () => `n-${String(++count).padStart(6, '0')}`;
const note = (text, state = 'held', severity = 'concern') => ({
  id: newId(),
  severity,
  text,
  state,
  snapshot,
});

function after(notes, raised, more = {}) {
  const shown = notes.filter(({ state }) => state === 'held').map(({ id }) => id);
  const review = { raised, shown, complete: true, snapshot, newId, ...more };
  return applyReview(notes, review).notes;
}
const states = (...args) => after(...args).map(({ state }) => state);
const concern = (text, repeats) => ({ severity: 'concern', text, repeats });

test.each(pairs.filter(({ same }) => same))('$id is confirmed by its id', ({ held, later }) => {
  const known = note(held);
  expect(after([known], [concern(later, known.id)])).toMatchObject([
    { id: known.id, text: held, state: 'pending' },
  ]);
});

test.each([
  ...pairs.filter(({ same }) => !same),
  { id: 'operator', held: 'The loop tests i < n.', later: 'The loop tests i <= n.' },
  { id: 'sign', held: 'It returns 1 here.', later: 'It returns -1 here.' },
])('$id is not merged', ({ held, later }) => {
  expect(states([note(held)], [concern(later)])).toEqual(['resolved', 'held']);
});

const sameWords = pairs.slice(0, 6).filter(({ id }) => !id.startsWith('still-'));

test.each(sameWords)('$id is confirmed by its words', ({ held, later }) => {
  expect(states([note(held)], [concern(later)])).toEqual(['pending']);
});

test('the same words about another file are another note', () => {
  const known = { ...note('It leaks.'), file: 'a.ts' };
  expect(states([known], [{ ...concern('It leaks.'), file: 'b.ts' }])).toEqual([
    'resolved',
    'held',
  ]);
});

test('a nit is ready at once, and a reply cannot confirm its own concern', () => {
  const raised = [{ severity: 'nit', text: 'a' }, concern('b'), concern('b')];
  expect(states([], raised)).toEqual(['held', 'pending']);
});

test('silence resolves only what a complete review was shown', () => {
  expect(states([note('a')], [])).toEqual(['resolved']);
  expect(states([note('a')], [], { complete: false })).toEqual(['held']);
  expect(states([note('a')], [], { shown: [] })).toEqual(['held']);
});

test('a delivered nit that turns out serious is unconfirmed as a new note', () => {
  const delivered = note('It leaks.', 'delivered', 'nit');
  expect(states([delivered], [concern('It leaks.')])).toEqual(['delivered', 'held']);
});

test('of too many notes the most serious stay, cut to size', () => {
  const nits = Array.from({ length: 40 }, () => ({
    severity: 'nit',
    text: 'x'.repeat(5000),
    file: '',
  }));
  const notes = readNotes([...nits, concern('It leaks.', '(N-00AB12)')]);
  expect(notes).toHaveLength(30);
  expect(notes[0].text.length).toBeLessThanOrEqual(1500);
  expect(notes[0].file).toBeUndefined();
  expect(notes.at(-1)).toMatchObject({ text: 'It leaks.', repeats: 'n-00ab12' });
});

test('whatever is raised, closed notes stay closed and nothing serious is ready unconfirmed', () => {
  const severity = fc.constantFrom(...severities);
  const raised = fc.array(fc.record({ severity, text: fc.constantFrom('a', 'b', 'c', 'd') }));
  fc.assert(
    fc.property(raised, (given) => {
      const before = [note('a', 'rejected'), note('b', 'delivered')];
      const [first, second, ...added] = after(before, given);
      expect([first, second]).toEqual(before);
      for (const it of added) {
        expect(['c', 'd']).toContain(it.text);
        expect(it.state).toBe(it.severity === 'nit' ? 'pending' : 'held');
      }
    }),
  );
});

test('old notes are forgotten before unconfirmed or rejected ones', () => {
  const old = Array.from({ length: 300 }, (_, at) => note(`old ${at}`, 'delivered'));
  const kept = after([note('a', 'rejected'), note('b'), ...old], [], { complete: false });
  expect(kept).toHaveLength(maxKeptNotes + 1);
  expect(kept.slice(0, 2).map(({ text }) => text)).toEqual(['a', 'b']);
});

test('thirty long notes make a bounded message with the blocker first', () => {
  const nits = Array.from({ length: 30 }, () => note('x'.repeat(1400), 'pending', 'nit'));
  const blocker = note('It leaks.', 'pending', 'blocker');
  const { text, ids } = adviceMessage([...nits, blocker, note('held back')]);
  expect(text.startsWith(advisorRules.label)).toBe(true);
  expect(text.length).toBeLessThanOrEqual(maxMessageLength);
  expect(ids[0]).toBe(blocker.id);
  expect(text).toContain(`${31 - ids.length} more will follow`);
  expect(text).not.toContain('held back');
});

const place = { file: 'a.ts', quote: 'open(f)' };

test('a quote confirms a reworded note, and keeps the new words', () => {
  const reworded = { ...concern('It stays open.'), ...place };
  expect(after([{ ...note('It leaks.'), ...place }], [reworded])).toMatchObject([
    { state: 'pending', text: 'It stays open.' },
  ]);
});

test('a decision covers its own finding, and no other', () => {
  const decision = fc.constantFrom({ state: 'rejected' }, { state: 'held', accepted: true });
  const raised = fc.record({
    severity: fc.constantFrom(...severities),
    text: fc.constantFrom('It leaks.', 'It follows a link.'),
    file: fc.constantFrom('a.ts', 'b.ts'),
    quote: fc.constantFrom('open(f)', 'open(g)'),
  });
  fc.assert(
    fc.property(decision, raised, fc.boolean(), (decided, given, cites) => {
      const known = { ...note('It leaks.'), ...place, ...decided };
      const notes = after([known], [{ ...given, repeats: cites ? known.id : undefined }]);
      const isEqual = given.text === known.text && given.quote === known.quote;
      expect(notes).toHaveLength(given.file === 'a.ts' && (cites || isEqual) ? 1 : 2);
      expect(notes[0].state).not.toBe('resolved');
    }),
    { seed: 1 },
  );
});

test('a blocker is not lost behind a milder note with the same words', () => {
  const nit = { severity: 'nit', text: 'Off by one.', quote: 'i <= n' };
  const blocker = { ...nit, severity: 'blocker' };
  expect(after([], [nit, blocker])).toMatchObject([blocker]);
  const elsewhere = { ...blocker, quote: 'j <= m' };
  expect(after([], [blocker, elsewhere])).toMatchObject([blocker, elsewhere]);
});
