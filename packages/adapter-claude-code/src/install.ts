import { installRules } from '@advisor-kit/core/install/index';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Check,
  type Edit,
  fileEdits,
  type InstallContext,
  type InstallPlan,
  type Json,
  jsonText,
  skillEdits,
} from '@advisor-kit/runtime/agents/adapter';
import { hookDefinition, launcherEdits, launcherPath } from '@advisor-kit/runtime/agents/launchers';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { hierarchyFiles, hierarchyTools } from './hierarchy.js';
import { hooks } from './hooks.js';
import { host, pluginFolder, pluginId, settingsPath, toolName } from './paths.js';

/** Contents by path inside the plugin, such as `agents/NAME.md` or `commands/NAME.md`. */
type PluginFiles = (kit: Kit, context: InstallContext) => Record<string, string>;

/** The skills that this host gets. */
export const skillNames: readonly string[] = ['executor-advisor', 'advisor-lead'];

/** The plugin's agents and slash commands. */
export const pluginFiles: readonly PluginFiles[] = [hierarchyFiles];

/** MCP tools that run without a permission prompt. */
export const allowedTools: readonly string[] = [
  'consult',
  'herdr_ask',
  'herdr_inspect',
  'herdr_pair',
  'herdr_verify',
  'lead_pause',
  'lead_stop',
  ...hierarchyTools,
];

function manifests(kit: Kit, version: string): Record<string, string> {
  const { serverName: name, toolTimeoutSeconds } = installRules;
  const byEvent: Record<string, Json[]> = {};
  for (const row of hooks) {
    if (!row.event) continue;
    byEvent[row.event] = [...(byEvent[row.event] ?? []), hookDefinition(kit, host, row)];
  }
  const server = {
    command: launcherPath(kit, host, 'advisor'),
    args: ['mcp', '--host', host],
    timeout: toolTimeoutSeconds * 1000,
  };
  const description = 'A read-only second model for your coding agent';
  return {
    '.claude-plugin/plugin.json': jsonText({ name, version, description, author: { name } }),
    '.mcp.json': jsonText({ mcpServers: { [name]: server } }),
    'hooks/hooks.json': jsonText({ hooks: byEvent }),
  };
}

export function plan(kit: Kit, context: InstallContext): InstallPlan {
  const folder = pluginFolder(kit);
  const skills = context.skills.filter(({ name }) => skillNames.includes(name));
  const permissions = allowedTools.map(
    (tool): Edit => ({
      kind: 'json',
      path: settingsPath(kit),
      at: ['permissions', 'allow'],
      action: 'add',
      value: toolName(tool),
    }),
  );
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...skillEdits(`${folder}/skills`, skills),
      ...pluginFiles.flatMap((files) => fileEdits(folder, files(kit, context))),
      ...fileEdits(folder, manifests(kit, context.version)),
      ...permissions,
    ],
    nextSteps: ['Start Claude Code, or type /reload-plugins in one that is running.'],
  };
}

export async function checks(kit: Kit): Promise<Check[]> {
  const path = settingsPath(kit);
  const settings = await readConfig('json', path);
  const found: Check[] = [];
  if (valueAt(settings, ['enabledPlugins', pluginId]) === false) {
    const fix = `Run \`claude plugin enable ${pluginId}\`.`;
    found.push({ name: 'plugin', state: 'fail', detail: `is switched off in ${path}`, fix });
  }
  if (hooks.length > 0 && valueAt(settings, ['disableAllHooks']) === true) {
    const detail = 'are all switched off, so no lead, review or guard can run';
    found.push({
      name: 'hooks',
      state: 'warn',
      detail,
      fix: `Remove disableAllHooks from ${path}.`,
    });
  }
  return found;
}
