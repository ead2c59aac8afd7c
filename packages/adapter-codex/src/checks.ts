import { plural } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import { readConfig, valueAt } from '@advisor-kit/runtime/install';
import { askCodex, type CodexView } from './app-server.js';
import { hooks as rows } from './hooks.js';
import { configPath } from './places.js';
import { agentPath, inspectAgentFile } from './subagent/agent-file.js';
import { fileFixes, hookFixes } from './subagent/status.js';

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
