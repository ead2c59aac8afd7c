// What is known of a host belongs in its YAML file and its adapter. Comments may still cite one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents } from '@advisor-kit/core/rules/agents';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';

const exempt = [
  /\.test\.ts$|\/(?:fixtures|generated)\//,
  // What 0.1.0 released.
  /^\w+\/src\/(?:compat|public)\//,
  // The advisor's own backends, which start their vendors' programs.
  /^core\/src\/(?:failures|launch|models)\/|^runtime\/src\/advisor\//,
  // Only the types of the rule files herdr.yaml and hermes.yaml.
  /^core\/src\/(?:herdr|hermes)\/(?:index|schema)\.ts$/,
];

/** 0.1.0 stored this word as the kind of a driver. */
const storedValues = ['core/src/lead/state.ts: herdr'];

test('code in core and runtime names no host', () => {
  const packages = join(repositoryRoot, 'packages');
  const names = new RegExp(agents.map(({ host }) => host.split('-')[0]).join('|'), 'gi');
  const files = ['core/src', 'runtime/src']
    .flatMap((folder) =>
      readdirSync(join(packages, folder), { recursive: true }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => file.endsWith('.ts') && !exempt.some((pattern) => pattern.test(file)));
  const found = files.sort().flatMap((file) => {
    const code = readFileSync(join(packages, file), 'utf8').replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
    return (code.match(names) ?? []).map((name) => `${file}: ${name}`);
  });
  expect(found).toEqual(storedValues);
});

test('the rule files, the adapters and the peers of the CLI list the same hosts', () => {
  const cli = JSON.parse(readFileSync(join(repositoryRoot, 'packages/cli/package.json'), 'utf8'));
  const hostsIn = (names) => names.flatMap((name) => /adapter-(.+)/.exec(name)?.[1] ?? []).sort();
  const known = agents.map(({ host }) => host);
  expect(hostsIn(readdirSync(join(repositoryRoot, 'packages')))).toEqual(known);
  expect(hostsIn(Object.keys(cli.peerDependencies))).toEqual(known);
});
