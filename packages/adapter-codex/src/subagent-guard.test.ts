import { createKit } from '@advisor-kit/runtime';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { countCall, guard, noteStart } from './subagent-guard.js';

function conversation(config = '') {
  const scratch = useScratch();
  scratch.configure(config);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const send = async (handler, payload) =>
    (await handler({ session_id: 's', ...payload }, kit))?.block;
  const advisor = { agent_type: 'advisor', agent_id: 'id-1' };
  return {
    use: (tool_name, turn_id = '1') => send(guard, { ...advisor, tool_name, turn_id }),
    call: (tool_name, tool_input) => send(countCall, { tool_name, tool_input }),
    started: () => send(noteStart, advisor),
  };
}

const read = 'mcp__advisor_kit__codex_read';

test("only the kit's own file tools pass", async () => {
  const { use } = conversation();
  expect(await use(read)).toBeUndefined();
  for (const tool of [
    'Bash',
    'mcp__other__codex_read',
    'mcp__advisor_kit__codex_setup',
    undefined,
  ]) {
    expect(await use(tool)).toContain('only reads');
  }
});

test('tool calls are capped for each question, even when they come at once', async () => {
  const { use } = conversation('consult:\n  maxToolCalls: 3\n');
  const answers = await Promise.all(Array.from({ length: 5 }, () => use(read)));
  expect(answers.filter(Boolean)).toEqual(Array(2).fill(expect.stringContaining('Answer now')));
  expect(await use(read, '2')).toBeUndefined();
  expect(await conversation('tools: none\n').use(read)).toContain('0 tool calls');
});

test('calls count by name, by id and across a replacement; other agents do not', async () => {
  const { call, started } = conversation();
  const spawn = () => call('spawn_agent', { agent_type: 'advisor', task_name: 'login' });
  await spawn();
  await started();
  expect(await call('send_input', { target: 'id-1' })).toBeUndefined();
  expect(await spawn()).toBeUndefined();
  expect(await call('followup_task', { target: 'login' })).toContain('all 3 consults');
  expect(await spawn()).toContain('all 3 consults');
  expect(await call('followup_task', { target: 'chore' })).toBeUndefined();
});

test("a new name for each call still meets the day's budget", async () => {
  const { call } = conversation('budget:\n  day:\n    calls: 1\n');
  expect(await call('spawn_agent', { agent_type: 'advisor', task_name: 'a' })).toBeUndefined();
  expect(await call('spawn_agent', { agent_type: 'advisor', task_name: 'b' })).toContain('used up');
  expect(await call('spawn_agent', { task_name: 'chore' })).toBeUndefined();
});
