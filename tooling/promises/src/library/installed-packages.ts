import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';

/**
 * A new project with the built libraries as npm would install them: their published manifests, their
 * `dist/` folders and the dependencies that they declare, and nothing else of this repository.
 */
export function installBuiltPackages(): string {
  const project = mkdtempSync(join(tmpdir(), 'advisor-kit-program-'));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');

  function link(name: string, from: string): void {
    const target = join(project, 'node_modules', name);
    if (name.startsWith('@advisor-kit/') || existsSync(target)) return;
    mkdirSync(dirname(target), { recursive: true });
    symlinkSync(realpathSync(join(from, 'node_modules', name)), target);
  }

  link('@types/node', repositoryRoot);
  for (const folder of readdirSync(join(repositoryRoot, 'packages'))) {
    const source = join(repositoryRoot, 'packages', folder);
    const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
    if (manifest.bin) continue;
    const target = join(project, 'node_modules', manifest.name);
    cpSync(join(source, 'dist'), join(target, 'dist'), { recursive: true });
    writeFileSync(
      join(target, 'package.json'),
      JSON.stringify({ ...manifest, ...manifest.publishConfig }),
    );
    for (const name of Object.keys(manifest.dependencies ?? {})) link(name, source);
  }
  return project;
}
