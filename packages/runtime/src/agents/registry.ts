// The hosts that the kit knows, and the way to their adapters. Each host has a file
// `rules/agents/HOST.yaml` in core and a package, which the CLI loads through `Kit.loadAdapter`.
import { failed } from '@advisor-kit/core';
import { agents } from '@advisor-kit/core/rules/agents';
import type { Kit } from '../system/kit.js';
import type { Adapter } from './adapter.js';

const drivenBy = (...drivers: unknown[]) =>
  agents.filter(({ driver }) => drivers.includes(driver)).map(({ host }) => host);

/** The hosts that have an adapter package. */
export const hosts = drivenBy('hooks', 'stdio', 'panes');

/** The hosts that lead and review through hooks. */
export const hookHosts = drivenBy('hooks');

/** The hosts whose workers are named by a session id. */
export const sessionHosts = drivenBy('hooks', 'stdio');

/** The variables that move a host's own folders. */
export const hostFolderVariables = agents.flatMap(({ folderVariables }) => folderVariables);

export const adapterPackage = (host: string): string => `@advisor-kit/adapter-${host}`;

/** Undefined when its package is not installed. Adapters reach each other only this way. */
export const findAdapter = async (kit: Kit, host: string): Promise<Adapter | undefined> =>
  (await kit.loadAdapter?.(host)) as Adapter | undefined;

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
