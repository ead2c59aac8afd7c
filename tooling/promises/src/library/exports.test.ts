import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { test } from 'vitest';
import { expectPromisesKept } from '../promised.js';

const packages = join(repositoryRoot, 'packages');

function entryPoints(folder) {
  const { name, exports } = JSON.parse(readFileSync(join(packages, folder, 'package.json')));
  return Object.entries(exports)
    .filter(([, targets]) => targets.default)
    .map(([key, targets]) => [join(name, key), join(packages, folder, targets.default)]);
}

test('every export of the built packages is still there', async () => {
  const offered = [];
  for (const [specifier, path] of readdirSync(packages).flatMap(entryPoints)) {
    for (const [name, value] of Object.entries(await import(path))) {
      offered.push(`${specifier} ${name}: ${typeof value}`);
    }
  }
  expectPromisesKept('exports', offered);
});
