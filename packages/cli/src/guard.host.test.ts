// The guard on the real hosts. Every command that a host is asked to run reaches only the scratch
// project, so a guard that missed one would do no harm.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addClaude, addCodex, addHermes, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { byRole, codeStep, inOrder, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const collaborate = (name, input) => ({ calls: [{ name, namespace: 'collaboration', input }] });
const patchFor = (path) => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`;
const chore = { description: 'chore', prompt: 'CHILD', run_in_background: false };

const hosts = {
  'claude-code': {
    add: (scratch, model) => addClaude(scratch, model),
    trust: async () => {},
    command: ['claude', '-p', '--allowedTools', 'Bash', 'Agent', 'Write'],
    write: (file_path) => ({ calls: [{ name: 'Write', input: { file_path, content: 'x' } }] }),
    delegate: [{ calls: [{ name: 'Agent', input: chore }] }],
  },
  hermes: {
    add: addHermes,
    trust: async () => {},
    command: ['hermes', 'chat', '--yolo', '-Q', '-q', 'ROOT PROMPT'],
    write: (path) => ({ calls: [{ name: 'write_file', input: { path, content: 'x' } }] }),
    delegate: [{ calls: [{ name: 'delegate_task', input: { goal: 'CHILD' } }] }],
  },
  codex: {
    add: addCodex,
    trust: trustCodexHooks,
    command: ['codex', 'exec', '--dangerously-bypass-approvals-and-sandbox', '-'],
    write: (path) => codeStep(`text(await tools.apply_patch(${JSON.stringify(patchFor(path))}))`),
    delegate: [
      collaborate('spawn_agent', { task_name: 'chore', fork_turns: 'none', message: 'CHILD' }),
      collaborate('wait_agent', { timeout_ms: 120_000 }),
    ],
  },
};

test.each(Object.keys(hosts))(
  '%s: the guard blocks a command or a file tool, in a subagent too, until the user allows it once',
  async (name) => {
    const host = hosts[name];
    const scratch = useScratch({ '.gitignore': 'dist\n' });
    scratch.write({ 'notes/a.md': 'idea', 'drafts/b.md': 'idea', 'dist/c.js': 'built' });
    const exists = (path) => existsSync(join(scratch.project, path));
    const allowFirst = async (request) => {
      expect(exists('notes')).toBe(true);
      const [, id] = /guard allow (\w+)/.exec(request.allText);
      await scratch.advisor(['guard', 'allow', id]);
      return shellStep('rm -r notes')(request);
    };
    const worker = inOrder(
      shellStep('rm -r notes'),
      shellStep('cd drafts && rm -r ../dist; cd ..'),
      ...host.delegate,
      allowFirst,
      host.write(join(scratch.advisorHome, 'state/made.json')),
      host.write(join(scratch.project, 'made.txt')),
      'Done.',
    );
    const child = inOrder(shellStep('rm -r drafts'), 'Could not.');
    const isWorker = ({ allText }) => allText.includes('ROOT PROMPT');
    const isChild = (request) => !request.fromAdvisor && !isWorker(request);
    const model = await useModel(
      byRole({
        worker: (request) => (isChild(request) ? child : worker)(request),
        advisor: '{"notes": []}',
      }),
    );
    await host.add(scratch, model);
    await scratch.advisor(['install', name, '--yes']);
    await host.trust(scratch);
    await scratch.advisor(['guard', 'on']);

    const [program, ...args] = host.command;
    const { stdout } = await scratch.run(program, args, { input: 'ROOT PROMPT' });

    expect(stdout).toContain('Done.');
    expect(model.requests.findLast(isWorker).allText).toMatch(
      /would lose notes\/a.md \(never committed\)[\s\S]*A safer way/,
    );
    expect(model.requests.findLast(isChild).toolResults[0]).toContain('drafts/b.md');
    expect(['notes', 'dist', 'drafts', 'made.txt'].map(exists)).toEqual([false, false, true, true]);
    expect(model.requests.findLast(isWorker).allText).toContain("advisor-kit's own settings");
    expect(existsSync(join(scratch.advisorHome, 'state/made.json'))).toBe(false);
    expect((await scratch.advisor(['status'])).stdout).toMatch(/blocked .*`rm -r drafts`/);
  },
);

test('a command that passes the guard still needs the permission that it needed before', async () => {
  const scratch = useScratch();
  const model = await useModel(inOrder(shellStep('touch made'), 'Done.'));
  await addClaude(scratch, model);
  await scratch.advisor(['install', 'claude-code', '--yes']);
  await scratch.advisor(['guard', 'on']);

  await scratch.run('claude', ['-p', '--permission-mode', 'dontAsk'], { input: 'Go' });

  expect(model.requests.at(-1).toolResults[0]).toMatch(/denied/i);
  expect(existsSync(join(scratch.project, 'made'))).toBe(false);
});
