import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { errorCodeOf } from '@advisor-kit/core';
import { adapterPackage } from '@advisor-kit/runtime/agents/registry';
import { createKit, type Kit } from '@advisor-kit/runtime/system/kit';
import { version } from '@advisor-kit/runtime/system/version';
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
export function createCliKit(options: Partial<Kit>, load: Loader = createRequire(bin)): Kit {
  const adapters = new Map<string, unknown>();

  // An adapter bundles its own copy of the runtime, so one of another release would misread the state.
  function loadOwnRelease(host: string): unknown {
    const file = adapterFile(host);
    if (!file) return undefined;
    const found = JSON.parse(readFileSync(join(file, '../../package.json'), 'utf8')).version;
    if (found === version) return load<{ adapter: unknown }>(file).adapter;
    kit.warn(`${adapterPackage(host)} is at ${found}, so it is not used. Install its ${version}.`);
    return undefined;
  }

  const kit = createKit({
    ...options,
    command: [process.execPath, bin],
    async loadAdapter(host) {
      if (!adapters.has(host)) adapters.set(host, loadOwnRelease(host));
      return adapters.get(host);
    },
  });
  return kit;
}
