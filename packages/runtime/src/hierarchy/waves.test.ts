import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseTiers, tierOf } from './waves.js';

const tiersOf = (models) => Object.values(chooseTiers(models, 'claude').tiers).join(' ');

test.each([
  ['sonnet opus haiku fable', 'haiku sonnet fable'],
  ['opus sonnet', 'sonnet sonnet opus'],
  ['opus', 'opus opus opus'],
  [
    'claude-opus-5-6[1m] claude-3-5-haiku-20241022 claude-haiku-5-5 claude-sonnet-5',
    'claude-haiku-5-5 claude-sonnet-5 claude-opus-5-6[1m]',
  ],
  [
    'gpt-6.3-astra gpt-6.2-sol gpt-6-astra gpt-6-sol gpt-6-luna gpt-5.6-luna gpt-5.5',
    'gpt-6-luna gpt-6.2-sol gpt-6.3-astra',
  ],
])('ranks %s in any order', (offered, expected) => {
  const models = offered.split(' ');
  fc.assert(
    fc.property(fc.shuffledSubarray(models, { minLength: models.length }), (shuffled) => {
      expect(tiersOf(shuffled)).toBe(expected);
    }),
  );
});

test('says what it did with models that the table lacks', () => {
  expect(chooseTiers(['inherit', 'opus'], 'claude').notices[0]).toContain('left out: inherit');
  expect(chooseTiers(['s', 'm', 'l'], 'claude')).toEqual({
    tiers: { FAST: 's', CAPABLE: 'm', APEX: 'l' },
    notices: [expect.stringContaining('taken as listed')],
  });
});

test.each([
  [true, ['a', 'b'], 'FAST'],
  [true, ['a', 'b', 'c'], 'CAPABLE'],
  [true, ['src/*.ts'], 'CAPABLE'],
  [true, ['src/'], 'CAPABLE'],
  [false, ['a'], 'CAPABLE'],
])('mechanical: %s on %j is %s', (mechanical, files, tier) => {
  expect(tierOf({ id: 'a', title: 'A', needs: [], details: '', mechanical, files })).toBe(tier);
});
