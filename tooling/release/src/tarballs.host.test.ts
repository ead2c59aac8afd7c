import { readFileSync } from 'node:fs';
import { createScratch } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { execa } from 'execa';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectThreeJobs, expectWorkingInstall, npmInstall } from './new-user.js';
import { adapterHosts, packAll, packageFolders } from './workspace.js';

const packed = createScratch();
let tarballs;
beforeAll(async () => {
  tarballs = await packAll(packed.root);
});
afterAll(packed.remove);

test.each(packageFolders)('%s is clean under publint, and ships no tests', async (folder) => {
  const tarball = new Uint8Array(readFileSync(tarballs[folder])).buffer;
  expect((await publint({ pack: { tarball }, level: 'suggestion' })).messages).toEqual([]);
  const { stdout } = await execa('tar', ['-tzf', tarballs[folder]]);
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining(['package/README.md', 'package/LICENSE']),
  );
  expect(stdout).not.toMatch(/\.test\.|fixtures|__pycache__|\.map$/m);
});

test('the CLI and the adapters install globally from tarballs, with no registry', async () => {
  const scratch = useScratch();
  const chosen = ['cli', ...adapterHosts.map((host) => `adapter-${host}`)];
  const args = ['--global', '--offline', ...chosen.map((folder) => tarballs[folder])];
  const bin = await npmInstall(scratch, args);
  await expectWorkingInstall(scratch, bin, 'claude-code');
  await expectThreeJobs(scratch, bin);
});

// Herdr starts no worker of its own.
test.each([
  ['claude-code', 'claude'],
  ['codex', 'codex'],
  ['gemini-cli', 'gemini'],
  ['hermes', 'hermes'],
])('with the %s adapter alone, the real %s works a run', async (host, agent) => {
  const scratch = useScratch();
  const args = ['--global', '--offline', tarballs.cli, tarballs[`adapter-${host}`]];
  await expectThreeJobs(scratch, await npmInstall(scratch, args), agent);
});

test('the libraries install from tarballs and can be imported', async () => {
  const scratch = useScratch({ 'package.json': '{}' });
  await npmInstall(scratch, [tarballs.core, tarballs.runtime, tarballs.generator]);
  const script = `
    const { renderSkills } = await import('@advisor-kit/generator');
    const { redact } = await import('@advisor-kit/runtime/redaction');
    console.log(renderSkills().length > 0, await redact({ env: {} }, 'DB_PASSWORD=hunter22'));`;
  expect(await scratch.run('node', ['--input-type=module', '-e', script])).toMatchObject({
    stdout: 'true DB_PASSWORD=[redacted]',
    stderr: '',
  });
});
