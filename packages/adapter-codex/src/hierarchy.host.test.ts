import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import {
  codeStep,
  inOrder,
  type ModelRequest,
  mcpStep,
  shellStep,
} from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const call = (name, input) => ({ calls: [{ name, namespace: 'collaboration', input }] });
const spawn = (type, task_name, model, message) =>
  call('spawn_agent', {
    agent_type: `hierarchy-${type}`,
    task_name,
    model,
    message,
    fork_turns: 'none',
  });
const kit = (tool, input) => mcpStep('advisor-kit', tool, { plan: 'p', ...input });
const patch = (file) =>
  codeStep(
    `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+text\n*** End Patch`)}))`,
  );
const isAdvisor = ({ system }) => system.includes('# Advise an executor');
const isExecutor = ({ system }) =>
  !isAdvisor({ system }) && system.includes('# Execute one subtask');
const guardIsOn = ({ allText }) => allText.includes("[advisor-kit] The advisor's guard is on");

/** An agent's script as a generator: each `yield` is a step, and gives back the next request. */
function agent(steps: (first: ModelRequest) => Generator) {
  let running;
  return (request) => {
    running ??= steps(request);
    const { value } = running.next(request);
    return typeof value === 'function' ? value(request) : (value ?? 'Idle.');
  };
}

function* until(text) {
  for (let waits = 0; waits < 12; waits++) {
    const request = yield call('wait_agent', { timeout_ms: 10_000 });
    if (request.allText.includes(text)) return;
  }
}

async function installed(script) {
  const scratch = useScratch();
  const model = await useModel(script);
  await addCodex(scratch, model);
  expect((await scratch.advisor(['install', 'codex', '--yes'])).exitCode).toBe(0);
  const run = (input, ...more) =>
    scratch.run('codex', ['exec', '-s', 'workspace-write', ...more, '-'], { input });
  return { scratch, model, run };
}

test('Codex runs two waves, with an advisor that has no tools and three consults', async () => {
  const tasks = [
    { id: 'docs', title: 'Document it', needs: ['parser'], files: ['docs.md'], mechanical: true },
    { id: 'parser', title: 'Parse the header', files: ['parse.ts'] },
  ];
  const master = agent(function* () {
    let reply = yield kit('plan_start', { text: JSON.stringify({ tasks }) });
    for (const _ of tasks) {
      const [, task, model, subtask] =
        /(\w+): model (\S+) .*?subtask (ah_\w{12}_\d)/.exec(
          reply.toolResults.at(-1).replaceAll('\\n', '\n'),
        ) ?? [];
      yield spawn('executor', `${subtask}_try_1`, model, `Subtask: ${subtask} (${task})`);
      yield* until(`Finished ${task}`);
      yield patch('by-master.ts');
      reply = yield kit('plan_report', { task, status: `Finished ${task}.\nDONE`, attempt: 1 });
    }
    return reply.toolResults.at(-1);
  });
  const parser = agent(function* ({ raw }) {
    const subtask = /Subtask: (ah_\w+)/.exec(raw)?.[1];
    const ask = (n) => spawn('advisor', `${subtask}_advice_${n}`, 'gpt-6.3-astra', `Question ${n}`);
    for (const n of [1, 2, 3]) {
      yield ask(n);
      yield* until(`Advice ${n}`);
    }
    yield ask(4);
    yield call('followup_task', { target: `${subtask}_advice_1`, message: 'Question 5' });
    yield patch('other.ts');
    yield patch('parse.ts');
    yield shellStep('touch stray.ts');
    return 'Finished parser.\nDONE';
  });
  const { scratch, model, run } = await installed((request) => {
    if (isExecutor(request))
      return request.raw.includes('(parser)') ? parser(request) : 'Finished docs.\nDONE';
    if (!isAdvisor(request)) return master(request);
    if (request.toolResults.length === 0) return shellStep('touch advisor-was-here')(request);
    return `1. Advice ${/Question (\d)/.exec(request.raw)?.[1]}`;
  });
  await trustCodexHooks(scratch);
  await scratch.advisor(['config', 'set', 'checks', 'test -f parse.ts']);
  const { stdout } = await run('$advisor-hierarchy add a parser');

  expect(model.requests[0]?.allText).toContain('# Lead a hierarchy');
  const executors = model.requests.filter(isExecutor);
  expect([...new Set(executors.map(({ model }) => model))]).toEqual(['gpt-6.2-sol', 'gpt-6-luna']);
  expect(executors.every(guardIsOn)).toBe(true);
  const parserSaw = executors.at(-2)?.allText;
  expect(parserSaw).toContain('has had its 3 consults');
  expect(parserSaw).toContain('An advisor answers once');
  expect(parserSaw).toContain('may change only parse.ts');
  expect(model.requests.at(-1)?.allText).toContain('executors make every change');

  const answers = model.requests.filter((it) => isAdvisor(it) && it.toolResults.length > 0);
  expect(answers.map(({ model, toolResults }) => [model, ...toolResults])).toEqual(
    Array(3).fill(['gpt-6.3-astra', expect.stringContaining('The advisor has no tools')]),
  );
  const refused = ['advisor-was-here', 'other.ts', 'by-master.ts'];
  expect(refused.filter((file) => existsSync(join(scratch.project, file)))).toEqual([]);
  expect(stdout).toMatch(/outside its files while it ran: stray.ts.*Checks.{1,6}Passed/s);
  expect(stdout).toMatch(/3 advisor runs on gpt-6.3-astra: 720 tokens, cost unknown/);
  expect(stdout).toMatch(/1 executor run on gpt-6-luna: 120 tokens/);
  expect(stdout).toMatch(/2 of 2 tasks done[\s\S]*3 consults[\s\S]*Files changed.{1,6}parse\.ts/s);
});

test('an executor that cannot spawn consults the kit, and a left plan locks nobody out', async () => {
  const master = agent(function* () {
    const tasks = ['a', 'b', 'c'].map((id) => ({ id, title: id, files: [id] }));
    const { raw } = yield kit('plan_start', { text: JSON.stringify(tasks) });
    const subtasks = raw.match(/ah_\w{12}_\d/g);
    // Codex gives this model no tool that starts an agent.
    yield spawn('executor', `${subtasks[0]}_try_1`, 'gpt-5.6-luna', `Subtask: ${subtasks[0]}`);
    yield* until('Finished a');
    yield `${subtasks.length} at once.`;
    yield patch('for-user.ts');
  });
  const consult = mcpStep('advisor-kit', 'consult', { question: 'How?', task: 'ah_a' });
  const executor = inOrder(consult, 'Finished a.\nDONE');
  const { scratch, model, run } = await installed((request) => {
    if (isExecutor(request)) return executor(request);
    return request.fromAdvisor ? 'Split on the first colon.' : master(request);
  });
  await trustCodexHooks(scratch);
  expect((await run('$advisor-hierarchy do three things')).stdout).toContain('2 at once.');
  expect(model.requests.findLast(isExecutor)?.allText).toContain('Split on the first colon');

  await run('Never mind the plan, write it yourself', 'resume', '--last');
  expect(existsSync(join(scratch.project, 'for-user.ts'))).toBe(true);
});

test('the skill stays hidden until named, and untrusted hooks announce no guard', async () => {
  const master = inOrder(
    spawn('executor', 'ah_a_try_1', 'gpt-6-luna', 'Subtask: ah_a'),
    call('wait_agent', { timeout_ms: 120_000 }),
    'Done.',
  );
  const { model, run } = await installed((request) =>
    isExecutor(request) ? 'DONE' : master(request),
  );
  await run('Do a large task in many steps');

  expect(model.requests[0]?.raw).toContain('executor-advisor');
  expect(model.requests[0]?.raw).not.toContain('advisor-hierarchy');
  expect(model.requests.filter(isExecutor).map(guardIsOn)).toEqual([false]);
});
