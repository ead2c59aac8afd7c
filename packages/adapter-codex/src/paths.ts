import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';

export const host = 'codex';

export const configPath = ({ env }: Kit): string => join(codexHome(env), 'config.toml');
export const hooksPath = ({ env }: Kit): string => join(codexHome(env), 'hooks.json');

/** One of our MCP tools, as a hook's payload names it. */
export const toolName = (tool: string): string =>
  `mcp__${installRules.serverName.replace(/\W/g, '_')}__${tool}`;

/** Set for a conversation once the guard has run in it, which proves that Codex trusts it. */
export const guardMarker = 'hierarchy-guard';

/** Set for a conversation that has spawned an advisor. */
export const spawnedMarker = 'codex-subagent';

/** Both tool hooks see this call and sign for it, which proves that they run in this conversation. */
export const statusTool = toolName('codex_status');

/** The row that only the kit starts. */
export const waiterId = 'wait';
