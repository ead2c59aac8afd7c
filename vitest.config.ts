import { defineConfig } from 'vitest/config';

const conditions = ['advisor-kit-source', 'node'];
const ignored = ['**/node_modules/**', '**/dist/**'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{packages,tooling}/**/*.test.ts'],
          exclude: [...ignored, '**/*.host.test.ts'],
          setupFiles: ['tooling/config/seed-properties.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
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
