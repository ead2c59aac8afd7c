import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';

/** Manifests that carry the kit's version and that changesets does not know. */
export const followers = [
  'package.json',
  '.claude-plugin/plugin.json',
  'packages/adapter-hermes/plugin/plugin.yaml',
  'packages/adapter-herdr/plugin/herdr-plugin.toml',
];

const versionLine = /^(\s*"?version"?\s*[:=]\s*"?)([\w.+-]+)/m;
const read = (file: string) => readFileSync(join(repositoryRoot, file), 'utf8');

export const versionIn = (file: string) => versionLine.exec(read(file))?.[2];
export const kitVersion = () => versionIn('packages/cli/package.json');

export function syncVersions(): void {
  for (const file of followers) {
    const text = read(file).replace(versionLine, (_, key) => key + kitVersion());
    writeFileSync(join(repositoryRoot, file), text);
  }
}
