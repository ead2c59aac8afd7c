import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@advisor-kit/runtime';
import { claudeHome } from '@advisor-kit/runtime/backends';

/**
 * An MCP server outlives /clear and /resume, so its variable names the conversation that it was
 * started for. Claude Code keeps the present one in a file named after its own process.
 */
export function currentSession(env: Env): string | undefined {
  try {
    const path = join(claudeHome(env), 'sessions', `${process.ppid}.json`);
    const { sessionId } = JSON.parse(readFileSync(path, 'utf8'));
    return typeof sessionId === 'string' ? sessionId : env.CLAUDE_CODE_SESSION_ID;
  } catch {
    return env.CLAUDE_CODE_SESSION_ID;
  }
}
