import { existsSync } from 'node:fs';
import type { Adapter } from '@advisor-kit/runtime/adapter';
import { findProgram } from '@advisor-kit/runtime/process';
import { hooks } from './hooks.js';
import { onServerStart, toolCaller } from './mcp-server.js';
import { geminiHome, host } from './places.js';

export const adapter: Adapter = {
  host,
  name: 'Gemini CLI',
  hooks,
  operations: async () => [],
  detect: (kit) => findProgram(kit, 'gemini') !== undefined || existsSync(geminiHome(kit.env)),
  plan: async (kit, context) => (await import('./plan.js')).plan(kit, context),
  checks: async (kit) => (await import('./checks.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  lead: async () => (await import('./conversation.js')).lead,
  hostStarted: onServerStart,
  toolCaller,
};
