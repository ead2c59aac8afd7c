import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { errorCodeOf } from '@advisor-kit/core';
import { adapterPackage } from '@advisor-kit/runtime/agents/registry';
import { createKit, type Kit } from '@advisor-kit/runtime/system/kit';
import type { Loader } from './require-cached.js';

const bin = join(import.meta.dirname, '../bin/advisor.js');

/** Adapters are optional peers: undefined when this one is not installed. */
function adapterFile(host: string): string | undefined {
  // In a checkout and in an install of the whole repository, packages are plain neighbours.
  const neighbour = join(bin, `../../../adapter-${host}/dist/index.cjs`);
  try {
    return existsSync(neighbour) ? neighbour : createRequire(bin).resolve(adapterPackage(host));
  } catch (error) {
    if (errorCodeOf(error) === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

/** A kit through which the runtime and the adapters reach every adapter that is installed. */
export const createCliKit = (options: Partial<Kit>, load: Loader = createRequire(bin)): Kit =>
  createKit({
    ...options,
    command: [process.execPath, bin],
    async loadAdapter(host) {
      const file = adapterFile(host);
      return file && load<{ adapter: unknown }>(file).adapter;
    },
  });
