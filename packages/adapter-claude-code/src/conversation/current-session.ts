// Claude Code keeps each process's present conversation in a file named after that process.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@advisor-kit/runtime';
import { claudeHome } from '@advisor-kit/runtime/backends';

const folder = (env: Env) => join(claudeHome(env), 'sessions');
const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

function readOpen(env: Env, name: string): { session?: string; cwd?: string } {
  try {
    const { sessionId, cwd } = JSON.parse(readFileSync(join(folder(env), name), 'utf8'));
    return { session: text(sessionId), cwd: text(cwd) };
  } catch {
    return {};
  }
}

/** An MCP server outlives /clear and /resume, so its variable may name an earlier conversation. */
export const currentSession = (env: Env): string | undefined =>
  readOpen(env, `${process.ppid}.json`).session ?? env.CLAUDE_CODE_SESSION_ID;

export function findOpen(env: Env, session: string): { cwd?: string } | undefined {
  const names = existsSync(folder(env)) ? readdirSync(folder(env)) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .map((name) => readOpen(env, name))
    .find((open) => open.session === session);
}
