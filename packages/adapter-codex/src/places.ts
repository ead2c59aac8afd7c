import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import { codexHome } from '@advisor-kit/runtime/backends';

export const host = 'codex';

export const configPath = ({ env }: Kit): string => join(codexHome(env), 'config.toml');
export const hooksPath = ({ env }: Kit): string => join(codexHome(env), 'hooks.json');

/** One of our MCP tools, as a hook's payload names it. */
export const toolName = (tool: string): string =>
  `mcp__${installRules.serverName.replace(/\W/g, '_')}__${tool}`;
