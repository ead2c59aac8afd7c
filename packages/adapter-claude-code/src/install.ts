import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Check,
  type Edit,
  fileEdits,
  type InstallContext,
  type InstallPlan,
  jsonText,
  skillEdits,
} from '@advisor-kit/runtime/agents/adapter';
import { hooksFor, launcherEdits, serverCommand } from '@advisor-kit/runtime/agents/launchers';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { listedTwice, marketplacePlugin } from '@advisor-kit/runtime/install/skill-copies';
import { typedCommands } from '@advisor-kit/runtime/session/typed-commands';
import { hierarchyFiles, hierarchyTools, withFrontMatter } from './hierarchy.js';
import { hooks } from './hooks.js';
import { host, pluginFolder, pluginId, settingsPath, toolName } from './paths.js';

const skillNames = ['executor-advisor', 'advisor-review', 'advisor-lead'];

/** MCP tools that run without a permission prompt. */
const allowedTools = [
  'consult',
  'herdr_ask',
  'herdr_inspect',
  'herdr_pair',
  'herdr_verify',
  'lead_pause',
  'lead_stop',
  ...hierarchyTools,
];

/** A hook answers these. The model reads the body only where no hook has run. */
const commandFiles = Object.fromEntries(
  Object.entries(typedCommands).map(([name, { about, hint }]) => [
    `commands/${name}.md`,
    withFrontMatter(
      { description: about, 'argument-hint': hint, 'disable-model-invocation': true },
      'A hook answers this command. If its output is missing, tell the user to run `advisor doctor`.',
    ),
  ]),
);

function manifests(kit: Kit, version: string): Record<string, string> {
  const { serverName: name, toolTimeoutSeconds } = installRules;
  const server = { ...serverCommand(kit, host), timeout: toolTimeoutSeconds * 1000 };
  const description = 'A read-only second model for your coding agent';
  return {
    '.claude-plugin/plugin.json': jsonText({ name, version, description, author: { name } }),
    '.mcp.json': jsonText({ mcpServers: { [name]: server } }),
    'hooks/hooks.json': jsonText({ hooks: hooksFor(kit, host, hooks) }),
  };
}

export function plan(kit: Kit, context: InstallContext): InstallPlan {
  const folder = pluginFolder(kit);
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
      ...skillEdits(`${folder}/skills`, context.skills, skillNames),
      ...fileEdits(folder, hierarchyFiles(context)),
      ...fileEdits(folder, manifests(kit, context.version)),
      ...fileEdits(folder, commandFiles),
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
  if (valueAt(settings, ['enabledPlugins', marketplacePlugin]) === true) {
    found.push(
      listedTwice(
        'the marketplace plugin',
        `Run \`claude plugin uninstall ${marketplacePlugin}\`.`,
      ),
    );
  }
  if (valueAt(settings, ['disableAllHooks']) === true) {
    const detail = 'are all switched off, so no lead, review or guard can run';
    const fix = `Remove disableAllHooks from ${path}.`;
    found.push({ name: 'hooks', state: 'warn', detail, fix });
  }
  return found;
}
