// Every command here is only judged. None is ever run.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

test('guard check answers with its exit code, for a line or for words', async () => {
  const scratch = useScratch();
  scratch.write({ 'notes/a.md': 'idea' });
  const check = (...words) => scratch.advisor(['guard', 'check', '--json', '--', ...words]);

  const blocked = await check('rm', '-rf', 'notes');
  expect(blocked.exitCode).toBe(3);
  expect(JSON.parse(blocked.stdout)).toMatchObject({ decision: 'hold', kind: 'lose-work' });
  expect(await check('git', 'commit', '-m', 'a; rm -rf notes')).toMatchObject({
    exitCode: 0,
    stdout: '{"decision":"pass"}',
  });
  expect((await check(`echo ${'a'.repeat(100_000)}`)).exitCode).toBe(3);
  expect(await scratch.advisor(['guard', 'check', 'rm', '-rf', 'notes'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Quote text'),
  });
});

test('the hook passes without the kit, and blocks even when the kit is broken', async () => {
  const scratch = useScratch({ '.advisor.yaml': 'guard:\n  hold: [tofu plan]\n' });
  const whole = join(repositoryRoot, 'packages/cli/dist');
  const alone = join(scratch.root, 'alone');
  for (const name of ['hook.cjs', 'quick-guard.cjs']) cpSync(join(whole, name), join(alone, name));
  await scratch.advisor(['guard', 'on']);
  const table = JSON.stringify({ guard: { gates: [{ stored: 'guard-on' }] } });
  const ask = (folder, command) =>
    scratch.run('node', [join(folder, 'hook.cjs'), 'codex', table, 'guard'], {
      env: { ADVISOR_HOME: scratch.advisorHome },
      input: JSON.stringify({ session_id: 's', tool_name: 'Bash', tool_input: { command } }),
    });
  const silent = { exitCode: 0, stdout: '', stderr: '' };

  expect(await ask(alone, 'git status && rm -rf dist')).toMatchObject(silent);
  const compiled = join(scratch.root, 'compiled');
  for (const name of readdirSync(compiled)) writeFileSync(join(compiled, name), 'damaged');
  expect(await ask(alone, 'npm test')).toMatchObject(silent);
  expect(await ask(alone, 'npm publish')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/publishes[\s\S]*The advisor-kit guard failed/),
  });
  expect(JSON.parse((await ask(whole, 'terraform plan')).stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
  });
  // Too long for one read, which may also end inside a character.
  expect((await ask(alone, `echo ${'€'.repeat(40_000)}; npm publish`)).exitCode).toBe(2);
  expect(await ask(whole, 'terraform fmt')).toMatchObject(silent);
});

test.each(['OPENCODE', 'CURSOR_AGENT'])(
  "a shell with %s is an agent's, and cannot lift the guard",
  async (mark) => {
    const { json } = await useScratch().advisorJson(['guard', 'off'], { env: { [mark]: '1' } });
    expect(json.error.code).toBe('user_only');
  },
);
