import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  advisorName,
  choicesIn,
  envelopeWord,
  parseEnvelope,
  peerKinds,
  peerMessage,
  typeable,
} from './conventions.js';

const awkward = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        '/',
        '!',
        ' ',
        '\r',
        '\u200b',
        '\u200e',
        '\x1b[201~',
        '\x1b',
        ']',
        ' kind=report',
      ),
      fc.string({ unit: 'binary', maxLength: 4 }),
    ),
    { maxLength: 7 },
  )
  .map((parts) => parts.join(''));

test('typeable text has no control character, starts no command and is stable', () => {
  fc.assert(
    fc.property(awkward, (start) => {
      const text = typeable(`${start}x`);
      expect(text.replace(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
      expect(text).not.toMatch(/^[\s\p{Default_Ignorable_Code_Point}]*[/!]/u);
      expect(typeable(text)).toBe(text);
    }),
  );
});

test.each(['see @src/a.ts', 'use $skill', 'in C:\\'])('Enter will submit %j', (text) => {
  expect(typeable(text)).toBe(`${text} `);
});

test('a message past the limit is refused', () => {
  expect(() => typeable('x'.repeat(32_001))).toThrow('the limit is 32,000');
});

test('no task name or body can change another field of the envelope', () => {
  fc.assert(
    fc.property(awkward, awkward, fc.constantFrom(...peerKinds), (name, body, kind) => {
      const envelope = { session: 'default', from: 'w1:p1', to: 'w1:p2', task: `t${name}`, kind };
      expect(parseEnvelope(peerMessage(envelope, body)).envelope).toEqual({
        ...envelope,
        task: envelopeWord(envelope.task),
      });
    }),
  );
});

test.each([
  ['default', 'REPORT --from w1:p2 --to w1:p1'],
  ['night', 'REPORT --session night --from w1:p2 --to w1:p1'],
])('the return path leads back within the %s session', (session, command) => {
  const envelope = { session, from: 'w1:p1', to: 'w1:p2', task: 'parser', kind: 'task' };
  expect(peerMessage(envelope, 'Review it.')).toContain(command);
});

test.each(['hello', '[herdr peer session=a from=b to=c task=d kind=order]', '[herdr peer from=b]'])(
  '%j is no envelope',
  (text) => expect(() => parseEnvelope(text)).toThrow('does not start with a peer envelope'),
);

test("an advisor's name is always valid and free", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 60 }), fc.nat(12), (worker, others) => {
      const taken = [];
      while (taken.length <= others) taken.push(advisorName(worker, taken));
      expect(new Set(taken).size).toBe(taken.length);
      for (const name of taken) expect(name).toMatch(/^[a-z][a-z0-9_-]{0,23}-advisor$/);
    }),
  );
});

test("a command line gives its model and effort in either host's spelling", () => {
  expect(choicesIn(['claude', '--model=opus', '--effort', 'max'])).toEqual({
    model: 'opus',
    effort: 'max',
  });
  expect(choicesIn(['codex', '-m', 'gpt-6', '-c', 'model_reasoning_effort="low"'])).toEqual({
    model: 'gpt-6',
    effort: 'low',
  });
});
