import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import { claudeHome } from '@advisor-kit/runtime/backends';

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
