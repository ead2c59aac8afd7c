import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const conditions = ['advisor-kit-source', 'node'];
const ignored = ['**/node_modules/**', '**/dist/**'];

const withoutHosts = {
  setupFiles: ['tooling/config/seed-properties.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    // Tests often wait for a process, the disk or a timer, and the default is one worker on two cores.
    maxWorkers: availableParallelism() + 2,
    // Node loads the built bundles as they are. Transforming them would take seconds.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    projects: [
      {
        extends: true,
        test: {
          ...withoutHosts,
          name: 'unit',
          include: ['{packages,tooling}/**/*.test.ts'],
          exclude: [...ignored, '**/*.{host,slow}.test.ts'],
        },
      },
      {
        extends: true,
        test: {
          ...withoutHosts,
          name: 'slow',
          include: ['{packages,tooling}/**/*.slow.test.ts'],
          exclude: ignored,
        },
      },
      {
        extends: true,
        test: {
          name: 'hosts',
          include: ['{packages,tooling}/**/*.host.test.ts'],
          exclude: ignored,
          testTimeout: 300_000,
          hookTimeout: 600_000,
          // A real host needs a core to itself. Another count of workers needs a group of its own.
          maxWorkers: Math.max(1, availableParallelism() - 1),
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
