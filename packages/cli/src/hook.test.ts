import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { execa } from 'execa';
import { expect, test } from 'vitest';

const call = {
  session_id: 's',
  turn_id: 't',
  tool_name: 'Bash',
  tool_input: { command: 'touch x' },
};
const byWorker = JSON.stringify(call);
const byAdvisor = JSON.stringify({ agent_type: 'advisor', agent_id: 'a', ...call });
const silent = { exitCode: 0, stdout: '', stderr: '' };

async function installed() {
  const scratch = useScratch();
  await scratch.advisor(['install', 'codex', '--yes']);
  const launcher = join(scratch.advisorHome, 'hosts/codex/hook');
  return {
    scratch,
    launcher,
    guard: (input, env = {}) => scratch.run(launcher, ['subagent-guard'], { input, env }),
    moveEntry: (path) =>
      writeFileSync(
        launcher,
        readFileSync(launcher, 'utf8').replace(/^entry=.*/m, `entry=${path}`),
      ),
  };
}

test('with nothing to do, the entry loads no other file; the guard holds without them', async () => {
  const { scratch, guard, moveEntry } = await installed();
  mkdirSync(join(scratch.root, 'alone'));
  const entry = join(scratch.root, 'alone/hook.cjs');
  cpSync(join(repositoryRoot, 'packages/cli/dist/hook.cjs'), entry);
  moveEntry(entry);
  expect(await guard(byWorker)).toMatchObject(silent);
  expect(await guard(byAdvisor)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('advisor doctor'),
  });
});

test('when the kit is gone, the launcher denies the advisor and only reports to the worker', async () => {
  const { guard, moveEntry } = await installed();
  moveEntry('/moved');
  const stderr = expect.stringContaining('advisor install');
  expect(await guard(byAdvisor)).toMatchObject({ exitCode: 2, stderr });
  expect(await guard(byWorker)).toMatchObject({ exitCode: 1, stderr });
});

test('a Node that has moved is found along PATH', async () => {
  const { guard, launcher } = await installed();
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(/^node=.*/m, 'node=/moved'));
  expect(await guard(byWorker)).toMatchObject(silent);
});

test('a hook exits although its input stays open', async () => {
  const { launcher, scratch } = await installed();
  const runs = [byWorker, '', '{"half":'].map((input) => {
    const hook = execa(launcher, ['subagent-guard'], { env: scratch.env, extendEnv: false });
    hook.stdin.write(input);
    return hook;
  });
  expect((await Promise.all(runs)).map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
});

test('input that comes late, as on a busy machine, is still judged', async () => {
  const { launcher, scratch } = await installed();
  const options = { env: scratch.env, extendEnv: false, reject: false };
  const hook = execa(launcher, ['subagent-guard'], options);
  hook.stdin.write(byAdvisor.slice(0, 10));
  await sleep(2000);
  hook.stdin.end(byAdvisor.slice(10));
  expect((await hook).stderr).toContain('The advisor only reads');
});

test('input that is not JSON is reported, and blocks only the advisor', async () => {
  const { guard } = await installed();
  expect(await guard('')).toMatchObject(silent);
  for (const input of ['hello', '[1]', 'null']) {
    const { exitCode, stdout } = await guard(input);
    expect([exitCode, JSON.parse(stdout).systemMessage]).toEqual([
      0,
      expect.stringContaining('not a JSON object'),
    ]);
  }
  expect((await guard(byAdvisor.slice(0, -5))).exitCode).toBe(2);
});

test('a large payload is read whole, and one inside an advisor not at all', async () => {
  const { guard } = await installed();
  const large = {
    agent_type: 'advisor',
    ...call,
    tool_input: { command: '} é'.repeat(1_000_000) },
  };
  expect((await guard(JSON.stringify(large))).stderr).toContain('The advisor only reads');
  expect(await guard(byAdvisor, { ADVISOR_KIT_ADVISOR: '1' })).toMatchObject(silent);
});
