import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelRules } from './generated/models.js';
import { effortAbove, mergeChoices, pair, vendorIds, vendorOfModel } from './pairing.js';

const ready = { installed: true };
const limited = { installed: true, limitedUntil: '2030-01-01T00:00:00Z' };
const missing = { installed: false };
const paired = (worker, vendors = {}, choice = {}) =>
  pair({ worker, choice, vendors: { claude: ready, codex: ready, ...vendors } });

test.each([
  ['gpt-6-astra', 'claude'],
  ['openai/GPT-5.5', 'claude'],
  ['o3', 'claude'],
  ['claude-opus-5-6', 'codex'],
  ['us.anthropic.claude-sonnet-5', 'codex'],
  ['opus', 'codex'],
  ['deepseek-v4', 'codex'],
  [undefined, 'codex'],
])('a %s worker is advised through %s', (model, via) => {
  const { vendors, defaultEffort } = modelRules;
  expect(paired({ model })).toMatchObject({
    via,
    model: vendors[via].model,
    effort: defaultEffort,
  });
});

test("the catalog's top model replaces the table's, at an effort that it accepts", () => {
  const top = { model: 'gpt-7', efforts: ['low', 'medium'] };
  expect(paired({}, { codex: { ...ready, top } })).toMatchObject({
    model: 'gpt-7',
    effort: 'medium',
  });
});

test.each([limited, missing])("falls back to the worker's family one rung up", (claude) => {
  const pairing = paired({ model: 'gpt-6-sol', effort: 'medium' }, { claude });
  expect(pairing).toMatchObject({ via: 'codex', effort: 'high', fallback: true, sameFamily: true });
  expect(pairing.reason).toContain('blind spots');
});

test('a worker of a third family falls back without sharing a family', () => {
  expect(paired({ model: 'gemini-4' }, { codex: missing })).toMatchObject({
    via: 'claude',
    sameFamily: false,
  });
});

test.each([
  ['xhigh', 'max'],
  ['max', 'max'],
  ['ultra', 'max'],
  ['LOW', 'medium'],
  [undefined, 'xhigh'],
])('above a Codex worker at %s comes %s', (effort, above) => {
  expect(effortAbove('codex', effort)).toBe(above);
});

test('with no vendor ready, the reason names both obstacles', () => {
  const { via, reason } = paired({ model: 'opus' }, { codex: missing, claude: limited });
  expect(via).toBe('claude');
  expect(reason).toMatch(/Claude Code is out of quota.*Codex is not installed/);
});

test('an explicit choice never falls back; otherwise a ready vendor is always found', () => {
  const state = fc.constantFrom(ready, limited, missing);
  const model = fc.constantFrom('gpt-6-sol', 'sonnet', 'qwen3', undefined);
  const via = fc.constantFrom('claude', 'codex', undefined);
  fc.assert(
    fc.property(model, state, state, via, (model, claude, codex, via) => {
      const vendors = { claude, codex };
      const pairing = paired({ model }, vendors, { via });
      if (via) expect(pairing).toMatchObject({ via, fallback: false });
      else if (claude === ready || codex === ready) expect(vendors[pairing.via]).toBe(ready);
      expect(pairing.sameFamily).toBe(vendorOfModel(model) === pairing.via);
    }),
  );
});

test.each([
  [{ via: 'codex', effort: 'ultra' }, /low, medium, high, xhigh, max/],
  [{ via: 'api', model: 'm' }, /--base-url/],
  [{ via: 'claude', baseUrl: 'http://localhost' }, /--via api/],
])('%o is refused with a remedy', (choice, remedy) => {
  expect(() => paired({}, {}, choice)).toThrow(
    expect.objectContaining({ exitCode: 2, remedy: expect.stringMatching(remedy) }),
  );
});

test("a flag for another backend drops the config's model and endpoint", () => {
  const configured = { model: 'llama', baseUrl: 'http://localhost/v1' };
  expect(mergeChoices(configured, { via: 'claude' })).toEqual({ via: 'claude' });
  expect(mergeChoices(configured, { model: 'openai/gpt-6' })).toMatchObject({ via: 'api' });
  expect(mergeChoices({ via: 'codex' }, { model: 'opus' })).toMatchObject({ via: 'claude' });
});

test('the rules describe each vendor, and pair each family with one of them', () => {
  expect(Object.keys(modelRules.vendors)).toEqual(vendorIds);
  expect(vendorIds).toEqual(expect.arrayContaining(Object.values(modelRules.pairing)));
});

test('an ACP agent advises when it is named, or when neither vendor can', () => {
  const none = { claude: { installed: false }, codex: { installed: false } };
  const via = (family, more = {}) =>
    pair({
      worker: { family },
      choice: {},
      vendors: none,
      agents: ['opencode', 'gemini'],
      ...more,
    });
  expect(via('claude')).toMatchObject({ via: 'gemini', model: 'default', sameFamily: false });
  expect(via('gemini').via).toBe('opencode');
  expect(via('gemini', { agents: ['gemini'] })).toMatchObject({ via: 'gemini', sameFamily: true });
  const waiting = { ...none, codex: { installed: true, limitedUntil: '2027-01-01T00:00:00Z' } };
  expect(via('claude', { vendors: waiting }).via).toBe('codex');
  expect(via('gpt', { choice: { via: 'hermes', model: 'gpt-6' } })).toMatchObject({
    via: 'hermes',
    sameFamily: true,
  });
});
