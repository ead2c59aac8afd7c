import type { Kit } from '@advisor-kit/runtime';
import type { ToolCaller } from '@advisor-kit/runtime/adapter';
import { host } from './places.js';

const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

export function toolCaller(meta: Record<string, unknown>, kit: Kit): ToolCaller | undefined {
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
