import { join } from 'node:path';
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
import { commandPrefix, typedCommands } from '@advisor-kit/runtime/session/typed-commands';
import { hooks } from './hooks.js';
import { withheldVariables } from './mcp-server.js';
import { extensionFolder, geminiHome, host } from './paths.js';

const { serverName, toolTimeoutSeconds } = installRules;
const skillNames = ['executor-advisor', 'advisor-review', 'advisor-lead'];

/** The tools that run without a prompt. An extension's own policies cannot allow anything. */
const policy = `# Written by \`advisor install\`.
[[rule]]
mcpName = "${serverName}"
toolName = ["consult", "lead_pause", "lead_stop"]
decision = "allow"
priority = 100
`;

/** `/advisor …` becomes the prompt that the kit's hook answers. */
const command = `description = "The advisor: ${Object.keys(typedCommands).join(', ')}"
prompt = "${commandPrefix} {{args}}"
`;

function hookFile(kit: Kit): string {
  // Timeouts are in milliseconds here, and the name is what the user sees while a hook runs.
  const rows = hooks.map((row) => {
    const seconds = row.options?.timeout;
    return { ...row, options: { name: serverName, ...(seconds && { timeout: seconds * 1000 }) } };
  });
  return jsonText({ hooks: hooksFor(kit, host, rows) });
}

/**
 * At its default verbosity, Gemini CLI says "This request failed" after every message of a hook's.
 * A user's own choice stays.
 */
async function verbosityEdits({ env }: Kit): Promise<Edit[]> {
  const [path, at] = [join(geminiHome(env), 'settings.json'), ['ui', 'errorVerbosity']];
  const value = valueAt(await readConfig('json', path), at) ?? 'full';
  return value === 'full' ? [{ kind: 'json', path, at, action: 'set', value }] : [];
}

export async function plan(kit: Kit, { skills, version }: InstallContext): Promise<InstallPlan> {
  const folder = extensionFolder(kit.env);
  const server = {
    ...serverCommand(kit, host),
    timeout: toolTimeoutSeconds * 1000,
    env: Object.fromEntries(withheldVariables.map((variable) => [variable, `$${variable}`])),
  };
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...skillEdits(join(folder, 'skills'), skills, skillNames),
      ...fileEdits(folder, {
        'gemini-extension.json': jsonText({
          name: serverName,
          version,
          mcpServers: { [serverName]: server },
        }),
        'commands/advisor.toml': command,
        'hooks/hooks.json': hookFile(kit),
      }),
      ...fileEdits(geminiHome(kit.env), { [`policies/${serverName}.toml`]: policy }),
      ...(await verbosityEdits(kit)),
    ],
    nextSteps: [
      'Start Gemini CLI, or restart it. It offers the tools only in a folder that you trust.',
    ],
  };
}

const listAt = (config: unknown, at: string[]) => [valueAt(config, at) ?? []].flat().map(String);

async function checkExtension({ env, cwd }: Kit): Promise<Check[]> {
  const path = join(geminiHome(env), 'extensions/extension-enablement.json');
  // Each rule is a folder. `!` before it disables, `*` after it takes in subfolders, the last wins.
  const rule = listAt(await readConfig('json', path), [serverName, 'overrides']).findLast((it) => {
    const folder = it.replace(/^!|\*$/g, '');
    return it.endsWith('*') ? `${cwd}/`.startsWith(folder) : `${cwd}/` === folder;
  });
  if (!rule?.startsWith('!')) return [];
  const fix = `Run \`gemini extensions enable ${serverName}\`.`;
  return [{ name: 'extension', state: 'fail', detail: `is switched off in ${cwd}`, fix }];
}

function checkHooks(settings: unknown, path: string): Check[] {
  const detail = 'are switched off, so no lead, review or guard can run';
  const off = (fix: string): Check[] => [{ name: 'hooks', state: 'warn', detail, fix }];
  if (valueAt(settings, ['hooksConfig', 'enabled']) === false) {
    return off(`Remove hooksConfig.enabled from ${path}.`);
  }
  return listAt(settings, ['hooksConfig', 'disabled']).includes(serverName)
    ? off(`Remove ${serverName} from hooksConfig.disabled in ${path}.`)
    : [];
}

function checkServer(settings: unknown, path: string): Check[] {
  const detail = 'is switched off, so Gemini CLI cannot consult the advisor or start a lead';
  const off = (fix: string): Check[] => [{ name: 'MCP server', state: 'fail', detail, fix }];
  if (listAt(settings, ['mcp', 'excluded']).includes(serverName)) {
    return off(`Remove ${serverName} from mcp.excluded in ${path}.`);
  }
  const allowed = listAt(settings, ['mcp', 'allowed']);
  return allowed.length > 0 && !allowed.includes(serverName)
    ? off(`Add ${serverName} to mcp.allowed in ${path}.`)
    : [];
}

export async function checks(kit: Kit): Promise<Check[]> {
  const extension = await checkExtension(kit);
  const path = join(geminiHome(kit.env), 'settings.json');
  const settings = await readConfig('json', path);
  return [...extension, ...checkHooks(settings, path), ...checkServer(settings, path)];
}
