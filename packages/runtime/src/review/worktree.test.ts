import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useModel } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { clean, conversation, reviewedProject } from './fixtures/reviewed.js';
import { reviewOnRequest } from './on-request.js';
import { pendingNotes } from './outbox.js';
import { conversationStatus } from './status.js';
import { submitTurn } from './submit.js';

const concern = JSON.stringify({
  notes: [{ severity: 'concern', text: 'Cents are wrong.', file: 'pay.ts', quote: 'total' }],
});

/** The main folder and a worktree, each with its own change to one file. */
async function withWorktree() {
  const project = await reviewedProject();
  const { scratch, kit } = project;
  const tree = join(scratch.root, 'tree');
  scratch.git('worktree', 'add', '--quiet', tree);
  scratch.write({ 'pay.ts': 'const total = inMain;\n' });
  writeFiles(tree, { 'pay.ts': 'const total = inTree;\n' });
  return { ...project, tree, inTree: { ...kit, cwd: tree } };
}

test("a turn in a worktree is judged by that worktree's code, and keeps its notes", async () => {
  const { kit, inTree, tree, script, drain, turn, requests } = await withWorktree();
  const there = { host: 'codex', session: 'two' };
  async function turnInTree(id: string, answer: string) {
    script.push(answer);
    const work = { prompt: 'Fix it', reply: '```\ntotal\n```', toolCalls: [] };
    await submitTurn(inTree, there, { id, ...work, startedBy: 'user', ending: 'finished' });
    await drain(undefined, there);
  }

  await turnInTree('first', concern);
  expect(await turn(clean)).toMatchObject({ outcome: 'clean', notes: [] });
  expect(await conversationStatus(kit, there)).toMatchObject({
    cwd: tree,
    notes: [{ state: 'held' }],
  });

  await turnInTree('second', concern);
  expect(requests.map(({ prompt }) => prompt.match(/inMain|inTree/g))).toEqual([
    ['inTree'],
    ['inMain'],
    ['inTree'],
  ]);
  expect((await pendingNotes(kit, there))?.text).toContain('Cents are wrong.');
  expect(await pendingNotes(kit, conversation)).toBeUndefined();
});

test("a diff is the worktree's own, and so are the notes kept under a name", async () => {
  const { scratch, kit, inTree } = await withWorktree();
  const model = await useModel(({ userText }) => (userText.includes('inTree') ? concern : clean));
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
  const notesOf = async (where) => (await reviewOnRequest(where, { session: 'work' })).notes;

  expect(await notesOf(inTree)).toMatchObject([{ state: 'held' }]);
  expect(await notesOf(kit)).toEqual([]);
  writeFiles(inTree.cwd, { 'app/new.ts': '' });
  expect(await notesOf({ ...kit, cwd: join(inTree.cwd, 'app') })).toMatchObject([
    { state: 'delivered' },
  ]);
  const seen = model.requests.map(({ userText }) => [...new Set(userText.match(/inMain|inTree/g))]);
  expect(seen).toEqual([['inTree'], ['inMain'], ['inTree']]);
});
