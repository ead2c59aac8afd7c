import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { clean, conversation, reviewedProject } from './fixtures/reviewed.js';
import { beginTurn } from './submit.js';

const subagent = { toolCalls: [{ kind: 'agent', name: 'Agent', input: '{}', result: 'Fine.' }] };
const fromScreen = { toolCalls: [], toolCallsUnknown: true };
const other = { host: 'codex', session: 'two' };

async function setUp(config) {
  const project = await reviewedProject(config);
  const begin = () => beginTurn(project.kit, conversation);
  const shown = () => project.requests.at(-1).prompt.match(/(?<=^\+)\w+/gm) ?? [];
  return { ...project, begin, shown };
}

test("a subagent's file is shown though it is committed, and the user's own edit is not", async () => {
  const { scratch, turn, submit, drain, begin, shown } = await setUp();
  await turn(clean);
  scratch.write({ 'mine.ts': 'byUser\n' });
  await begin();
  scratch.write({ 'new.ts': 'bySubagent\n' });
  // A prompt that is typed during a turn.
  await begin();
  scratch.git('add', 'new.ts');
  scratch.git('commit', '-qm', 'Add');
  await submit(subagent);
  expect(await drain()).toMatchObject([{ outcome: 'clean' }]);
  expect(shown()).toEqual(['bySubagent']);
});

test.each([
  ['was replaced in the queue', ({ submit }) => submit()],
  ['was interrupted', ({ submit }) => submit({ ending: 'interrupted' })],
  ['got no review', ({ turn }) => turn({ code: 'overloaded' })],
])('the change of a turn that %s goes with the next, once', async (_, end) => {
  const project = await setUp();
  const { scratch, turn, begin, shown } = project;
  scratch.write({ 'a.ts': 'first\n' });
  await end(project);
  await begin();
  scratch.write({ 'b.ts': 'second\n' });
  await turn(clean);
  expect(shown()).toEqual(['first', 'second']);
  await turn(clean);
  expect(shown()).toEqual([]);
});

test('what a background task writes between two turns is shown', async () => {
  const { scratch, submit, drain, turn, begin, shown } = await setUp();
  await submit({ background: ['a subagent'] });
  await drain();
  scratch.write({ 'a.ts': 'late\n' });
  await begin();
  await turn(clean);
  expect(shown()).toEqual(['late']);
});

test('a turn read from a screen has the change, or else a gap', async () => {
  const { scratch, submit, drain, shown } = await setUp();
  scratch.write({ 'a.ts': 'first\n' });
  await submit(fromScreen, other);
  expect(await drain(undefined, other)).toMatchObject([{ outcome: 'partial' }]);
  expect(shown()).toEqual(['first']);
  scratch.write({ 'b.ts': 'second\n' });
  await submit(fromScreen, other);
  expect(await drain(undefined, other)).toMatchObject([{ outcome: 'clean' }]);
  expect(shown()).toEqual(['second']);
});

test('a repository that git cannot read is a gap', async () => {
  const { scratch, turn } = await setUp();
  rmSync(join(scratch.project, '.git/HEAD'));
  expect(await turn(clean)).toMatchObject({ outcome: 'partial' });
});

test('review follows the worker into a worktree, and not into a plain folder', async () => {
  const { scratch, submit, drain, turn, begin, shown } = await setUp();
  scratch.write({ 'mine.ts': 'byUser\n' });
  await turn(clean);
  await begin();
  const tree = join(scratch.project, '.trees/one');
  scratch.git('worktree', 'add', '-q', tree);
  writeFiles(tree, { 'a.ts': 'first\n' });
  await submit({ cwd: tree });
  expect(await drain()).toMatchObject([{ outcome: 'clean' }]);
  expect(shown()).toEqual(['first']);
  writeFiles(tree, { 'b.ts': 'second\n' });
  await submit({ cwd: scratch.home });
  await drain();
  expect(shown()).toEqual(['second']);
});

test('an edit is sent once, and whole where git ignores its file', async () => {
  const { scratch, submit, drain, requests } = await setUp();
  const files = { 'a.ts': 'tracked', 'local.ts': 'ignored' };
  scratch.write({ ...files, '.git/info/exclude': 'local.ts' });
  const edit = ([path, input]) => ({
    kind: 'edit',
    name: 'Write',
    paths: [path],
    input,
    result: '',
  });
  await submit({ toolCalls: Object.entries(files).map(edit) });
  await drain();
  expect(requests[0].prompt.match(/tracked|ignored/g)).toEqual(['ignored', 'tracked']);
});
