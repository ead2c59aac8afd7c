import fc from 'fast-check';
import { expect, test } from 'vitest';
import { familyOfModel, isDowngrade } from './pairing.js';

test.each([
  ['us.anthropic.claude-sonnet-5', 'claude'],
  ['openai/GPT-5.5', 'gpt'],
  ['models/gemini-4-flash', 'gemini'],
  ['ollama/qwen3:8b', 'qwen'],
  ['mixtral-8x7b', 'mistral'],
  ['ollama/house', undefined],
])('%s is of the family %s', (model, family) => {
  expect(familyOfModel(model)).toBe(family);
});

test.each([
  ['claude-fable-5-1[1m]', 'claude-opus-5-6', true],
  ['gpt-6-astra', 'gpt-5.5', true],
  ['gpt-6', 'gpt-6-mini-2026-08-01', true],
  ['gemini-4-flash', 'gemini-4-flash-lite', true],
  ['gemini-4-pro', 'gemini-4-pro-preview-05-06', false],
  ['opus', 'claude-opus-5-6-20261101', false],
  ['claude-opus-5', 'claude-opus-5-20261101', false],
  ['gpt-6-astra', 'my-deployment', false],
  ['sonnet', 'claude-opus-4-8', false],
])('%s answered by %s is a downgrade: %s', (asked, answered, expected) => {
  expect(isDowngrade(asked, answered)).toBe(expected);
});

test('two models are never each below the other', () => {
  const part = fc.constantFrom('gpt', 'claude', 'opus', 'haiku', 'mini', '5', '6.3', '20261101');
  const model = fc.array(part, { maxLength: 4 }).map((parts) => parts.join('-'));
  fc.assert(fc.property(model, model, (a, b) => !(isDowngrade(a, b) && isDowngrade(b, a))));
});
