import { existsSync } from 'node:fs';
import type { Kit } from '@advisor-kit/runtime';
import type { Adapter, ToolCaller } from '@advisor-kit/runtime/agents/adapter';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { hooks } from './hooks.js';
import { host } from './paths.js';

const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

function toolCaller(meta: Record<string, unknown>, kit: Kit): ToolCaller | undefined {
  const turn = meta['x-codex-turn-metadata'] as Record<string, unknown> | undefined;
  if (!turn) return undefined;
  // Codex starts the server in the conversation's folder, unless its config names another.
  const roots = Object.keys(turn.workspaces ?? {});
  const isInside = roots.some((root) => `${kit.cwd}/`.startsWith(`${root}/`));
  return {
    cwd: isInside ? kit.cwd : (roots[0] ?? kit.cwd),
    worker: {
      host,
      family: 'gpt',
      session: text(meta.sessionId) ?? text(turn.session_id),
      model: text(turn.model),
      effort: text(turn.reasoning_effort),
    },
  };
}

export const adapter: Adapter = {
  host,
  name: 'Codex',
  hooks,
  operations: async () => (await import('./operations.js')).operations,
  detect: (kit) => findProgram(kit, 'codex') !== undefined || existsSync(codexHome(kit.env)),
  plan: async (kit, context) => (await import('./install.js')).plan(kit, context),
  checks: async (kit) => (await import('./install.js')).checks(kit),
  transcripts: async () => (await import('./transcripts.js')).transcripts,
  headless: async () => (await import('./headless.js')).headless,
  async lead() {
    const { hookLeadHost } = await import('@advisor-kit/runtime/session/hook-driver');
    return hookLeadHost((await import('./conversation.js')).codex, adapter.checks);
  },
  hostStarted: async (kit) => (await import('./conversation.js')).onHostStart(kit),
  toolCaller,
};
