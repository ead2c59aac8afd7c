import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { hooks } from './hooks.js';
import { onServerStart, toolCaller } from './mcp-server.js';
import { geminiHome, host } from './paths.js';

export const adapter: Adapter = {
  host,
  name: 'Gemini CLI',
  hooks,
  operations: async () => [],
  detect: (kit) => findProgram(kit, 'gemini') !== undefined || existsSync(geminiHome(kit.env)),
  plan: async (kit, context) => (await import('./install.js')).plan(kit, context),
  checks: async (kit) => (await import('./install.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  async lead() {
    const { hookLeadHost } = await import('@advisor-kit/runtime/session/hook-driver');
    return hookLeadHost((await import('./conversation.js')).geminiCli, adapter.checks);
  },
  hostStarted: onServerStart,
  toolCaller,
};
