import { defineConfig } from 'vitest/config';

const conditions = ['advisor-kit-source', 'node'];
const ignored = ['**/node_modules/**', '**/dist/**'];

// These tests often wait for a process, the disk or a timer, so their scripts in package.json ask
// for four workers. A number set here could not be overridden on the command line.
const withoutHosts = {
  setupFiles: ['tooling/config/seed-properties.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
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
        },
      },
    ],
  },
});
