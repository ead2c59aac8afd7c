import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import {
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
import { hooks } from './hooks.js';
import { withheldVariables } from './mcp-server.js';
import { extensionFolder, geminiHome, host } from './places.js';

const { serverName: name, toolTimeoutSeconds } = installRules;
const skillNames = ['executor-advisor', 'advisor-lead'];

/** The tools that run without a prompt. An extension's own policies cannot allow anything. */
const policy = `# Written by \`advisor install\`.
[[rule]]
mcpName = "${name}"
toolName = ["consult", "lead_pause", "lead_stop"]
decision = "allow"
priority = 100
`;

function hookFile(kit: Kit): string {
  const byEvent: Record<string, Json[]> = {};
  for (const row of hooks) {
    if (!row.event) continue;
    const seconds = row.options?.timeout;
    // The name is what the user sees while a hook runs.
    const options = { name, ...(seconds && { timeout: seconds * 1000 }) };
    const definition = hookDefinition(kit, host, { ...row, options });
    byEvent[row.event] = [...(byEvent[row.event] ?? []), definition];
  }
  return jsonText({ hooks: byEvent });
}

export function plan(kit: Kit, { skills, version }: InstallContext): InstallPlan {
  const folder = extensionFolder(kit.env);
  const server = {
    command: launcherPath(kit, host, 'advisor'),
    args: ['mcp', '--host', host],
    timeout: toolTimeoutSeconds * 1000,
    env: Object.fromEntries(withheldVariables.map((variable) => [variable, `$${variable}`])),
  };
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...skillEdits(
        join(folder, 'skills'),
        skills.filter((skill) => skillNames.includes(skill.name)),
      ),
      ...fileEdits(folder, {
        'gemini-extension.json': jsonText({ name, version, mcpServers: { [name]: server } }),
        'hooks/hooks.json': hookFile(kit),
      }),
      ...fileEdits(geminiHome(kit.env), { [`policies/${name}.toml`]: policy }),
    ],
    nextSteps: [
      'Start Gemini CLI, or restart it. It offers the tools only in a folder that you trust.',
    ],
  };
}
