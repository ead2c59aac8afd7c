import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { configFolder } from './conventions.js';

export const adapter: Adapter = {
  host: 'herdr',
  name: 'Herdr',
  operations: async () => (await import('./operations.js')).operations,
  lead: async () => (await import('./lead/start.js')).leadHost,
  detect: (kit) =>
    kit.env.HERDR_ENV === '1' ||
    findProgram(kit, 'herdr') !== undefined ||
    existsSync(configFolder(kit.env)),
  plan: async (kit, context) => (await import('./install.js')).plan(kit, context),
  checks: async (kit) => (await import('./install.js')).checks(kit),
};
