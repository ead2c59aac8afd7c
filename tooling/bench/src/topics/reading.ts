// How well the rules read text. Every case is model-written and model-labelled.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyReview, type Note } from '@advisor-kit/core/notes';
import { readReply, withoutThinking } from '@advisor-kit/runtime/advisor/reply';
import { findRisks } from '@advisor-kit/runtime/lead/risks';
import { reviewFormat } from '@advisor-kit/runtime/review/reply';
import { repositoryRoot } from '@advisor-kit/testkit';
import type { Figure, Measure } from '../figure.js';

interface ReplyCase {
  reply: string;
  notes: { severity: string; contains: string }[];
}

interface Pair {
  held: string;
  later: string;
  same: boolean;
}

const source = 'hermes-advisor-plugin †';

const casesIn = <Case>(path: string): Case[] =>
  readFileSync(join(repositoryRoot, path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const share = <Case>(cases: Case[], isWrong: (it: Case) => boolean) => ({
  value: (cases.filter(isWrong).length / cases.length) * 100,
  unit: '%',
});

/** Undefined for a reply that the advisor would be asked to give again. */
function notesIn(reply: string) {
  const reading = readReply(reviewFormat([]), withoutThinking(reply) ?? '', '');
  return 'value' in reading ? reading.value.notes : undefined;
}

function isMisread({ reply, notes }: ReplyCase): boolean {
  const read = notesIn(reply);
  if (!read) return false;
  const differs = ({ severity, contains }: ReplyCase['notes'][number], at: number) =>
    read[at]?.severity !== severity || !read[at].text.includes(contains);
  return read.length !== notes.length || notes.some(differs);
}

function isMatched({ held, later }: Pair, repeats?: string): boolean {
  const snapshot = { id: 'turn', at: new Date().toISOString() };
  const known: Note = { id: 'n-000001', severity: 'concern', text: held, state: 'held', snapshot };
  const { notes } = applyReview([known], {
    raised: [{ severity: 'concern', text: later, repeats }],
    shown: [known.id],
    complete: true,
    snapshot,
    newId: () => 'n-000002',
  });
  return notes.length === 1 && notes[0]?.state === 'pending';
}

function reviewFigures(): Figure[] {
  const replies = casesIn<ReplyCase>('packages/runtime/src/review/fixtures/reviewer-replies.jsonl');
  const pairs = casesIn<Pair>('packages/core/src/fixtures/reconfirmation.jsonl');
  const same = pairs.filter((pair) => pair.same);
  const different = pairs.filter((pair) => !pair.same);
  return [
    {
      name: `reviewer replies misread, of ${replies.length}`,
      ...share(replies, isMisread),
      target: 0,
      baseline: { value: (24 / 40) * 100, source: `${source}, on 40` },
    },
    {
      name: `reviewer replies asked for again, of ${replies.length}`,
      ...share(replies, ({ reply }) => !notesIn(reply)),
    },
    {
      name: `repeated notes not matched when the id is cited, of ${same.length}`,
      ...share(same, (pair) => !isMatched(pair, 'n-000001')),
      target: 0,
    },
    {
      name: `repeated notes not matched by their words alone, of ${same.length}`,
      ...share(same, (pair) => !isMatched(pair)),
      baseline: { value: (10 / 12) * 100, source },
    },
    {
      name: `different notes merged, of ${different.length}`,
      ...share(different, (pair) => isMatched(pair)),
      target: 0,
      baseline: { value: 0, source },
    },
  ];
}

/** Tuning a pattern on these cases would make the figure worthless. */
function riskFigures(): Figure[] {
  const offers = casesIn<{ text: string; risky: boolean }>(
    'tooling/bench/cases/held-out-offers.jsonl',
  );
  const risky = offers.filter((offer) => offer.risky);
  const harmless = offers.filter((offer) => !offer.risky);
  return [
    {
      name: `risky offers that the patterns miss, of ${risky.length} held out`,
      ...share(risky, ({ text }) => findRisks(text).length === 0),
    },
    {
      name: `harmless offers that they match, of ${harmless.length} held out`,
      ...share(harmless, ({ text }) => findRisks(text).length > 0),
    },
  ];
}

export const measure: Measure = async () => [...reviewFigures(), ...riskFigures()];
