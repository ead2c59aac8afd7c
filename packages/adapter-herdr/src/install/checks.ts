import { join } from 'node:path';
import { isAdvisorError } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install';
import { screenProfile } from '@advisor-kit/core/screens';
import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import { codexHome } from '@advisor-kit/runtime/backends';
import { readConfig, valueAt } from '@advisor-kit/runtime/install';
import { socketPath } from '../client/address.js';
import { ignoreHerdrError } from '../client/client.js';
import { connect, type Herdr } from '../client/connect.js';
import type { AgentRecord } from '../client/records.js';
import { readScreen } from '../screen/read-screen.js';

const warning = (name: string, detail: string, fix: string): Check => ({
  name,
  state: 'warn',
  detail,
  fix,
});

async function paneCheck({ client }: Herdr, { pane_id, agent = 'unknown' }: AgentRecord) {
  const name = `pane ${pane_id}`;
  if (!screenProfile(agent)) {
    const fix = 'Pass --allow-unprofiled yourself to send to it anyway.';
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

async function serverChecks(kit: Kit): Promise<Check[]> {
  const herdr = await connect(kit);
  const agents = await herdr.client.agents();
  return [
    { name: 'server', state: 'ok', detail: `${herdr.version} at ${herdr.socket}` },
    ...(await Promise.all(agents.map((agent) => paneCheck(herdr, agent)))),
    ...(agents.some(({ agent }) => agent === 'codex') ? await codexToolsCheck(kit) : []),
  ];
}

export async function checks(kit: Kit): Promise<Check[]> {
  try {
    return await serverChecks(kit);
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    if (error.code === 'outside_herdr') {
      const detail = `is not running at ${socketPath(kit.env)}`;
      return [warning('server', detail, 'Start `herdr`, and run this again in one of its panes.')];
    }
    return [{ name: 'server', state: 'fail', detail: error.message, fix: error.remedy }];
  }
}
