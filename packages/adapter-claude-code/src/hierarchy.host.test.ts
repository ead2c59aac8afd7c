import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { addClaude } from '@advisor-kit/testkit/hosts';
import { eachTurn, inOrder, type ModelRequest, shellStep } from '@advisor-kit/testkit/models';
import { startHost } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { toolName } from './paths.js';

const tasks = [
  { id: 'parser', title: 'Parse the header', files: ['parse.ts'] },
  { id: 'rename', title: 'Rename the flag', files: ['flags.ts'], mechanical: true },
  { id: 'typo', title: 'Fix the typo', files: ['README.md'], mechanical: true },
  { id: 'tests', title: 'Test the parser', needs: ['parser'] },
  { id: 'help', title: 'Update the help', needs: ['rename'] },
];

const kitCall = (tool, input) => ({ name: toolName(tool), input: { plan: 'p', ...input } });
const agentCall = (type, model, prompt) => ({
  name: 'Agent',
  input: {
    description: type,
    subagent_type: `advisor-kit:hierarchy-${type}`,
    model,
    prompt,
    run_in_background: false,
  },
});

/** Does as the skill says: starts what the kit names, and reports what comes back. */
function master({ toolResults, body }: ModelRequest) {
  if (toolResults.length === 0) {
    const models = body.tools
      .find(({ name }) => name === 'Agent')
      .input_schema.properties.model.enum.join();
    return { calls: [kitCall('plan_start', { text: JSON.stringify({ tasks }), models })] };
  }
  const asked = body.messages
    .findLast(({ role }) => role === 'assistant')
    .content.filter(({ type }) => type === 'tool_use');
  const results = toolResults.slice(-asked.length);
  if (asked[0].name === 'Agent') {
    const calls = results.map((result) => {
      const [, task, attempt, status] = /\[(\w+) (\d)\]\s+(.*)/.exec(result) ?? [];
      return kitCall('plan_report', { task, status, attempt: Number(attempt) });
    });
    return { calls };
  }
  const sent = [
    ...results.join('\n').matchAll(/(\w+): model (\S+) \(\w+\), attempt (\d), subtask (\w+)/g),
  ];
  const calls = sent.map(([, task, model, attempt, subtask]) =>
    agentCall('executor', model, `Subtask: ${subtask}\n[${task} ${attempt}]`),
  );
  return calls.length > 0 ? { calls } : (results.at(-1) ?? '');
}

const isAdvisor = ({ system }) => system.includes('# Advise an executor');

async function installed(script) {
  const scratch = useScratch();
  const model = await useModel(script);
  await addClaude(scratch, model, { settings: { permissions: { defaultMode: 'acceptEdits' } } });
  expect((await scratch.advisor(['install', 'claude-code', '--yes'])).exitCode).toBe(0);
  return { scratch, model };
}

test('/ah runs five tasks in waves, with consults, an upgrade and an escalation', async () => {
  const executors = new Map<string, ModelRequest>();

  async function executor(request: ModelRequest) {
    const [, subtask, tag = ''] = /Subtask: (\w+)\n\[(.*)\]/.exec(request.userText) ?? [];
    executors.set(tag, request);
    // Nobody in the first wave answers until all three have begun.
    await waitFor(() => executors.size >= 3);
    const ask = (name = subtask) =>
      agentCall('advisor', 'fable', `Subtask: ${name}\nQuestion: how?`);
    const end = (status) => `[${tag}]\n${status}`;
    const followUp = ({ toolResults: [advice] }) => ({
      calls: [
        {
          name: 'SendMessage',
          input: { to: /agentId: (\w+)/.exec(advice)?.[1], summary: 'More', message: 'More?' },
        },
      ],
    });
    const write = {
      name: 'Write',
      input: { file_path: join(scratch.project, 'parse.ts'), content: 'parsed' },
    };
    const scripts = {
      'parser 1': eachTurn(
        { calls: [ask()] },
        followUp,
        { calls: [write] },
        end('**Status: DONE**'),
      ),
      'rename 1': eachTurn({ calls: [ask()] }, { calls: [ask()] }, end('BLOCKED: two flags match')),
      'rename 2': eachTurn(
        { calls: [ask()] },
        { calls: [ask()] },
        end('BLOCKED: which flag is meant?'),
      ),
      'typo 1': eachTurn(end('DONE_WITH_CONCERNS: the logo has it too')),
      'tests 1': eachTurn({ calls: [1, 2, 3, 4].map((n) => ask(`ah_other${n}`)) }, end('DONE')),
    };
    return scripts[tag](request);
  }

  const { scratch, model } = await installed((request) => {
    if (isAdvisor(request)) return '1. Split on the first colon.';
    return request.system.includes('# Execute one subtask') ? executor(request) : master(request);
  });
  const { stdout } = await scratch.run('claude', ['-p'], { input: '/ah tidy the parser' });

  expect(model.requests[0]?.userText).toMatch(/# Lead a hierarchy[\s\S]*tidy the parser/);
  const lines = [...executors].map(([tag, { model }]) => `${tag} ${model.split('-')[1]}`);
  expect(lines.sort()).toEqual([
    'parser 1 sonnet',
    'rename 1 haiku',
    'rename 2 sonnet',
    'tests 1 sonnet',
    'typo 1 haiku',
  ]);

  const advisors = model.requests.filter(isAdvisor);
  expect(advisors.map(({ model, tools }) => [model.split('-')[1], tools])).toEqual(
    Array(1 + 3 + 3).fill(['fable', []]),
  );
  const seenBy = (tag) => executors.get(tag)?.toolResults ?? [];
  expect(seenBy('parser 1')[0]).toContain('Split on the first colon');
  expect(seenBy('parser 1')[1]).toContain('An advisor answers once');
  expect(seenBy('rename 2')[1]).toContain('has had its 3 consults');
  expect(seenBy('tests 1').filter((result) => result.includes('has had its 3'))).toHaveLength(1);

  expect(readFileSync(join(scratch.project, 'parse.ts'), 'utf8')).toBe('parsed');
  expect(stdout).toContain('3 of 5 tasks done, 1 escalated, 1 parked');
  expect(stdout).toContain('rename needs the user. Blocked again: which flag is meant?');
  expect(stdout).toMatch(/Concerns\s+typo: the logo has it too\s+Files changed\s+parse.ts/);
  expect(stdout).toMatch(/4 advisor runs on claude-fable\S+: 480 tokens, cost unknown/);
  expect(stdout).toMatch(/2 executor runs on claude-haiku.*\n.*3 executor runs on claude-sonnet/);
  expect(stdout).not.toContain('not measured');
});

test('the model can neither see nor start /ah', async () => {
  const start = (skill) => ({ calls: [{ name: 'Skill', input: { skill } }] });
  const { scratch, model } = await installed(
    eachTurn(start('advisor-kit:ah'), start('ah'), 'Done.'),
  );
  await scratch.run('claude', ['-p'], { input: 'Do a large task in many steps' });

  expect(model.requests[0]?.raw).toContain('executor-advisor');
  expect(model.requests[0]?.raw).not.toMatch(/advisor-kit:ah\b|advisor-hierarchy/);
  expect(model.requests.at(-1)?.toolResults).toEqual(
    Array(2).fill(expect.stringContaining('disable-model-invocation')),
  );
});

test('in a window an executor waits for its advice, and all keep to their part', async () => {
  const write = (file) => () => ({
    calls: [{ name: 'Write', input: { file_path: join(scratch.project, file), content: 'text' } }],
  });
  const named = (type, ask) => (request) => ({
    calls: [agentCall(type, 'sonnet', `Subtask: ${/ah_\w{12}_1/.exec(request.raw)}\n${ask}`)],
  });
  const lead = inOrder(
    { calls: [kitCall('plan_start', { text: JSON.stringify([tasks[0]]) })] },
    named('executor', 'Parse it'),
    'Waiting.',
    // Woken by the executor's result, which is no message from the user.
    write('by-master.ts'),
    { calls: [kitCall('plan_report', { task: 'parser', status: 'DONE' })] },
    { calls: [kitCall('plan_start', { plan: 'left', text: JSON.stringify([tasks[1]]) })] },
    'Stopping here.',
    write('for-user.ts'),
    'Written for you.',
  );
  const work = inOrder(
    named('advisor', 'Fail'),
    named('advisor', 'How?'),
    write('other.ts'),
    write('parse.ts'),
    shellStep('touch stray.ts'),
    'DONE',
  );
  const isExecutor = ({ system }) => system.includes('# Execute one subtask');
  const { scratch, model } = await installed((request) => {
    if (!isAdvisor(request)) return isExecutor(request) ? work(request) : lead(request);
    if (request.userText.includes('Fail')) return { error: { status: 400 } };
    return { text: '1. Split on the first colon.', delayMs: 3000 };
  });
  await scratch.advisor(['config', 'set', 'checks', 'test -f missing']);
  const terminal = await startHost(scratch, 'claude');
  await terminal.submit('/ah tidy the parser');
  await terminal.waitFor('Stopping here.');
  await terminal.submit('Never mind the plan, write it yourself');
  await terminal.waitFor('Written for you.');
  await terminal.stop();

  expect(model.requests[0]?.userText).toMatch(/# Lead a hierarchy[\s\S]*tidy the parser/);
  const steps = model.requests.filter(isExecutor).map(({ raw }) => raw);
  expect(steps).toHaveLength(6);
  expect(steps[1]).toContain('Your advisor failed');
  expect(steps[2]).toContain('Split on the first colon');
  expect(steps[3]).toContain('may change only parse.ts');
  const files = ['parse.ts', 'other.ts', 'by-master.ts', 'for-user.ts'];
  expect(files.filter((file) => existsSync(join(scratch.project, file)))).toEqual([
    'parse.ts',
    'for-user.ts',
  ]);
  expect(model.requests.at(-1)?.allText).toMatch(
    /executors make every change.*but the checks fail.*outside its files while it ran: stray.ts.*1 executor run on \S+: 720 tokens/s,
  );
});
