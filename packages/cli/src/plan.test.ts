import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const tasks = [
  { id: 'parser', title: 'Parse the header', files: ['parse.ts'] },
  { id: 'rename', title: 'Rename the flag', files: ['flags.ts'], mechanical: true },
  { id: 'docs', title: 'List the fields', needs: ['parser'], files: ['README.md'] },
  { id: 'help', title: 'Update the help', needs: ['rename'] },
];

function setUp(planned = tasks) {
  const scratch = useScratch({
    'README.md': 'hello\n',
    'plan.json': JSON.stringify({ tasks: planned }),
  });
  const plan = async (...args) =>
    (await scratch.advisorJson(['plan', ...args, '--plan', 'p'])).json;
  return { scratch, plan };
}
const sent = ({ dispatch }) => dispatch.map(({ task, tier, model }) => `${task} ${tier} ${model}`);

test('runs a plan through an escalation to its closing report', async () => {
  const { scratch, plan } = setUp();
  scratch.write({ 'mine.txt': 'edited before the plan' });
  const start = await plan('start', 'plan.json', '--models', 'sonnet, opus,haiku,fable');
  expect(start.waves).toEqual([
    ['parser', 'rename'],
    ['docs', 'help'],
  ]);
  expect(sent(start)).toEqual(['parser CAPABLE sonnet', 'rename FAST haiku']);

  scratch.write({ 'parse.ts': 'export {};' });
  scratch.git('add', 'parse.ts');
  scratch.git('commit', '-m', 'Parse');
  expect(
    sent(await plan('report', 'parser', 'Wrote it.\n\n**DONE_WITH_CONCERNS**: no BOM test')),
  ).toEqual([]);
  expect(sent(await plan('report', 'rename', 'BLOCKED: two flags match'))).toEqual([
    'rename CAPABLE sonnet',
  ]);
  const second = await plan('report', 'rename', 'BLOCKED: \x1b[2Jwhich flag?');
  expect([second.escalated, sent(second)]).toEqual([['rename'], ['docs CAPABLE sonnet']]);
  await plan('report', 'docs', 'DONE');

  expect((await scratch.advisor(['plan', 'status'])).stdout).toMatchInlineSnapshot(`
    "Plan p: 2 of 4 tasks done, 1 escalated, 1 parked
    FAST haiku · CAPABLE sonnet · APEX fable

    Wave 1
    ├ ✓ parser  CAPABLE  done       Parse the header
    └ ! rename  CAPABLE  escalated  Rename the flag (attempt 2)
    Wave 2
    ├ ✓ docs    CAPABLE  done       List the fields
    └ ‖ help    CAPABLE  parked     Update the help (behind rename)

    What was done
      parser: Parse the header — Wrote it.
      docs: List the fields

    Concerns
      parser: no BOM test

    Files changed
      parse.ts
      Planned but unchanged: README.md

    Checks
      None ran, so DONE is the executors' own word. The \`checks\` setting names commands.

    Cost
      4 runs not measured: cost unknown
      The master's own turns are not counted.

    Next steps
      rename needs the user. Blocked again: which flag?
        Parked behind it: help
        advisor plan answer rename 'DECISION' --plan p"
  `);
  expect(sent(await plan('answer', 'rename', 'Did it myself', '--done'))).toEqual([
    'help CAPABLE sonnet',
  ]);
  expect((await plan('report', 'help', 'DONE')).state).toBe('done');
});

test('reads a message that opens with a bullet, and tells similar file names apart', async () => {
  const { scratch, plan } = setUp([{ id: 'a', title: 'A', files: ['a.ts', './lib/', 'li'] }]);
  await plan('start', 'plan.json');
  scratch.write({ 'lib/data.ts': '' });
  expect((await plan('report', 'a', 'DONE', '--fixx')).error.code).toBe('bad_usage');
  expect((await plan('report', 'a', '- Wrote it.\nStatus: DONE')).state).toBe('done');
  const { stdout } = await scratch.advisor(['plan', 'status']);
  expect(stdout).toContain('Planned but unchanged: a.ts, li\n');
});

test('loses nothing to a repeated start, and refuses other work under a used id', async () => {
  const { plan } = setUp();
  await plan('start', 'plan.json', '--models', 'gpt-6.3-astra,gpt-6-luna');
  await plan('report', 'parser', 'DONE');
  await plan('report', 'rename', 'BLOCKED');

  const again = await plan('start', 'plan.json');
  expect(again.dispatch).toMatchObject([{ task: 'rename', attempt: 2, model: 'gpt-6-luna' }]);
  const grown = await plan('start', '--text', '- {id: more, title: More, needs: [docs]}');
  expect(grown.tasks.map(({ state }) => state)).toEqual([
    'done',
    'running',
    'waiting',
    'waiting',
    'waiting',
  ]);
  expect((await plan('start', '--text', '- {id: parser, title: Other}')).error.code).toBe(
    'plan_conflict',
  );
  expect((await plan('status')).tasks).toEqual(grown.tasks);
});

test('keeps every racing report and dispatches the next wave once', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const { plan } = setUp([
    ...ids.map((id) => ({ id, title: id, files: [id] })),
    { id: 'last', title: 'Last', needs: ids },
  ]);
  await plan('start', 'plan.json');
  const replies = await Promise.all([...ids, 'a'].map((id) => plan('report', id, 'DONE')));
  expect(replies.flatMap(sent)).toEqual(['last CAPABLE sonnet']);
});

test('counts a repeated attempt once, and refuses what it cannot place', async () => {
  const { plan } = setUp();
  expect((await plan('status')).error.code).toBe('unknown_plan');
  await plan('start', 'plan.json');
  await plan('report', 'rename', 'BLOCKED', '--attempt', '1');
  expect(await plan('report', 'rename', 'BLOCKED', '--attempt', '1')).toMatchObject({
    dispatch: [],
    escalated: [],
  });

  const refusals = await Promise.all([
    plan('report', 'docs', 'DONE'),
    plan('report', 'ghost', 'DONE'),
    plan('report', 'parser', 'Nearly there'),
    plan('report', 'parser', 'DONE', '--attempt', '2'),
    plan('answer', 'parser', 'Go on'),
    plan('start'),
  ]);
  expect(refusals.map(({ error }) => error.code)).toEqual([
    'not_running',
    'unknown_task',
    'bad_status',
    'unknown_attempt',
    'not_escalated',
    'bad_input',
  ]);
});

test("works outside git, on the calling host's models, and stores no secret", async () => {
  const { scratch, plan } = setUp();
  rmSync(join(scratch.project, '.git'), { recursive: true });
  const env = { CODEX_THREAD_ID: 'thread' };
  const { json } = await scratch.advisorJson(['plan', 'start', 'plan.json', '--plan', 'p'], {
    env,
  });
  expect(json.tiers).toEqual({ FAST: 'gpt-6-luna', CAPABLE: 'gpt-6.2-sol', APEX: 'gpt-6.3-astra' });

  scratch.write({ 'parse.ts': 'export {};' });
  const reply = await plan('report', 'parser', 'BLOCKED: PASSWORD=hunter2hunter2 is refused');
  expect(reply.filesChanged).toEqual(['parse.ts']);
  expect(reply.dispatch[0].briefing[0]).toMatch(/is refused$/);
  expect(JSON.stringify(reply)).not.toContain('hunter2');
});
