// Model-written and model-labelled replies. They are varied on purpose, and show no frequencies.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readReply } from './index.js';

const file = new URL('../fixtures/model-written-replies.jsonl', import.meta.url);
const cases = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

// Only a reply that is no whole review has an `outcome`.
test.each(cases)('$name', ({ reply, notes, outcome }) => {
  const read = readReply(reply);
  expect(read.notes).toMatchObject(
    notes.map(({ severity, contains }) => ({ severity, text: expect.stringContaining(contains) })),
  );
  expect(read.flaw !== undefined).toBe(outcome !== undefined);
  for (const [index, { text }] of read.notes.entries()) {
    expect(text).not.toMatch(/<\/|severity|let me know/i);
    for (const other of notes.toSpliced(index, 1)) expect(text).not.toContain(other.contains);
  }
});
