import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { hermesPlugin, startStubHermes } from '@advisor-kit/testkit/hosts';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { shown, slowAnswer, statusShows, useStub } from './fixtures/stub.js';

const childOf = ({ scratch, hermes }) =>
  waitFor(() => processesIn(scratch).find(({ pid }) => pid !== hermes.pid));

function withAdvisor(script?: string) {
  const scratch = useScratch();
  const path = join(scratch.bin, 'advisor');
  rmSync(path);
  if (script) writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  scratch.env.PATH = scratch.bin;
  return useStub(scratch);
}

test('registering starts nothing, and matches the manifest', async () => {
  const { scratch, hermes } = await useStub();
  const manifest = readFileSync(join(hermesPlugin, 'plugin.yaml'), 'utf8');
  const declared = [...manifest.matchAll(/^ {2}- (\w+)$/gm)].map(([, hook]) => hook);
  expect(await hermes.evaluate('[*ctx.hooks, *ctx.tools]')).toEqual(declared);
  expect(processesIn(scratch)).toHaveLength(1);
  const shipped = readdirSync(hermesPlugin).filter((name) => !/^(\w+\.py|__pycache__)$/.test(name));
  expect(shipped.sort()).toEqual(['README.md', 'after-install.md', 'consult.json', 'plugin.yaml']);
});

test.each([
  ['is missing', undefined, 'command was not found. Install advisor-kit'],
  ['is too new', `echo '{"protocol": 99}'; read line`, '`advisor` speaks 99'],
  ['is another program', 'echo Usage: advisor', "is not advisor-kit's"],
  ['cannot start', 'echo node: not found >&2; exit 127', 'node: not found Install'],
])('an advisor command that %s is reported, and turns go on', async (_, script, cause) => {
  const { hermes } = await withAdvisor(script);
  expect((await hermes.turn()).reply).toBe('Done.');
  await shown(hermes, cause);
  await hermes.turn();
  expect(await hermes.command('status')).toContain(cause);
  expect(hermes.screen().match(/Turns are not reviewed/g)).toHaveLength(1);
});

test('a child that reads nothing holds up neither a hook nor the exit', async () => {
  const { scratch, hermes } = await withAdvisor('exec /bin/sleep 1000');
  for (let turn = 0; turn < 3; turn++) {
    expect((await hermes.turn({ user_message: 'x'.repeat(2_000_000) })).reply).toBe('Done.');
  }
  await hermes.exit();
  expect(hermes.screen()).toContain('closed before `advisor` had finished');
  await waitFor(() => processesIn(scratch).length === 0);
});

test('every hook returns while the child hangs, whatever the size of the history', async () => {
  const stub = await useStub();
  const { hermes } = stub;
  await statusShows(hermes, 'Review is on');
  const { pid } = await childOf(stub);
  process.kill(pid, 'SIGSTOP');

  const history = Array(200).fill({ role: 'assistant', content: 'x'.repeat(10_000) });
  // Only the last turn is sent, so it takes a long one to fill the pipe.
  for (const user_message of ['x '.repeat(1_000_000), 'Add search']) {
    const { reply, hookMs } = await hermes.turn({ history, user_message });
    expect(reply).toBe('Done.');
    // Far above any real cost: it only catches a hook that waits and then gives up.
    expect(Math.max(...hookMs)).toBeLessThan(10_000);
  }
  expect(hermes.calls).toEqual([]);

  process.kill(pid, 'SIGCONT');
  await waitFor(() => hermes.calls.some(({ prompt }) => prompt.includes('Add search')));
  expect((await childOf(stub)).pid).toBe(pid);
});

test('a killed child is restarted, and its review goes on', async () => {
  const stub = await useStub();
  const { hermes } = stub;
  hermes.script.push(slowAnswer('never').line, '[NIT] Rename it.');
  await hermes.turn();
  await waitFor(() => hermes.calls.length);
  process.kill((await childOf(stub)).pid, 'SIGKILL');
  await shown(hermes, 'Restarting it.');
  expect((await waitFor(() => hermes.injections[0])).injected).toContain('Rename it.');
});

test.each(['exits', 'is killed'])('when Hermes %s, so does the child', async (how) => {
  const { scratch, hermes } = await useStub();
  hermes.script.push(slowAnswer('never').line);
  await hermes.turn();
  await waitFor(() => hermes.calls.length);
  if (how === 'exits') await hermes.exit();
  else process.kill(hermes.pid, 'SIGKILL');
  await waitFor(() => processesIn(scratch).length === 0);

  const resumed = await startStubHermes(scratch);
  resumed.script.push('[CONCERN] It leaks.');
  await resumed.startTurn();
  await shown(resumed, 'It leaks.');
});

test('the child gets no keys, and a typed command is the user whatever marks Hermes has', async () => {
  const scratch = useScratch();
  const env = { OPENROUTER_API_KEY: 'a-key', HERMES_SESSION_ID: 'one' };
  const hermes = await startStubHermes(scratch, env);
  expect(await hermes.command('on')).toContain('Review is on');
  const { pid } = await childOf({ scratch, hermes });
  const { stdout } = await scratch.run('ps', ['eww', '-p', String(pid)]);
  expect(stdout).toContain(scratch.home);
  expect(stdout).not.toContain('a-key');
});

test('a second Hermes does not undo off, and `advisor stop` reaches both', async () => {
  const { scratch, hermes } = await useStub();
  const second = await startStubHermes(scratch);
  await statusShows(second, 'Review is on');
  await hermes.command('off');
  await second.command('model other');
  await second.turn();
  expect(await second.command('status')).toMatch(/Review is off[\s\S]*0 calls/);
  await hermes.command('on');
  await scratch.advisor(['stop']);
  expect(await second.command('status')).toContain('Review is off');
});
