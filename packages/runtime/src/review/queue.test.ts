import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { stopAllReviews, turnReviewOff } from './control.js';
import { conversation, delayedAnswer, reviewedProject } from './fixtures/reviewed.js';
import { hasQueuedReview } from './queue.js';
import { reviewIsOn, turnReviewOn } from './state.js';
import { reviewStatus } from './status.js';

/** Leaves one review waiting for its answer. */
async function startSlowReview({ script, submit, drain, requests }, text?, signal?) {
  const answer = delayedAnswer(text);
  const before = requests.length;
  script.push(answer.line);
  await submit();
  const finished = drain(signal);
  await waitFor(() => requests.length > before);
  return { release: answer.release, finished };
}

const reviewedTurns = ({ requests }) => requests.map(({ prompt }) => /turn \d+/.exec(prompt)[0]);

test('one review runs and only the newest turn waits, in each conversation', async () => {
  const project = await reviewedProject();
  const other = { host: 'codex', session: 'two' };
  const { release, finished } = await startSlowReview(project);
  await project.submit();
  await project.submit({}, other);
  await project.submit();
  expect(await project.drain()).toEqual([]);
  release();
  expect(await finished).toHaveLength(2);
  await project.drain(undefined, other);
  expect(reviewedTurns(project)).toEqual(['turn 1', 'turn 4', 'turn 3']);
});

test('a review whose process ended is taken over once, then reported', async () => {
  const project = await reviewedProject();
  const first = new AbortController();
  const { finished } = await startSlowReview(project, undefined, first.signal);
  first.abort();
  expect(await finished).toEqual([]);

  const second = new AbortController();
  project.script.push(() => {
    second.abort();
    return { code: 'cancelled' };
  });
  await project.drain(second.signal);
  await project.drain();
  expect(reviewedTurns(project)).toEqual(['turn 1', 'turn 1']);
  expect(await project.notices()).toContain('Not reviewed');
  expect(await hasQueuedReview(project.kit, conversation)).toBe(false);
});

test.each([
  [turnReviewOff, []],
  [stopAllReviews, ['held', 'held']],
])('%o ends the running review and empties the queue', async (stop, left) => {
  const project = await reviewedProject();
  await project.turn('[CONCERN] It leaks.\n[NIT] Rename it.');
  const { finished } = await startSlowReview(project, '[NIT] Too late.');
  await project.submit();
  await stop(project.kit);
  expect(await finished).toEqual([]);
  expect(await project.submit()).toEqual({ queued: false, reason: 'off' });
  expect(await project.pending({ startsTurn: false })).toBeUndefined();
  const { conversations } = await reviewStatus(project.kit);
  expect(conversations.flatMap(({ notes }) => notes.map(({ state }) => state))).toEqual(left);
  expect(project.requests).toHaveLength(2);
});

test('a backend that throws becomes a notice', async () => {
  const { turn, notices } = await reviewedProject();
  await turn(() => Promise.reject(new Error('out of memory')));
  expect(await notices()).toContain('Not reviewed: out of memory');
  expect(await turn()).toMatchObject({ outcome: 'clean' });
});

test('turns that bring nothing to review cost nothing', async () => {
  const { kit, submit } = await reviewedProject();
  const reason = async (turn) => (await submit(turn)).reason;
  expect(await reason({ id: 'same' })).toBeUndefined();
  expect(await reason({ id: 'same' })).toBe('seen');
  expect(await reason({ toolCalls: [], reply: 'You are welcome.' })).toBe('idle');
  expect(await reason({ toolCalls: [], reply: 'A plan. '.repeat(50) })).toBeUndefined();
  expect(await reason({ ending: 'error' })).toBe('unfinished');
  kit.env.ADVISOR_NO_REVIEW = '0';
  expect(await reason({})).toBeUndefined();
  kit.env.ADVISOR_NO_REVIEW = '1';
  expect(await reason({})).toBe('suspended');
});

test('review.turns can keep review to turns that changed files, by any means', async () => {
  const { scratch, submit } = await reviewedProject('review.turns: changes');
  expect(await submit()).toEqual({ queued: false, reason: 'unchanged' });
  scratch.write({ 'new.ts': 'made by a shell command' });
  expect(await submit()).toEqual({ queued: true });
  expect(await submit()).toEqual({ queued: false, reason: 'unchanged' });
  const toolCalls = [{ name: 'Write', input: '/elsewhere', result: '' }];
  expect(await submit({ toolCalls })).toEqual({ queued: true });
});

test('review follows the repository into new worktrees, and no further', async () => {
  const { scratch, kit } = await reviewedProject();
  const tree = join(scratch.root, 'tree');
  scratch.git('worktree', 'add', '--quiet', tree);
  expect(await reviewIsOn({ ...kit, cwd: tree })).toBe(true);
  expect(await reviewIsOn({ ...kit, cwd: scratch.home })).toBe(false);
  await turnReviewOff({ ...kit, cwd: tree, caller: 'agent' });
  expect(await reviewIsOn(kit)).toBe(false);
  await expect(turnReviewOn({ ...kit, caller: 'agent' })).rejects.toMatchObject({
    code: 'user_only',
  });
});
