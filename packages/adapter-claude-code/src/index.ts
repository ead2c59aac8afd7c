import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { claudeHome, findProgram } from '@advisor-kit/runtime/backends';
import { currentSession } from './conversation/current-session.js';
import { hooks } from './hooks.js';
import { host } from './places.js';

export const adapter: Adapter = {
  host,
  name: 'Claude Code',
  hooks,
  operations: async () => [],
  detect: (kit) => findProgram(kit, 'claude') !== undefined || existsSync(claudeHome(kit.env)),
  plan: async (kit, context) => (await import('./plan.js')).plan(kit, context),
  checks: async (kit) => (await import('./checks.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  headless: async () => (await import('./headless/worker.js')).headless,
  lead: async () => (await import('./conversation/host.js')).leadHost(adapter.checks),
  toolCaller(meta, { env }) {
    if (!('claudecode/toolUseId' in meta)) return undefined;
    const worker = { host, family: 'claude', session: currentSession(env) };
    return { worker, cwd: env.CLAUDE_PROJECT_DIR };
  },
};
