import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { findProgram } from '@advisor-kit/runtime/backends';
import { configFolder } from './client/address.js';

export const adapter: Adapter = {
  host: 'herdr',
  name: 'Herdr',
  operations: async () => (await import('./operations/index.js')).operations,
  lead: async () => (await import('./lead/host.js')).leadHost,
  detect: (kit) =>
    kit.env.HERDR_ENV === '1' ||
    findProgram(kit, 'herdr') !== undefined ||
    existsSync(configFolder(kit.env)),
  plan: async (kit, context) => (await import('./install/plan.js')).plan(kit, context),
  checks: async (kit) => (await import('./install/checks.js')).checks(kit),
};
