import { failed } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { adapterPackage, hosts, installedAdapters, requireAdapter } from '../adapters.js';
import { carryOut, installInput, type Job } from '../install/carry-out.js';
import { planFor } from '../install/plan-for.js';

async function detected(kit: Kit): Promise<Adapter[]> {
  const adapters = await installedAdapters(kit);
  const present = await Promise.all(adapters.map((adapter) => adapter.detect(kit)));
  if (present.includes(true)) return adapters.filter((_, index) => present[index]);
  if (adapters.length === 0) {
    throw failed(
      'adapter_missing',
      'No adapter package is installed.',
      `Install one beside @advisor-kit/cli: ${hosts.map(adapterPackage).join(', ')}.`,
    );
  }
  throw failed(
    'no_host',
    `No host was found. Looked for ${adapters.map(({ name }) => name).join(', ')}.`,
    `Put one on PATH, or name it: advisor install ${adapters[0]?.host}`,
  );
}

export const operations = [
  defineOperation({
    command: 'install',
    summary: 'Set up skills, hooks and the MCP server in your coding agents, or upgrade them',
    input: installInput('the default is every host that is found'),
    positionals: ['host'],
    async run({ host: named = [], ...options }, kit) {
      const adapters = await Promise.all([...new Set(named)].map((it) => requireAdapter(kit, it)));
      const jobs: Job[] = [];
      for (const adapter of adapters.length > 0 ? adapters : await detected(kit)) {
        jobs.push({ host: adapter.host, ...(await planFor(kit, adapter, named.length > 0)) });
      }
      return carryOut(kit, 'install', jobs, options);
    },
    render: ({ text }) => text,
  }),
];
