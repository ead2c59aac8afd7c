import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { codexHome, findProgram } from '@advisor-kit/runtime/backends';
import { hooks } from './hooks.js';
import { host } from './places.js';

export const adapter: Adapter = {
  host,
  name: 'Codex',
  hooks,
  operations: async () => [],
  detect: (kit) => findProgram(kit, 'codex') !== undefined || existsSync(codexHome(kit.env)),
  plan: async (kit, context) => (await import('./plan.js')).plan(kit, context),
  checks: async () => [],
};
