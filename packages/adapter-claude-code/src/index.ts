import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { claudeHome } from '@advisor-kit/runtime/agents/host-files';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { hooks } from './hooks.js';
import { currentSession, host } from './paths.js';

export const adapter: Adapter = {
  host,
  name: 'Claude Code',
  hooks,
  operations: async () => [],
  detect: (kit) => findProgram(kit, 'claude') !== undefined || existsSync(claudeHome(kit.env)),
  plan: async (kit, context) => (await import('./install.js')).plan(kit, context),
  checks: async (kit) => (await import('./install.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  headless: async () => (await import('./headless.js')).headless,
  async lead() {
    const { hookLeadHost } = await import('@advisor-kit/runtime/session/hook-driver');
    return hookLeadHost((await import('./conversation.js')).claudeCode, adapter.checks);
  },
  toolCaller(meta, { env }) {
    if (!('claudecode/toolUseId' in meta)) return undefined;
    const worker = { host, family: 'claude', session: currentSession(env) };
    return { worker, cwd: env.CLAUDE_PROJECT_DIR };
  },
};
