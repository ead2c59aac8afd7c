// The commands that a user types inside each real host, and the turn that a consult carries.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { addClaude, addCodex, addGemini, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { inOrder, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { startHost } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const hosts = {
  'claude-code': {
    add: addClaude,
    program: 'claude',
    prefix: '/advisor-kit:',
    server: 'plugin_advisor-kit_advisor-kit',
  },
  codex: { add: addCodex, program: 'codex', prefix: '$advisor ', server: 'advisor-kit' },
  'gemini-cli': { add: addGemini, program: 'gemini', prefix: '/advisor ', server: 'advisor-kit' },
};

test.each(Object.keys(hosts))('%s: ask, review and status start no turn', async (name) => {
  const { add, program, prefix, server } = hosts[name];
  const scratch = useScratch({ 'plan.md': 'Cache the tokens.\n' });
  scratch.write({ 'new.js': 'export const total = 1;\n' });
  const isInTranscript = () =>
    readdirSync(scratch.home, { recursive: true })
      .filter((path) => path.endsWith('.jsonl'))
      .some((path) => readFileSync(join(scratch.home, path), 'utf8').includes('Cache the tokens'));
  // A host writes its transcript a moment late, which only a scripted model is quick enough to see.
  const consult = async (request) => {
    await waitFor(isInTranscript);
    return mcpStep(server, 'consult', { question: 'Is that wise?' })(request);
  };
  const worker = await useModel(inOrder(shellStep('cat plan.md'), consult, 'All read.'));
  const advisor = await useModel(inOrder('Yes.', '{"notes": []}', 'Expire them hourly.'));
  await add(scratch, worker);
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
  await scratch.advisor(['install', name, '--yes']);
  if (name === 'codex') await trustCodexHooks(scratch);
  const terminal = await startHost(scratch, program, [], { rows: 120, columns: 160 });
  async function type(command) {
    await waitFor(() => !/esc to (?:cancel|interrupt)|Executing Hook/i.test(terminal.capture()));
    await terminal.submit(prefix + command);
  }

  await terminal.submit('Study the plan');
  await terminal.waitFor('All read.');
  expect(advisor.requests[0].allText).toMatch(/Study the plan.*Cache the tokens\./s);

  await type('status ');
  await terminal.waitFor(/consult +1 call/);

  await type('review --diff');
  await terminal.waitFor('Clean');
  expect(advisor.requests[1].allText).toContain('export const total');

  await type('ask What about --force and "$HOME" here');
  const screen = await terminal.waitFor('Expire them hourly.');
  expect(advisor.requests[2].allText).toContain('What about --force and "$HOME" here');
  // The commands have left the worker's turn as the last one, and ended.
  expect(advisor.requests[2].allText).toMatch(/Study the plan.*All read\./s);
  expect(screen).not.toMatch(/blocked by hook|request failed/i);
  expect(worker.requests).toHaveLength(3);
});
