import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { guardRow } from '@advisor-kit/runtime/session/hook-rows';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { hermesHome, host } from './paths.js';

// Found from here, since this is the one module whose place in the bundle is known.
const pluginSource = join(import.meta.dirname, '../plugin');

/** Hermes has no hooks of this kind, so the plugin starts this one before each command. */
const hooks = [guardRow(host, undefined, async () => ({ host }))];

export const adapter: Adapter = {
  host,
  name: 'Hermes',
  ownModelRoute: true,
  workerModel: async (kit) => (await import('./profile.js')).configuredModel(hermesHome(kit)),
  operations: async () => (await import('./serve.js')).operations,
  detect: (kit) => findProgram(kit, 'hermes') !== undefined || existsSync(hermesHome(kit)),
  plan: async (kit, context) =>
    (await import('./install.js')).plan(kit, context, pluginSource, hooks),
  hooks,
  lead: async () => (await import('./lead.js')).leadHost,
  uninstalled: async (kit) => (await import('./install.js')).uninstalled(kit),
  checks: async (kit) => (await import('./install.js')).checks(kit),
};
