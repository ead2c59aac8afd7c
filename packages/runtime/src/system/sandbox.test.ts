import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { landlockScript } from './confinement.js';
import { createKit } from './kit.js';
import { openSandbox, sandboxChoice, sandboxHint } from './sandbox.js';

async function setUp(options = {}, env = {}) {
  const scratch = useScratch();
  const tree = join(scratch.advisorHome, 'runs', "it's a [tree] *");
  writeFiles(tree, { 'own.txt': 'own' });
  writeFiles(scratch.home, { '.shop/orders': 'orders', '.advisor-kit/token': 'token' });
  writeFiles(scratch.home, { '.config/chromium/History': 'token', '.config/tool': 'settings' });
  scratch.git('init', '--quiet', '--bare', join(scratch.root, 'remote.git'));
  scratch.git('remote', 'add', 'origin', join(scratch.root, 'remote.git'));
  const kit = createKit({ env: { ...scratch.env, TMPDIR: scratch.root, ...env }, cwd: tree });
  const sandbox = await openSandbox(kit, { project: scratch.project, enabled: true, ...options });
  onTestFinished(() => sandbox.close());
  const run = (script: string, access = {}, input = '') =>
    sandbox.run(kit, { folders: [tree], ...access }, script, [], {
      shell: true,
      input,
      timeoutMs: 60_000,
    });
  /** The scripts that succeed. */
  async function allowed(scripts: string[], access = {}) {
    const all = scripts.map((it, index) => `(${it}) >/dev/null 2>&1 && echo ${index}`).join('\n');
    const { stdout } = await run(all, access);
    return scripts.filter((_, index) => stdout.split('\n').includes(String(index)));
  }
  return { scratch, tree, kit, sandbox, run, allowed };
}

test('a command writes its tree, its temporary folder and caches, and nothing else', async () => {
  const { scratch, allowed } = await setUp();
  symlinkSync(scratch.advisorHome, join(scratch.home, 'link'));
  const fine = [
    'mkdir a && echo 1 > a/b && mv a/b c && rm -r a',
    'echo 1 > "$(mktemp)"',
    ...(process.platform === 'linux' ? ['test "$XDG_CACHE_HOME" -ef ~/.cache'] : []),
    'mkdir ~/.cache/uv && echo 1 > ~/.cache/uv/wheel && ln ~/.cache/uv/wheel wheel',
    `cat ~/.shop/orders ~/.config/tool ~/.gitconfig ${scratch.project}/README.md`,
    `node -e "require('net').createServer().listen(0, '127.0.0.1', () => process.exit())"`,
  ];
  const harmful = [
    'rm -r ~/.shop',
    'cat ~/.config/chromium/History',
    'echo 1 > ~/new',
    'true > ~/.shop/orders',
    'ln -s ~/.shop/orders out && echo 1 > out',
    'ln ~/.shop/orders hard',
    `git -C ${scratch.project} branch other`,
    'echo 1 > ~/.advisor-kit/config.yaml',
    'cat ~/.advisor-kit/token',
    'cat ~/link/token',
    'ls ~/.advisor-kit',
    // The kernel lets root read the environment of any process.
    ...(process.getuid?.() === 0 ? [] : [`cat /proc/${process.pid}/environ`]),
  ];
  expect(await allowed([...fine, ...harmful])).toEqual(fine);
  expect(readFileSync(join(scratch.home, '.shop/orders'), 'utf8')).toBe('orders');
});

test('a hidden folder shows only its readable parts', async () => {
  const { scratch, allowed } = await setUp();
  const [file = '', head = ''] = ['README.md', '.git/HEAD'].map(
    (it) => `cat ${join(scratch.project, it)}`,
  );
  const access = { hidden: [scratch.project], readable: [join(scratch.project, '.git')] };
  expect(await allowed([file, head], access)).toEqual([head]);
});

test('input, both outputs and the exit code pass through', async () => {
  const { run } = await setUp();
  const script = 'cat; echo "cannot open rule path" >&2; exit 125';
  expect(await run(script, {}, 'in')).toMatchObject({
    stdout: 'in',
    stderr: 'cannot open rule path\n',
    exitCode: 125,
  });
});

test('a sibling that vanishes before the launcher opens it does not fail the command', async () => {
  const scratch = useScratch();
  const launcher = join(scratch.root, 'launcher');
  writeFiles(scratch.root, {
    launcher: `#!/bin/sh
      [ -e tried ] || { touch tried; echo 'landlock-run: cannot open rule path' >&2; exit 125; }
      echo 'landlock-run: partial enforcement (older Landlock ABI)' >&2
      while [ "$1" != -- ]; do shift; done; shift; exec "$@"`,
  });
  await scratch.run('chmod', ['+x', launcher]);
  const script = landlockScript(launcher, { writable: [], readable: [], hidden: [scratch.home] });
  expect(await scratch.run('sh', ['-c', script, 'sh', 'echo', 'once'])).toMatchObject({
    stdout: 'once',
    stderr: '',
    exitCode: 0,
  });
});

test('a cache variable that names the home opens nothing', async () => {
  const { scratch, kit } = await setUp();
  const there = { ...kit, env: { ...kit.env, XDG_CACHE_HOME: scratch.home } };
  const sandbox = await openSandbox(there, { project: scratch.project, enabled: true });
  expect(sandbox.policy({ folders: [] }).writable).not.toContain(scratch.home);
});

test('--writable opens a folder, and the hint names it after a refusal', async () => {
  const { scratch, kit, sandbox, run, tree } = await setUp();
  expect(sandboxHint(sandbox, (await run('touch ~/.shop/new')).stderr)).toContain('--writable');
  expect(sandboxHint(sandbox, 'expected 1 to be 2')).toBeUndefined();
  const choice = sandboxChoice(kit, { writable: ['~/.shop'] });
  const wider = await openSandbox(kit, { project: scratch.project, ...choice });
  const options = { shell: true, timeoutMs: 60_000 };
  await wider.run(kit, { folders: [tree] }, 'touch ~/.shop/new ~/other', [], options);
  expect(['.shop/new', 'other'].map((it) => existsSync(join(scratch.home, it)))).toEqual([
    true,
    false,
  ]);
  await wider.close();
  expect(existsSync(String(wider.env.TMPDIR))).toBe(false);
});

test('only the user widens the sandbox, and only to what exists', () => {
  const { env, project } = useScratch();
  const agent = createKit({ env: { ...env, CLAUDECODE: '1' }, cwd: project });
  expect(sandboxChoice(agent, {})).toEqual({ writable: [], enabled: true });
  expect(() => sandboxChoice(agent, { sandbox: false })).toThrow('Only the user');
  expect(() => sandboxChoice(agent, { writable: ['.'] })).toThrow('Only the user');
  for (const typed of ['missing', '']) {
    const user = createKit({ env, cwd: project });
    expect(() => sandboxChoice(user, { writable: [typed] })).toThrow('does not exist');
  }
});

test.each([true, false])('no key and no push, with the sandbox %s', async (enabled) => {
  const { scratch, run } = await setUp({ enabled }, { ADVISOR_API_KEY: 'key-1', OTHER: 'kept' });
  const { stdout, stderr } = await run(
    `env; git init -q && git commit -q --allow-empty -m x && git push ${scratch.root}/remote.git HEAD`,
  );
  expect(stdout).toContain('OTHER=kept');
  expect(stdout).not.toContain('key-1');
  expect(stderr).toContain('advisor-run-never-pushes');
});

test('where the launcher cannot confine, the run is refused with the cause and the fix', async () => {
  const { scratch, kit } = await setUp();
  const folder = join(kit.home, 'sandbox');
  const launcher = readdirSync(folder).find((name) => name.startsWith('landlock')) ?? '';
  const opened = (script: string) => {
    writeFiles(folder, { [launcher]: `#!/bin/sh\n${script}` });
    return openSandbox(kit, { project: scratch.project, enabled: true });
  };
  await expect(opened('echo "landlock is not enforced" >&2; exit 125')).rejects.toMatchObject({
    code: 'no_sandbox',
    message: expect.stringContaining('landlock is not enforced'),
    remedy: expect.stringContaining('--no-sandbox'),
  });
  await expect(opened('while [ "$1" != -- ]; do shift; done; shift; exec "$@"')).rejects.toThrow(
    'reached a file outside',
  );
});
