// `advisor install herdr`, and Herdr's part of `advisor doctor`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { isAdvisorError, shellWord } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/rules/install';
import { type Kit, userHome } from '@advisor-kit/runtime';
import {
  type Check,
  fileEdits,
  type InstallContext,
  type InstallPlan,
  skillEdits,
} from '@advisor-kit/runtime/agents/adapter';
import { claudeHome, codexHome } from '@advisor-kit/runtime/agents/host-files';
import { launcherEdits, launcherPath } from '@advisor-kit/runtime/agents/launchers';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { ignoreHerdrError, type PaneRecord } from './client.js';
import { connect, type Herdr } from './connect.js';
import { socketPath } from './conventions.js';
import { screenProfile } from './input-box.js';
import { readScreen } from './screen.js';

/** Codex and most other agents read the shared folder. Claude Code reads only its own. */
function skillFolders(kit: Kit): string[] {
  const hasClaude = findProgram(kit, 'claude') !== undefined || existsSync(claudeHome(kit.env));
  const homes = [join(userHome(kit.env), '.agents'), ...(hasClaude ? [claudeHome(kit.env)] : [])];
  return homes.map((home) => join(home, 'skills'));
}

function pluginFiles(): Record<string, string> {
  const manifest = createRequire(import.meta.filename).resolve(
    '@advisor-kit/adapter-herdr/package.json',
  );
  const folder = join(dirname(manifest), 'plugin');
  const read = (name: string) => [name, readFileSync(join(folder, name), 'utf8')];
  return Object.fromEntries(readdirSync(folder).map(read));
}

export function plan(kit: Kit, context: InstallContext): InstallPlan {
  const skills = context.skills.filter(({ name }) => name.startsWith('herdr-'));
  // Beside the launcher, where the plugin's script looks for it first.
  const plugin = join(dirname(launcherPath(kit, 'herdr', 'advisor')), 'plugin');
  return {
    edits: [
      ...launcherEdits(kit, 'herdr'),
      ...fileEdits(plugin, pluginFiles()),
      ...skillFolders(kit).flatMap((folder) => skillEdits(folder, skills)),
    ],
    nextSteps: [
      `For the "Lead this agent" action, and to restart leads with Herdr: herdr plugin link ${shellWord(plugin)}`,
      'For Codex panes, also run `advisor install codex`: their sandbox reaches Herdr only through its MCP tools.',
    ],
  };
}

const warning = (name: string, detail: string, fix: string): Check => ({
  name,
  state: 'warn',
  detail,
  fix,
});

async function paneCheck({ client }: Herdr, { pane_id, agent = 'unknown' }: PaneRecord) {
  const name = `pane ${pane_id}`;
  if (!screenProfile(agent)) {
    const fix =
      'It cannot be led. Peer messages reach it with weaker proof, so leave no draft in it.';
    return warning(name, `runs ${agent}, whose screen the kit cannot read`, fix);
  }
  const ansi = await client.capture(pane_id).catch(ignoreHerdrError);
  if ((await readScreen(agent, ansi ?? '')).state !== 'unrecognised') {
    return { name, state: 'ok', detail: `runs ${agent}, and its screen is readable` } as const;
  }
  const fix = `If it is at its normal prompt, report the output of: herdr pane read ${pane_id} --format ansi`;
  return warning(name, `runs ${agent}, but shows no input box that the kit knows`, fix);
}

async function codexToolsCheck(kit: Kit): Promise<Check[]> {
  const config = await readConfig('toml', join(codexHome(kit.env), 'config.toml'));
  if (valueAt(config, ['mcp_servers', installRules.serverName])) return [];
  const detail = 'are missing, and the Codex sandbox blocks the commands';
  return [warning('Codex tools', detail, 'Run `advisor install codex`.')];
}

export async function checks(kit: Kit): Promise<Check[]> {
  try {
    const herdr = await connect(kit);
    const agents = await herdr.client.agents();
    return [
      { name: 'server', state: 'ok', detail: `${herdr.version} at ${herdr.socket}` },
      ...(await Promise.all(agents.map((agent) => paneCheck(herdr, agent)))),
      ...(agents.some(({ agent }) => agent === 'codex') ? await codexToolsCheck(kit) : []),
    ];
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    if (error.code === 'outside_herdr') {
      const detail = `is not running at ${socketPath(kit.env)}`;
      return [warning('server', detail, 'Start `herdr`, and run this again in one of its panes.')];
    }
    return [{ name: 'server', state: 'fail', detail: error.message, fix: error.remedy }];
  }
}
