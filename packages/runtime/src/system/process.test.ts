import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { processesIn, repositoryRoot, waitFor, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { boundedText, findProgram, lineSplitter, runProcess } from './process.js';

const timeoutMs = 100_000;
const kitIn = ({ project, env }, signal = new AbortController().signal) => ({
  cwd: project,
  env,
  signal,
});

test('passes input and arguments as they are, and reports the exit', async () => {
  const script = 'cat; printf %s "$0" >&2; exit 7';
  const options = { input: 'naïve 😀', timeoutMs };
  expect(await runProcess(kitIn(useScratch()), 'sh', ['-c', script, '$(id) *'], options)).toEqual({
    ending: 'exited',
    exitCode: 7,
    signal: null,
    stdout: 'naïve 😀',
    stderr: '$(id) *',
  });
});

test('keeps both ends of a flood from a shell line that ignores its input', async () => {
  const options = { shell: true, maxOutput: 100, input: 'x'.repeat(1_000_000), timeoutMs };
  const { stdout } = await runProcess(kitIn(useScratch()), 'seq 500000 && echo end', [], options);
  expect(stdout).toMatch(/^1\n2\n.*left out.*500000\nend\n$/s);
  expect(stdout.length).toBeLessThan(200);
});

test('says why a program did not start', async () => {
  const scratch = useScratch();
  const missing = await runProcess(kitIn(scratch), 'no-such-program', [], { timeoutMs });
  const invalid = await runProcess(kitIn(scratch), 'sh', ['\0'], { timeoutMs });

  expect(missing).toMatchObject({ ending: 'not_started', stderr: expect.stringMatching('ENOENT') });
  expect(invalid.ending).toBe('not_started');
  expect(processesIn(scratch)).toEqual([]);
});

test('on Windows it starts nothing, and names WSL', async () => {
  const kit = kitIn(useScratch());
  const { platform } = process;
  const pretend = (value) => void Object.defineProperty(process, 'platform', { value });
  onTestFinished(() => pretend(platform));
  pretend('win32');
  const run = await runProcess(kit, 'true', [], { timeoutMs });
  expect(run).toMatchObject({ ending: 'not_started', stderr: expect.stringContaining('WSL') });
});

describe('the whole tree ends', () => {
  const detach = `require('child_process').spawn('sleep',['602'],{detached:true,stdio:'inherit'}).unref()`;
  // One child ignores SIGTERM, one has left the process group, and one has lost the mark.
  const children = `(trap '' TERM; exec sleep 601) & node -e "${detach}"; env -i HOME="$HOME" sleep 603 &`;
  const grown = (scratch) =>
    waitFor(() => processesIn(scratch).filter((it) => it.command.startsWith('sleep 6')).length > 2);

  test('on cancellation', async () => {
    const scratch = useScratch();
    const stop = new AbortController();
    const kit = kitIn(scratch, stop.signal);
    const run = runProcess(kit, 'sh', ['-c', `${children} wait`], { timeoutMs });
    await grown(scratch);
    stop.abort();

    expect((await run).ending).toBe('cancelled');
    expect(processesIn(scratch)).toEqual([]);
  });

  test.each(['sh -c', 'bash -mc'])('before `%s` can start its next command', async (shell) => {
    const scratch = useScratch();
    const stop = new AbortController();
    const line = `for n in $(seq 40); do ${shell} 'sleep 604; : > went-on' & done; wait`;
    const run = runProcess(kitIn(scratch, stop.signal), 'sh', ['-c', line], { timeoutMs });
    await waitFor(
      () => processesIn(scratch).filter((it) => it.command.startsWith('sleep 604')).length === 40,
    );
    stop.abort();
    await run;

    expect(processesIn(scratch)).toEqual([]);
    expect(existsSync(join(scratch.project, 'went-on'))).toBe(false);
  });

  test('on timeout', async () => {
    const scratch = useScratch();
    const run = runProcess(kitIn(scratch), 'sh', ['-c', `${children} wait`], { timeoutMs: 500 });

    expect(await run).toMatchObject({ ending: 'timeout', exitCode: null });
    expect(processesIn(scratch)).toEqual([]);
  });

  test('when the program exits and its children hold the pipes', async () => {
    const scratch = useScratch();
    const run = runProcess(kitIn(scratch), 'sh', ['-c', `${children} echo done`], { timeoutMs });

    expect(await run).toMatchObject({ exitCode: 0, stdout: 'done\n' });
    expect(processesIn(scratch)).toEqual([]);
  });

  test('when the owner is killed', async () => {
    const scratch = useScratch();
    const program = fileURLToPath(new URL('fixtures/owner.ts', import.meta.url));
    const args = ['--import=tsx', '--conditions=advisor-kit-source', program, `${children} wait`];
    const owner = scratch.run('node', args, { cwd: repositoryRoot });
    await grown(scratch);
    owner.kill('SIGKILL');

    await waitFor(() => processesIn(scratch).length === 0);
    expect((await owner).signal).toBe('SIGKILL');
  });
});

test('lines and bounded text do not depend on where chunks break', () => {
  const chunk = fc.string({ unit: fc.constantFrom('a', 'b', '\n') });
  fc.assert(
    fc.property(fc.array(chunk), fc.integer({ min: 1, max: 40 }), (chunks, limit) => {
      const read = (parts) => {
        const lines = [];
        const [splitter, text] = [lineSplitter(limit, (l) => lines.push(l)), boundedText(limit)];
        for (const part of parts) for (const sink of [splitter, text]) sink.add(part);
        splitter.flush();
        return { lines, text: text.text() };
      };
      const whole = chunks.join('');
      expect(read(chunks)).toEqual(read([whole]));
      if (whole.length <= limit) expect(read(chunks).text).toBe(whole);
    }),
  );
});

describe('findProgram', () => {
  function install(scratch, ...names) {
    const folder = join(scratch.root, 'Program Files');
    writeFiles(folder, Object.fromEntries(names.map((name) => [name, ''])));
    for (const name of names) chmodSync(join(folder, name), 0o755);
    return folder;
  }

  test('passes over folders, plain files and relative entries', () => {
    const scratch = useScratch({ codex: 'text', 'bin/codex/file': '' });
    const folder = install(scratch, 'codex');
    const PATH = `${scratch.project}:${scratch.project}/bin:${folder}`;

    expect(findProgram({ env: { PATH } }, 'codex')).toBe(join(folder, 'codex'));
    expect(findProgram({ env: { PATH: 'node_modules/.bin' } }, 'vitest')).toBeUndefined();
  });
});
