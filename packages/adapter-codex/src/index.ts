import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { codexHome, findProgram } from '@advisor-kit/runtime/backends';
import { hooks } from './hooks.js';
import { host } from './places.js';
import { toolCaller } from './tool-caller.js';

export const adapter: Adapter = {
  host,
  name: 'Codex',
  hooks,
  operations: async () => (await import('./operations.js')).operations,
  detect: (kit) => findProgram(kit, 'codex') !== undefined || existsSync(codexHome(kit.env)),
  plan: async (kit, context) => (await import('./plan.js')).plan(kit, context),
  checks: async (kit) => (await import('./checks.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  headless: async () => (await import('./headless/worker.js')).headless,
  lead: async () => (await import('./conversation/host.js')).leadHost(adapter.checks),
  hostStarted: async (kit) => (await import('./conversation/host.js')).revive(kit),
  toolCaller,
};
