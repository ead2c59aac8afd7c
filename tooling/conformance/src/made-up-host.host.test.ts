// Adds a host to a copy of the source in the way that docs/contributing/adding-a-host.md says, and no other.
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { repositoryRoot } from '@advisor-kit/testkit';
import { execa } from 'execa';
import { afterAll, beforeAll } from 'vitest';
import { parse } from 'yaml';
import { underTest } from './fixtures/acme/adapter-acme/src/fixtures/conformance.js';
import { conforms } from './suite.js';

const acme = fileURLToPath(new URL('fixtures/acme', import.meta.url));
const copy = realpathSync(mkdtempSync(join(tmpdir(), 'ak-source-')));
const inCopy = (path: string) => join(copy, path);

/** pnpm's links are relative, so in the copy they lead to the copied packages. */
function copyFromRepository(from: string, to = from) {
  const filter = (path: string) => basename(path) !== 'dist';
  cpSync(join(repositoryRoot, from), inCopy(to), {
    recursive: true,
    verbatimSymlinks: true,
    filter,
  });
}

async function runScript(folder: string, name: string) {
  const { scripts } = JSON.parse(readFileSync(inCopy(`packages/${folder}/package.json`), 'utf8'));
  const cwd = inCopy(`packages/${folder}`);
  await execa(scripts[name], { shell: true, cwd, preferLocal: true, localDir: repositoryRoot });
}

beforeAll(async () => {
  for (const name of ['core', 'runtime', 'generator', 'cli'])
    copyFromRepository(`packages/${name}`);
  for (const path of ['tooling/build', 'tooling/config', 'package.json']) copyFromRepository(path);
  // In place of `pnpm install`.
  symlinkSync(join(repositoryRoot, 'node_modules'), inCopy('node_modules'));
  copyFromRepository(
    'packages/adapter-gemini-cli/node_modules',
    'packages/adapter-acme/node_modules',
  );

  // One package and one YAML file.
  cpSync(join(acme, 'adapter-acme'), inCopy('packages/adapter-acme'), { recursive: true });
  cpSync(join(acme, 'acme.yaml'), inCopy('packages/core/rules/agents/acme.yaml'));
  // The command uses only adapters of its own release.
  const { version } = JSON.parse(readFileSync(inCopy('package.json'), 'utf8'));
  await execa('npm', ['pkg', 'set', `version=${version}`], {
    cwd: inCopy('packages/adapter-acme'),
  });

  await runScript('core', 'generate');
  await Promise.all([runScript('cli', 'build'), runScript('adapter-acme', 'build')]);
});

afterAll(() => rmSync(copy, { recursive: true, force: true }));

const { modes } = parse(readFileSync(join(acme, 'acme.yaml'), 'utf8'));
conforms({ host: 'acme', modes, underTest, bin: inCopy('packages/cli/bin/advisor.js') });
