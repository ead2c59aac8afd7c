import { join } from 'node:path';
import { createScratch } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRegistry } from './loopback-registry.js';
import { expectWorkingInstall, npmInstall } from './new-user.js';
import { kitVersion } from './versions.js';
import { adapterHosts, cloneWorkTree, pnpm } from './workspace.js';

const publisher = createScratch();
const clone = join(publisher.root, 'clone');
const [major, minor] = kitVersion().split('.').map(Number);
const nextVersion = `${major}.${minor + 1}.0`;
let registry;

beforeAll(async () => {
  registry = await startRegistry(publisher);
  await cloneWorkTree(clone, {
    '.changeset/test.md': '---\n"@advisor-kit/adapter-codex": minor\n---\n\nA change.\n',
  });
  await pnpm(clone, ['install']);
  const GIT_CONFIG_GLOBAL = join(publisher.home, '.gitconfig');
  await pnpm(clone, ['release'], { ...registry.env, GIT_CONFIG_GLOBAL });
});

afterAll(async () => {
  await registry?.stop();
  publisher.remove();
});

test('a release gives every package one new version, committed and tagged', async () => {
  const tags = publisher.git('-C', clone, 'tag', '--points-at', 'HEAD');
  expect(tags).toContain(`@advisor-kit/cli@${nextVersion}`);
  expect(tags).toContain(`@advisor-kit/core@${nextVersion}`);
  expect(publisher.git('-C', clone, 'status', '--porcelain')).toBe('');
  expect(publisher.git('-C', clone, 'show', 'HEAD:.claude-plugin/plugin.json')).toContain(
    nextVersion,
  );
});

test.each(adapterHosts)('the CLI and the %s adapter alone make a working kit', async (host) => {
  const scratch = useScratch();
  const bin = await npmInstall(scratch, [
    ...['--global', '--registry', registry.url, '--cache', join(scratch.root, 'npm-cache')],
    ...['@advisor-kit/cli', `@advisor-kit/adapter-${host}`],
  ]);
  await expectWorkingInstall(scratch, bin, host);

  const other = adapterHosts.find((name) => name !== host);
  const { stderr } = await scratch.run(bin, ['install', other, '--yes']);
  expect(stderr).toContain(`@advisor-kit/adapter-${other}`);
});
