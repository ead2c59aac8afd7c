import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

const manifestPath = 'packages/adapter-hermes/plugin/plugin.yaml';
const manifest = readFileSync(join(repositoryRoot, manifestPath), 'utf8');

/** A project whose hosted origin is really a folder beside it. */
function setUp(pluginYaml) {
  const scratch = useScratch({ [manifestPath]: pluginYaml });
  const { git, root } = scratch;
  const origin = 'git@example.invalid:someone/advisor-kit.git';
  git('init', '--quiet', '--bare', join(root, 'origin'));
  git('config', `url.${join(root, 'origin')}.insteadOf`, origin);
  git('remote', 'add', 'origin', origin);
  git('push', '--quiet', 'origin', 'main');
  const file = join(root, 'entry.yaml');
  const script = join(import.meta.dirname, 'pin-hermes-catalog.ts');
  const tsx = join(repositoryRoot, 'node_modules/.bin/tsx');
  return { git, file, pin: (...flags) => scratch.run(tsx, [script, file, ...flags]) };
}

test('pins the pushed commit, and notices when the entry or the push is behind', async () => {
  const { git, file, pin } = setUp(manifest);
  expect((await pin()).exitCode).toBe(0);
  expect(parse(readFileSync(file, 'utf8'))).toMatchObject({
    repo: 'https://example.invalid/someone/advisor-kit',
    sha: git('rev-parse', 'HEAD'),
    maintainer: 'someone',
    capabilities: { provides_hooks: parse(manifest).provides_hooks },
  });
  expect((await pin('--check')).exitCode).toBe(0);

  git('commit', '--allow-empty', '--message=More');
  expect((await pin()).stderr).toContain('Commit and push');
  git('push', '--quiet', 'origin', 'main');
  expect((await pin('--check')).stderr).toContain('is not the entry');
});

test('refuses a pushed manifest without a version or hooks', async () => {
  const { stderr } = await setUp('name: advisor-kit\ndescription: x\n').pin();
  expect(stderr).toMatch(/version.*provides_hooks/s);
});
