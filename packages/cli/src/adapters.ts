import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { errorCodeOf, failed } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { createKit, type Kit } from '@advisor-kit/runtime';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';

/** The registry: each has a package `adapter-HOST` and a file `rules/agents/HOST.yaml` in core. */
// biome-ignore format: one line for each host
export const hosts = [
  'claude-code',
  'codex',
  'gemini-cli',
  'herdr',
  'hermes',
] as const;

export const adapterPackage = (host: string): string => `@advisor-kit/adapter-${host}`;

/** Adapters are optional peers: undefined when this one is not installed. */
export async function findAdapter(
  kit: Pick<Kit, 'command'>,
  host: string,
): Promise<Adapter | undefined> {
  // In a checkout and in an install of the whole repository, packages are plain neighbours.
  const bin = pathToFileURL(kit.command.at(-1) ?? '');
  const neighbour = new URL(`../../adapter-${host}/dist/index.js`, bin);
  try {
    return (await import(existsSync(neighbour) ? neighbour.href : adapterPackage(host))).adapter;
  } catch (error) {
    if (errorCodeOf(error) === 'ERR_MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

/** A kit through which the runtime and the adapters reach every adapter that is installed. */
export const createCliKit = (options: Partial<Kit> & Pick<Kit, 'command'>): Kit =>
  createKit({ ...options, loadAdapter: (host) => findAdapter(options, host) });

export async function requireAdapter(kit: Kit, host: string): Promise<Adapter> {
  const adapter = await findAdapter(kit, host);
  if (adapter) return adapter;
  throw failed(
    'adapter_missing',
    `The package ${adapterPackage(host)} is not installed.`,
    'Install it beside @advisor-kit/cli, in the way that you installed that.',
  );
}

export async function installedAdapters(kit: Kit): Promise<Adapter[]> {
  const found = await Promise.all(hosts.map((host) => findAdapter(kit, host)));
  return found.filter((adapter) => adapter !== undefined);
}

/** The hosts that lead and review through hooks. */
export const hookHosts: string[] = hosts.filter((host) => agentOf(host)?.driver === 'hooks');

/** The hosts whose workers are named by a session id. */
export const sessionHosts: string[] = hosts.filter(
  (host) => hookHosts.includes(host) || agentOf(host)?.driver === 'stdio',
);
