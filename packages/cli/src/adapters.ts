import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { errorCodeOf } from '@advisor-kit/core';
import { adapterPackage } from '@advisor-kit/runtime/agents/registry';
import { createKit, type Kit } from '@advisor-kit/runtime/system/kit';

/** Adapters are optional peers: undefined when this one is not installed. */
async function importAdapter(bin: string, host: string): Promise<unknown> {
  // In a checkout and in an install of the whole repository, packages are plain neighbours.
  const neighbour = new URL(`../../adapter-${host}/dist/index.js`, pathToFileURL(bin));
  try {
    return (await import(existsSync(neighbour) ? neighbour.href : adapterPackage(host))).adapter;
  } catch (error) {
    if (errorCodeOf(error) === 'ERR_MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

/** A kit through which the runtime and the adapters reach every adapter that is installed. */
export const createCliKit = (options: Partial<Kit> & Pick<Kit, 'command'>): Kit =>
  createKit({
    ...options,
    loadAdapter: (host) => importAdapter(options.command.at(-1) ?? '', host),
  });
