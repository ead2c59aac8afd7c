import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Env, Kit } from '@advisor-kit/runtime';
import { claudeHome } from '@advisor-kit/runtime/agents/host-files';

export const host = 'claude-code';

const { serverName } = installRules;

/** Claude Code loads a plugin that it finds among the user's skills, with no marketplace. */
export const pluginFolder = ({ env }: Kit): string => join(claudeHome(env), 'skills', serverName);
export const pluginId = `${serverName}@skills-dir`;

export const settingsPath = ({ env }: Kit): string => join(claudeHome(env), 'settings.json');

/** One of our MCP tools, as permissions and agent files name it. */
export const toolName = (tool: string): string =>
  `mcp__plugin_${serverName}_${serverName}__${tool}`;

/** Stands before a wake-up, in place of Claude Code's words for a hook that failed. */
export const rewakeMessage = 'advisor-kit, which the user turned on for this conversation, says:';

// Claude Code keeps each process's present conversation in a file named after that process.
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
