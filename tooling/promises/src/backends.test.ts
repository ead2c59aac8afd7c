// Claude Code and Codex serve as advisors although their adapters are not installed.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { afterAll, describe, expect, test } from 'vitest';
import { installBuiltPackages } from './library/installed-packages.js';

const installed = installBuiltPackages();
afterAll(() => rmSync(installed, { recursive: true }));
const packages = join(installed, 'node_modules/@advisor-kit');
for (const host of ['claude-code', 'codex']) {
  rmSync(join(packages, `adapter-${host}`), { recursive: true });
}
for (const part of ['bin', 'dist', 'package.json']) {
  cpSync(join(repositoryRoot, 'packages/cli', part), join(packages, 'cli', part), {
    recursive: true,
  });
}

const text = '{"notes":[]}';
const answers = {
  claude: [{ type: 'result', is_error: false, result: text }],
  codex: [
    { type: 'item.completed', item: { id: '1', type: 'agent_message', text } },
    { type: 'turn.completed', usage: {} },
  ],
};

describe.each(['claude', 'codex'])('%s is reached', (via) => {
  function setUp() {
    const scratch = useScratch({ 'pay.js': 'const total = price;\n' });
    scratch.configure(`via: ${via}\nmodel: scripted\n`);
    const prompts = join(scratch.root, 'prompts');
    const output = answers[via].map((event) => JSON.stringify(event)).join('\n');
    writeFiles(scratch.bin, { [via]: `#!/bin/sh\ncat >> '${prompts}'\necho '${output}'\n` });
    chmodSync(join(scratch.bin, via), 0o755);
    const advisor = (...args) =>
      scratch.run('node', [join(packages, 'cli/bin/advisor.js'), ...args]);
    const asked = () => (existsSync(prompts) ? readFileSync(prompts, 'utf8') : '');
    return { scratch, advisor, asked };
  }

  test('by the command', async () => {
    const { stdout, stderr } = await setUp().advisor('consult', 'Is it safe?', '--json');
    expect(JSON.parse(stdout), stderr).toMatchObject({ advice: text, advisor: { via } });
  });

  test("by a hook in another adapter's bundle", async () => {
    const { scratch, advisor, asked } = setUp();
    for (const args of [
      ['install', 'gemini-cli', '--yes'],
      ['review', 'on'],
    ]) {
      const { exitCode, stdout, stderr } = await advisor(...args);
      expect(exitCode, stdout + stderr).toBe(0);
    }
    const payload = { session_id: 'one', cwd: scratch.project, prompt: 'Use cents.' };
    const hook = (id, more) =>
      scratch.run(join(scratch.advisorHome, 'hosts/gemini-cli/hook'), [id], {
        input: JSON.stringify({ ...payload, ...more }),
      });
    await hook('prompt');
    scratch.write({ 'pay.js': 'const total = price * 100;\n' });
    const { stdout, stderr } = await hook('stop', { prompt_response: 'Done.' });
    expect(asked(), stdout + stderr).toContain('price * 100');
  });

  test('by a program that uses the library', async () => {
    writeFiles(installed, {
      'program.js': `import { createKit } from '@advisor-kit/runtime';
import { consult } from '@advisor-kit/runtime/consult';
console.log((await consult(createKit(), { question: 'Is it safe?' })).advice);`,
    });
    const { stdout, stderr } = await setUp().scratch.run('node', [join(installed, 'program.js')]);
    expect({ stdout, stderr }).toEqual({ stdout: text, stderr: '' });
  });
});
