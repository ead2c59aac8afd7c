import { join } from 'node:path';
import { plural } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install/index';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Check,
  type Edit,
  fileEdits,
  type InstallContext,
  type InstallPlan,
  skillEdits,
} from '@advisor-kit/runtime/agents/adapter';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';
import { hookDefinition, launcherEdits, launcherPath } from '@advisor-kit/runtime/agents/launchers';
import { isTable, valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { askCodex, type CodexView } from './app-server.js';
import { hierarchyFiles } from './hierarchy.js';
import { hooks as hooks2, hooks as rows } from './hooks.js';
import { configPath, hooksPath, host } from './paths.js';
import { agentPath, fileFixes, hookFixes, inspectAgentFile } from './subagent-setup.js';

/** Contents by path inside `CODEX_HOME`, such as `agents/NAME.toml`. */
type HomeFiles = (kit: Kit, context: InstallContext) => Record<string, string>;

/** The skills that this host gets. */
export const skillNames: readonly string[] = [
  'executor-advisor',
  'advisor-lead',
  'advisor-setup',
  'advisor-hierarchy',
];

export const homeFiles: readonly HomeFiles[] = [hierarchyFiles];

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
  const definitions = hooks2.flatMap((row): Edit[] => {
    if (!row.event) return [];
    const value = hookDefinition(kit, host, row);
    return [{ kind: 'json', path: hooksPath(kit), at: ['hooks', row.event], action: 'add', value }];
  });
  return {
    edits: [
      ...launcherEdits(kit, host, hooks2),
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

const hooks = rows.filter(({ event }) => event);
const troubles = { untrusted: 'not trusted', disabled: 'switched off', absent: 'not loaded' };

function checkHooks(codex: CodexView): Check[] {
  const name = 'hooks';
  const found = (Object.keys(troubles) as (keyof typeof troubles)[]).flatMap((state): Check[] => {
    const { length } = hooks.filter(({ id }) => codex.hookState(id) === state);
    const unguarded = codex.hookState('guard') === state ? ', so the guard holds nothing' : '';
    const detail = `${length} of ${hooks.length} ${troubles[state]}, which Codex skips without a word${unguarded}`;
    return length > 0 ? [{ name, state: 'fail', detail, fix: hookFixes[state] }] : [];
  });
  const detail = `Codex trusts all ${plural(hooks.length, 'hook')}`;
  return found.length > 0 ? found : [{ name, state: 'ok', detail }];
}

async function checkServer(kit: Kit): Promise<Check[]> {
  const path = configPath(kit);
  const at = ['mcp_servers', installRules.serverName, 'enabled'];
  if (valueAt(await readConfig('toml', path), at) !== false) return [];
  const fix = `Remove ${at.join('.')} from ${path}.`;
  return [{ name: 'MCP server', state: 'fail', detail: 'is switched off', fix }];
}

async function checkSubagent(kit: Kit, codex: CodexView): Promise<Check> {
  const name = 'subagent';
  const { state, problem } = await inspectAgentFile(kit, async () => codex);
  if (state === 'valid') return { name, state: 'ok', detail: agentPath(kit) };
  if (state === 'missing') {
    return { name, state: 'ok', detail: 'not set up, which is optional (`advisor codex setup`)' };
  }
  return { name, state: 'warn', detail: `${agentPath(kit)}: ${problem}`, fix: fileFixes[state] };
}

export async function checks(kit: Kit): Promise<Check[]> {
  const codex = await askCodex(kit);
  return [...checkHooks(codex), ...(await checkServer(kit)), await checkSubagent(kit, codex)];
}
