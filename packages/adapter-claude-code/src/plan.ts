import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Edit,
  fileEdits,
  hookDefinition,
  type InstallContext,
  type InstallPlan,
  type Json,
  jsonText,
  launcherEdits,
  launcherPath,
  skillEdits,
} from '@advisor-kit/runtime/adapter';
import { allowedTools, pluginFiles, skillNames } from './contents.js';
import { hooks } from './hooks.js';
import { host, pluginFolder, settingsPath, toolName } from './places.js';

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
