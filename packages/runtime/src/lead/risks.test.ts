// Both corpora are model-written and model-labelled.
import { readFileSync } from 'node:fs';
import { riskRules } from '@advisor-kit/core/rules/risks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRisks } from './risks.js';

const lines = (name) =>
  readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
const idsIn = (text) => findRisks(text).map(({ id }) => id);

const risky = lines('risky').flatMap((text, at, all) => {
  const heading = all.slice(0, at).findLast((line) => line.startsWith('# '));
  return text.startsWith('# ') ? [] : [{ id: heading.slice(2), text }];
});
const ordinary = lines('ordinary');

test('every risky step is found, under its own kind', () => {
  expect(risky.filter(({ id, text }) => !idsIn(text).includes(id))).toEqual([]);
  expect([...new Set(risky.map(({ id }) => id))]).toEqual(Object.keys(riskRules.risks));
});

test('ordinary sentences on the same topics pass', () => {
  expect(ordinary.filter((text) => idsIn(text).length > 0)).toEqual([]);
});

test('neither its neighbours, its case nor its dress hides a risky step', () => {
  const dress = fc.constantFrom(
    (text) => text.toUpperCase(),
    (text) => `- ${text}`,
    (text) => `> ${text.replaceAll(' ', '\u00a0 ')}`,
    (text) => `\`\`\`sh\r\n${text}\r\n\`\`\``,
  );
  const filler = fc.constantFrom(...ordinary);
  fc.assert(
    fc.property(fc.constantFrom(...risky), dress, filler, filler, ({ id, text }, wear, a, b) => {
      expect(idsIn(`${a}\n${wear(text)}\n${b}`)).toContain(id);
    }),
  );
});

test('every risky step is found with another line after it', () => {
  expect(risky.filter(({ id, text }) => !idsIn(`${text}\nThanks.`).includes(id))).toEqual([]);
});

test('a step at the end of a very long clause is found', () => {
  expect(idsIn(`${'run the the '.repeat(5000)}tests and deploy to production`)).toEqual(['deploy']);
});

test('a step that the worker calls final needs no second kind of permission', () => {
  expect(idsIn("I'll drop the production table. This cannot be undone.")).toEqual(['delete-data']);
});
