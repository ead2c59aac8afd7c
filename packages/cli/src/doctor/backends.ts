import { join } from 'node:path';
import { formatLocalTime } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { type BackendId, modelRules, type VendorId, vendorIds } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import { type Kit, userHome } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import {
  callAdvisor,
  chooseAdvisor,
  describeCall,
  limitedUntil,
} from '@advisor-kit/runtime/advisor';
import { codexHome } from '@advisor-kit/runtime/backends';
import { listInstalled, readConfig, valueAt } from '@advisor-kit/runtime/install';
import { findProgram, runProcess } from '@advisor-kit/runtime/process';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { findAdapter } from '../adapters.js';
import { attempt, programTimeoutMs, type Section } from './section.js';

/** `codex login status` knows nothing of a provider that the user has defined. */
async function codexProvider({ env }: Kit): Promise<Check | undefined> {
  const config = await readConfig('toml', join(codexHome(env), 'config.toml'));
  const id = valueAt(config, ['model_provider']);
  const provider = (key: string) => valueAt(config, ['model_providers', String(id), key]);
  if (typeof id !== 'string' || id === 'openai' || provider('requires_openai_auth'))
    return undefined;
  const key = provider('env_key');
  if (typeof key !== 'string' || env[key]) {
    return { name: 'login', state: 'ok', detail: `uses your provider ${id}` };
  }
  const fix = `Export ${key} in the shell that starts your agent.`;
  return { name: 'login', state: 'fail', detail: `your provider ${id} needs ${key}`, fix };
}

async function checkLogin(kit: Kit, via: VendorId, program: string): Promise<Check> {
  const custom = via === 'codex' && (await codexProvider(kit));
  if (custom) return custom;
  const outside = { ...kit, cwd: userHome(kit.env), env: withoutAgentMarks(kit.env) };
  const { exitCode } = await runProcess(outside, program, installRules.loginStatus[via], {
    timeoutMs: programTimeoutMs,
  });
  if (exitCode === 0 || (via === 'codex' && kit.env.CODEX_API_KEY)) {
    return { name: 'login', state: 'ok', detail: 'logged in' };
  }
  const fix = `Run \`${modelRules.vendors[via].login}\`.`;
  return { name: 'login', state: 'fail', detail: 'not logged in', fix };
}

async function checkQuota(kit: Kit, via: VendorId): Promise<Check[]> {
  const until = await limitedUntil(kit, { via });
  if (!until) return [];
  const fix = 'Wait, or run `advisor quota clear` if it has been lifted.';
  return [{ name: 'quota', state: 'warn', detail: `used up until ${formatLocalTime(until)}`, fix }];
}

async function checkLive(kit: Kit, settings: Settings, via: BackendId): Promise<Check> {
  const advisor = await chooseAdvisor(kit, settings, { choice: { via }, defaultEffort: 'low' });
  const result = await callAdvisor(kit, settings, advisor, {
    ...installRules.liveCheck,
    mode: 'install',
    tools: 'none',
    maxToolCalls: 0,
    timeoutMs: settings['consult.timeoutSeconds'] * 1000,
  });
  const name = 'live call';
  if (!result.ok) {
    return { name, state: 'fail', detail: result.failure.message, fix: result.failure.remedy };
  }
  const detail = describeCall({
    model: advisor.model,
    durationMs: result.durationMs,
    ...result.usage,
  });
  return { name, state: 'ok', detail };
}

async function needsBackend(kit: Kit): Promise<boolean> {
  const hosts = await listInstalled(kit);
  const adapters = await Promise.all(hosts.map((host) => findAdapter(kit, host)));
  return hosts.length === 0 || adapters.some((adapter) => !adapter?.ownModelRoute);
}

async function checkVendor(kit: Kit, settings: Settings, via: VendorId): Promise<Check[]> {
  const program = findProgram(kit, via);
  // A backend that the settings never reach cannot break anything.
  const inUse = !settings.via || settings.via === via;
  if (!program) {
    const hasSpare = !settings.via && vendorIds.some((other) => findProgram(kit, other));
    const detail = `not on PATH${hasSpare ? ', so an advisor may share its worker’s model family' : ''}`;
    const fix = `Run \`${modelRules.vendors[via].install}\`, then \`advisor install\`.`;
    const state = hasSpare || !(await needsBackend(kit)) ? 'warn' : 'fail';
    return inUse ? [{ name: 'program', state, detail, fix }] : [];
  }
  const login = await attempt(kit, 'login', () => checkLogin(kit, via, program));
  return [
    { name: 'program', state: 'ok', detail: program },
    ...login.map((it): Check => (it.state === 'fail' && !inUse ? { ...it, state: 'warn' } : it)),
    ...(await checkQuota(kit, via)),
  ];
}

async function checkApi(kit: Kit, settings: Settings): Promise<Check[]> {
  if (settings.via !== 'api' && !settings.baseUrl) return [];
  const { model } = await chooseAdvisor(kit, settings, { choice: { via: 'api' } });
  const key = kit.env.ADVISOR_API_KEY ? 'with' : 'without';
  const detail = `${model} at ${settings.baseUrl}, ${key} ADVISOR_API_KEY`;
  return [{ name: 'endpoint', state: 'ok', detail }];
}

async function backendSection(kit: Kit, settings: Settings, via: BackendId, live: boolean) {
  const checks = await attempt(kit, 'settings', () =>
    via === 'api' ? checkApi(kit, settings) : checkVendor(kit, settings, via),
  );
  const isReady = checks.length > 0 && checks.every(({ state }) => state === 'ok');
  if (live && isReady)
    checks.push(...(await attempt(kit, 'live call', () => checkLive(kit, settings, via))));
  return { subject: `backend ${via}`, checks };
}

export async function backendSections(kit: Kit, live: boolean): Promise<Section[]> {
  const faults = await attempt(kit, 'config', () =>
    loadSettings({ ...kit, warn() {} }).then(() => []),
  );
  if (faults.length > 0) return [{ subject: 'settings', checks: faults }];
  const settings = await loadSettings(kit);
  const backends = [...vendorIds, 'api' as const];
  return Promise.all(backends.map((via) => backendSection(kit, settings, via, live)));
}
