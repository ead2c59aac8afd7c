import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Edit,
  fileEdits,
  hookDefinition,
  type InstallContext,
  type InstallPlan,
  launcherEdits,
  launcherPath,
  skillEdits,
} from '@advisor-kit/runtime/adapter';
import { codexHome } from '@advisor-kit/runtime/backends';
import { isTable, readConfig, valueAt } from '@advisor-kit/runtime/install';
import { homeFiles, skillNames } from './contents.js';
import { hooks } from './hooks.js';
import { configPath, hooksPath, host } from './places.js';

const valuesOf = (table: unknown) => (isTable(table) ? Object.values(table) : []);

/** The variables that the user's own providers read, which a Codex advisor needs too. */
function providerVariables(config: unknown): string[] {
  return valuesOf(valueAt(config, ['model_providers']))
    .flatMap((it) => [valueAt(it, ['env_key']), ...valuesOf(valueAt(it, ['env_http_headers']))])
    .filter((name) => typeof name === 'string');
}

export async function serverSettings(kit: Kit) {
  const { forwardedVariables, startTimeoutSeconds, toolTimeoutSeconds } = installRules;
  const path = configPath(kit);
  const variables = [...forwardedVariables, ...providerVariables(await readConfig('toml', path))];
  return {
    command: launcherPath(kit, host, 'advisor'),
    args: ['mcp', '--host', host],
    startup_timeout_sec: startTimeoutSeconds,
    tool_timeout_sec: toolTimeoutSeconds,
    env_vars: [...new Set(variables)],
  };
}

async function serverEdit(kit: Kit): Promise<Edit> {
  const at = ['mcp_servers', installRules.serverName];
  return {
    kind: 'toml',
    path: configPath(kit),
    at,
    action: 'set',
    value: await serverSettings(kit),
  };
}

export async function plan(kit: Kit, context: InstallContext): Promise<InstallPlan> {
  const home = codexHome(kit.env);
  const skills = context.skills.filter(({ name }) => skillNames.includes(name));
  const definitions = hooks.flatMap((row): Edit[] => {
    if (!row.event) return [];
    const value = hookDefinition(kit, host, row);
    return [{ kind: 'json', path: hooksPath(kit), at: ['hooks', row.event], action: 'add', value }];
  });
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...skillEdits(join(home, 'skills'), skills),
      ...homeFiles.flatMap((files) => fileEdits(home, files(kit, context))),
      ...definitions,
      await serverEdit(kit),
    ],
    nextSteps: [
      'Start `codex` and trust the new hooks when it asks. Until then it skips them without a word.',
    ],
  };
}
