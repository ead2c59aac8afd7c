// What is known of a host belongs in its YAML file and its adapter. Comments may still cite one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents } from '@advisor-kit/core/rules/agents';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';

const exempt = [
  /\.test\.ts$|\/(?:fixtures|generated)\//,
  // Pairing and launching an advisor name its vendors, whose programs are also hosts.
  /^core\/src\/(?:launch|pairing|schemas\/models)\.ts$|^runtime\/src\/(?:advisor\/|agents\/host-files|system\/host-)/,
  // A command's help and remedies tell the user about their host.
  /\/(?:commands|operations)\.ts$/,
  // What earlier releases stored.
  /^runtime\/src\/system\/migrations\//,
];

const exceptions = [
  // The vendor whose tiers a plan uses when the worker's is unknown.
  'runtime/src/hierarchy/plan.ts',
  // Stored as the kind of a driver.
  'runtime/src/lead/state.ts',
];

test('code in core and runtime names no host', () => {
  const packages = join(repositoryRoot, 'packages');
  const names = new RegExp(agents.map(({ host }) => host.split('-')[0]).join('|'), 'i');
  const files = ['core/src', 'runtime/src']
    .flatMap((folder) =>
      readdirSync(join(packages, folder), { recursive: true }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => file.endsWith('.ts') && !exempt.some((pattern) => pattern.test(file)));
  const found = files.sort().filter((file) => {
    const code = readFileSync(join(packages, file), 'utf8').replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
    return names.test(code);
  });
  expect(found).toEqual(exceptions);
});

test('the rule files, the adapters and the peers of the CLI list the same hosts', () => {
  const cli = JSON.parse(readFileSync(join(repositoryRoot, 'packages/cli/package.json'), 'utf8'));
  const hostsIn = (names) => names.flatMap((name) => /adapter-(.+)/.exec(name)?.[1] ?? []).sort();
  const known = agents.filter(({ driver }) => driver).map(({ host }) => host);
  expect(hostsIn(readdirSync(join(repositoryRoot, 'packages')))).toEqual(known);
  expect(hostsIn(Object.keys(cli.peerDependencies))).toEqual(known);
});
