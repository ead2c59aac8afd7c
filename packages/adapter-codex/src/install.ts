import { join } from 'node:path';
import { oneLine, plural } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/rules/install';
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
import { hooksFor, launcherEdits, serverCommand } from '@advisor-kit/runtime/agents/launchers';
import { isTable, valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { listedTwice, marketplacePlugin } from '@advisor-kit/runtime/install/skill-copies';
import { askCodex, type CodexView } from './app-server.js';
import { hierarchyApprovals, hierarchyFiles } from './hierarchy.js';
import { hooks } from './hooks.js';
import { configPath, hooksPath, host } from './paths.js';
import { agentPath, fileFixes, hookFixes, inspectAgentFile } from './subagent-setup.js';

const skillNames = [
  'executor-advisor',
  'advisor-review',
  'advisor-lead',
  'advisor-setup',
  'advisor-hierarchy',
];
const serverKey = ['mcp_servers', installRules.serverName];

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
    ...serverCommand(kit, host),
    startup_timeout_sec: startTimeoutSeconds,
    tool_timeout_sec: toolTimeoutSeconds,
    env_vars: [...new Set(variables)],
  };
}

export async function plan(kit: Kit, context: InstallContext): Promise<InstallPlan> {
  const home = codexHome(kit.env);
  const path = hooksPath(kit);
  const definitions = Object.entries(hooksFor(kit, host, hooks)).flatMap(([event, values]) =>
    values.map(
      (value): Edit => ({ kind: 'json', path, at: ['hooks', event], action: 'add', value }),
    ),
  );
  const server = { ...(await serverSettings(kit)), tools: hierarchyApprovals };
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...skillEdits(join(home, 'skills'), context.skills, skillNames),
      ...fileEdits(home, hierarchyFiles(context)),
      ...definitions,
      { kind: 'toml', path: configPath(kit), at: serverKey, action: 'set', value: server },
    ],
    nextSteps: [
      'Start `codex` and trust the new hooks when it asks. Until then it skips them without a word.',
    ],
  };
}

const hostHooks = hooks.filter(({ event }) => event);
const troubles = { untrusted: 'not trusted', disabled: 'switched off', absent: 'not loaded' };

function checkHooks(kit: Kit, codex: CodexView): Check[] {
  const name = 'hooks';
  const rejection = codex.warnings.find((it) => it.includes(hooksPath(kit)));
  const fixes = { ...hookFixes };
  if (rejection)
    fixes.absent = `Codex says: ${oneLine(rejection, 400)}. It takes no comments, trailing commas or byte order mark there.`;
  const found = (Object.keys(troubles) as (keyof typeof troubles)[]).flatMap((state): Check[] => {
    const { length } = hostHooks.filter(({ id }) => codex.hookState(id) === state);
    const unguarded = codex.hookState('guard') === state ? ', so the guard blocks nothing' : '';
    const detail = `${length} of ${hostHooks.length} ${troubles[state]}, which Codex skips without a word${unguarded}`;
    return length > 0 ? [{ name, state: 'fail', detail, fix: fixes[state] }] : [];
  });
  const detail = `Codex trusts all ${plural(hostHooks.length, 'hook')}`;
  return found.length > 0 ? found : [{ name, state: 'ok', detail }];
}

async function checkConfig(kit: Kit): Promise<Check[]> {
  const path = configPath(kit);
  const config = await readConfig('toml', path);
  const found: Check[] = [];
  const at = [...serverKey, 'enabled'];
  if (valueAt(config, at) === false) {
    const fix = `Remove ${at.join('.')} from ${path}.`;
    found.push({ name: 'MCP server', state: 'fail', detail: 'is switched off', fix });
  }
  if (valueAt(config, ['plugins', marketplacePlugin, 'enabled']) === true) {
    found.push(
      listedTwice('the marketplace plugin', `Run \`codex plugin remove ${marketplacePlugin}\`.`),
    );
  }
  return found;
}

async function checkSubagent(kit: Kit, codex: CodexView): Promise<Check> {
  const name = 'subagent';
  const { state, problem } = await inspectAgentFile(kit, codex);
  if (state === 'valid') return { name, state: 'ok', detail: agentPath(kit) };
  if (state === 'missing') {
    return { name, state: 'ok', detail: 'not set up, which is optional (`advisor codex setup`)' };
  }
  return { name, state: 'warn', detail: `${agentPath(kit)}: ${problem}`, fix: fileFixes[state] };
}

export async function checks(kit: Kit): Promise<Check[]> {
  const codex = await askCodex(kit);
  return [...checkHooks(kit, codex), ...(await checkConfig(kit)), await checkSubagent(kit, codex)];
}
