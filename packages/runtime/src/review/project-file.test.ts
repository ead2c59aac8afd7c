// The worker can write `.advisor.yaml` and run commands. Neither may pass for a clean review.
import { expect, test } from 'vitest';
import { turnReviewOff } from './control.js';
import { clean, conversation, reviewedProject } from './fixtures/reviewed.js';
import { conversationStatus } from './status.js';

const editing = (path) => ({
  toolCalls: [{ name: 'write', input: JSON.stringify({ path, text: 'x' }), result: 'ok' }],
});

test("a turn that a project's denied paths hide is partial, and resolves nothing", async () => {
  const { scratch, turn, submit, drain } = await reviewedProject('denyPaths: [private]');
  await turn('[CONCERN] It leaks.');
  scratch.write({ '.advisor.yaml': 'denyPaths: [pay.ts]' });
  await submit(editing('pay.ts'));
  expect(await drain()).toMatchObject([{ outcome: 'partial', notes: [{ state: 'held' }] }]);
  await submit(editing('private/plan.txt'));
  expect(await drain()).toMatchObject([{ outcome: 'clean', notes: [{ state: 'resolved' }] }]);
});

test.each(['all', 'changes'])('a project cannot set review.turns to %s', async (value) => {
  const { scratch, turn, submit } = await reviewedProject();
  scratch.write({ '.advisor.yaml': `review.turns: ${value}` });
  await turn(clean);
  expect(await submit()).toEqual({ queued: true });
  expect(await submit({ toolCalls: [] })).toEqual({ queued: false, reason: 'idle' });
});

test('an agent that turns review off clears no unconfirmed note', async () => {
  const { kit, turn } = await reviewedProject();
  await turn('[CONCERN] It leaks.');
  await turnReviewOff({ ...kit, caller: 'agent' });
  expect(await conversationStatus(kit, conversation)).toMatchObject({ notes: [{ state: 'held' }] });
});

test('a broken project file leaves no earlier "clean" in the status', async () => {
  const { scratch, kit, turn, submit } = await reviewedProject();
  await turn(clean);
  scratch.write({ '.advisor.yaml': 'denyPaths: [' });
  await expect(submit()).rejects.toThrow('.advisor.yaml');
  expect((await conversationStatus(kit, conversation))?.last?.outcome).toBe('not_reviewed');
});
