// A reader with only the skills: the manuals' own lines, on the real programs, with no kit installed.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { eachTurn, inOrder, shellStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { renderSkills } from './skills.js';

const manualOf = (skill) =>
  renderSkills().find(({ name }) => name === skill).files['references/manual.md'];
const blockIn = (skill, start) =>
  manualOf(skill)
    .split(/^```\w*\n/m)
    .find((block) => block.startsWith(start))
    .trim();
const launchLine = (program) => blockIn('executor-advisor', `ADVISOR_KIT_ADVISOR=1 ${program}`);
const advisor = eachTurn(shellStep('touch written'), 'Keep it small.');

async function askTwice(scratch, model, first, next) {
  const ask = (line, input) => scratch.run('sh', ['-c', line], { input });
  const answer = await ask(first, 'First question');
  expect(answer.stdout).toContain('Keep it small.');
  expect((await ask(next(answer), 'Second question')).stdout).toContain('Keep it small.');
  expect(model.requests.at(-1)?.allText).toMatch(/First question.*Second question/s);
  expect(existsSync(join(scratch.project, 'written'))).toBe(false);
}

test("Claude Code's line answers, resumes and cannot write", async () => {
  const [scratch, model, id] = [useScratch(), await useModel(advisor), randomUUID()];
  await addClaude(scratch, model);
  const line = launchLine('claude');
  await askTwice(scratch, model, `${line} --session-id ${id}`, () => `${line} --resume ${id}`);
});

test("Codex's line does too, with the user's own provider", async () => {
  const [scratch, model] = [useScratch(), await useModel(advisor)];
  await addCodex(scratch, model);
  const config = readFileSync(join(scratch.home, '.codex/config.toml'), 'utf8');
  const keys = /\[model_providers\.scripted\]\n([^[]*)/.exec(config)?.[1].trim().split('\n');
  const provider = `-c model_provider=scripted -c 'model_providers.scripted={${keys}}'`;
  const line = (more = '') => launchLine('codex').replace(/-$/, `${provider} ${more} -`);
  await askTwice(scratch, model, line(), ({ stderr }) =>
    line(`resume ${/session id: (\S+)/.exec(stderr)?.[1]}`),
  );
});

test.each([
  ['claude', addClaude, /^❯\u00a0/m],
  ['codex', addCodex, /Ask Codex to do anything[\s\S]* · [~/]/],
])('the line for a pane opens %s, which answers and cannot write', async (program, add, prompt) => {
  const scratch = useScratch();
  await add(scratch, await useModel(advisor));
  const line = blockIn('herdr-advisor', `ADVISOR_KIT_ADVISOR=1 ${program}`);
  const terminal = startTerminal(scratch, ['sh', '-c', line]);
  await terminal.waitFor(prompt);
  await terminal.submit('First question');
  await terminal.waitFor('Keep it small.');
  await terminal.stop();
  expect(existsSync(join(scratch.project, 'written'))).toBe(false);
});

test("a sandboxed Codex can tell that it is, and start the manual's subagent", async () => {
  const call = (name, input) => ({ calls: [{ name, namespace: 'collaboration', input }] });
  const worker = inOrder(
    shellStep('echo "sandbox:$CODEX_SANDBOX$CODEX_SANDBOX_NETWORK_DISABLED."'),
    call('spawn_agent', {
      agent_type: 'advisor',
      task_name: 'task',
      fork_turns: 'none',
      message: 'How?',
    }),
    call('wait_agent', { timeout_ms: 120_000 }),
    'Done.',
  );
  const scratch = useScratch();
  const model = await useModel((request) =>
    request.fromAdvisor ? 'Keep it small.' : worker(request),
  );
  await addCodex(scratch, model);
  const file = blockIn('executor-advisor', 'name = ').replace('SLUG', 'gpt-6.3-astra');
  scratch.write({ '../home/.codex/agents/advisor.toml': file });
  await scratch.run('codex', ['exec', '-s', 'workspace-write', '-'], { input: 'Ask an advisor' });
  expect(model.requests.at(-1)?.allText).toMatch(/sandbox:\w+\..*Keep it small/s);
});

test("the manual's advisor for an executor has no tools", async () => {
  const input = {
    description: 'Advice',
    subagent_type: 'hierarchy-advisor',
    prompt: 'How?',
    run_in_background: false,
  };
  const worker = eachTurn({ calls: [{ name: 'Agent', input }] }, 'Done.');
  const isAdvisor = ({ system }) => system.includes('You advise one executor');
  const model = await useModel((request) =>
    isAdvisor(request) ? '1. Split it.' : worker(request),
  );
  const scratch = useScratch({
    '.claude/agents/hierarchy-advisor.md': blockIn('hierarchy-advisor', '---'),
  });
  await addClaude(scratch, model, { settings: { permissions: { defaultMode: 'acceptEdits' } } });
  await scratch.run('claude', ['-p'], { input: 'Ask the advisor' });
  expect(model.requests.filter(isAdvisor).map(({ tools }) => tools)).toEqual([[]]);
});
