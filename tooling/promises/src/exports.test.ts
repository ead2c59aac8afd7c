import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { test } from 'vitest';
import { expectPromisesKept } from './promised.js';

const packages = join(repositoryRoot, 'packages');

function entryPoints(folder) {
  const { name, exports } = JSON.parse(readFileSync(join(packages, folder, 'package.json')));
  const dist = join(packages, folder, 'dist');
  const topics = exports['./*'] ? readdirSync(dist) : [];
  return [...(exports['.'] ? [''] : []), ...topics]
    .map((topic) => [topic ? `${name}/${topic}` : name, join(dist, topic, 'index.js')])
    .filter(([, path]) => existsSync(path));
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
