import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { findProgram } from '@advisor-kit/runtime/backends';
import { guard } from './guard.js';
import { hermesHome, host } from './places.js';

// Found from here, since this is the one module whose place in the bundle is known.
const pluginSource = fileURLToPath(new URL('../plugin', import.meta.url));

export const adapter: Adapter = {
  host,
  name: 'Hermes',
  ownModelRoute: true,
  workerModel: async (kit) => (await import('./config.js')).configuredModel(hermesHome(kit)),
  operations: async () => (await import('./operations.js')).operations,
  detect: (kit) => findProgram(kit, 'hermes') !== undefined || existsSync(hermesHome(kit)),
  plan: async (kit, context) => (await import('./plan.js')).plan(kit, context, pluginSource),
  hooks: [guard],
  lead: async () => (await import('./lead.js')).leadHost,
  uninstalled: async (kit) => (await import('./plan.js')).uninstalled(kit),
  checks: async (kit) => (await import('./checks.js')).checks(kit),
};
