import { formatLocalTime, oneLine } from '@advisor-kit/core';
import {
  type BackendId,
  backendIds,
  mergeChoices,
  type VendorId,
  vendors,
} from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import { callAdvisor, describeCall } from '../advisor/call.js';
import { chooseAdvisor, configuredChoice, termsOf } from '../advisor/choose.js';
import { cooldownsOf, limitedUntil, refusedParts } from '../advisor/track-record.js';
import { askLoginStatus, readAccount } from '../advisor/vendors.js';
import type { Check } from '../agents/adapter.js';
import { findAdapter } from '../agents/registry.js';
import { explain } from '../system/explain.js';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import { loadSettings } from '../system/settings.js';
import { listInstalled } from './apply.js';

export interface DoctorSection {
  subject: string;
  checks: Check[];
}

/** A check that throws is a finding, and the others still run. */
export async function runDoctorCheck(
  kit: Kit,
  name: string,
  check: () => Promise<Check | Check[]>,
): Promise<Check[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    const { message, remedy } = explain(error, kit);
    return [{ name, state: 'fail', detail: message, fix: remedy }];
  }
}

async function checkLogin(kit: Kit, via: VendorId): Promise<Check> {
  const name = 'login';
  const account = await readAccount(kit, via);
  const { login, loginHint = '' } = vendors[via];
  if (account.lacks) {
    const fix = `Export ${account.lacks} in the shell that starts your agent.`;
    return { name, state: 'fail', detail: `your provider needs ${account.lacks}`, fix };
  }
  if (account.hidden) {
    const detail = `only through ${account.hidden} in this shell`;
    return { name, state: 'warn', detail, fix: loginHint };
  }
  // The program's own status knows nothing of another provider, or of a key in a variable.
  const status =
    account.payer && !account.subscription ? undefined : await askLoginStatus(kit, via, account);
  if (!status || status.exitCode === 0) {
    const unused = account.declined?.map(
      (variable) => `; ${variable} is not used, because you declined it`,
    );
    return { name, state: 'ok', detail: `logged in${unused?.join('') ?? ''}` };
  }
  const fault = /^error\b.*/im.exec(status.stderr)?.[0];
  return {
    name,
    state: 'fail',
    detail: fault ? oneLine(fault, 300) : 'not logged in',
    fix: `Run \`${login}\`. ${loginHint}`.trim(),
  };
}

/** The model that a call would go to, where, on whose bill, and what would keep it from there. */
async function checkModel(kit: Kit, settings: Settings, via: BackendId): Promise<Check[]> {
  const advisor = await chooseAdvisor(kit, settings, { choice: { via } });
  const { endpoint, payer, capNotes } = await termsOf(kit, settings, advisor);
  const refused = await refusedParts(kit, advisor);
  const without =
    refused.length > 0 ? `; asked without ${refused.join(', ')}, which it refuses` : '';
  const checks: Check[] = [
    {
      name: 'endpoint',
      state: 'ok',
      detail: `${advisor.model} at ${endpoint ?? "the vendor's own address"}${without}`,
    },
    { name: 'payer', state: 'ok', detail: [`${payer}.`, ...capNotes].join(' ') },
  ];
  const until = await limitedUntil(kit, advisor);
  if (until || advisor.unusual) {
    const detail = until ? `used up until ${formatLocalTime(until)}` : advisor.reason;
    checks.push({
      name: 'quota',
      state: 'warn',
      detail,
      fix: 'Wait, or run `advisor quota clear` if it has been lifted.',
    });
  }
  for (const [mode, rest] of Object.entries(await cooldownsOf(kit, advisor))) {
    if (rest) checks.push({ name: mode, state: 'warn', detail: rest.message, fix: rest.remedy });
  }
  return checks;
}

async function checkLive(kit: Kit, settings: Settings, via: BackendId): Promise<Check> {
  const advisor = await chooseAdvisor(kit, settings, { choice: { via }, defaultEffort: 'low' });
  const result = await callAdvisor(kit, settings, advisor, {
    brief: 'This call only checks the connection.',
    prompt: 'Reply with the word OK.',
    mode: 'install',
    byHand: true,
    tools: 'none',
    maxToolCalls: 0,
    timeoutMs: settings['consult.timeoutSeconds'] * 1000,
  });
  const name = 'live call';
  if (!result.ok) {
    return { name, state: 'fail', detail: result.failure.message, fix: result.failure.remedy };
  }
  const detail = describeCall({ ...result, ...result.usage, model: result.advisor.model });
  return { name, state: 'ok', detail };
}

async function needsBackend(kit: Kit): Promise<boolean> {
  const hosts = await listInstalled(kit);
  const adapters = await Promise.all(hosts.map((host) => findAdapter(kit, host)));
  return hosts.length === 0 || adapters.some((adapter) => !adapter?.ownModelRoute);
}

async function checkVendor(kit: Kit, settings: Settings, via: VendorId): Promise<Check[]> {
  const program = findProgram(kit, via);
  if (!program) {
    if (settings.via && settings.via !== via) return [];
    const fix = `Run \`${vendors[via].install}\`, then \`advisor install\`.`;
    return [{ name: 'program', state: 'fail', detail: `\`${via}\` is not on PATH`, fix }];
  }
  const login = await checkLogin(kit, via);
  const model = login.state === 'fail' ? [] : await checkModel(kit, settings, via);
  return [{ name: 'program', state: 'ok', detail: program }, login, ...model];
}

async function checkBackend(kit: Kit, settings: Settings, via: BackendId): Promise<Check[]> {
  if (via !== 'api') return checkVendor(kit, settings, via);
  return settings.via === 'api' || settings.baseUrl ? checkModel(kit, settings, via) : [];
}

const works = (checks: Check[]) =>
  checks.length > 0 && checks.every(({ state }) => state !== 'fail');

/** A backend that does not work breaks nothing while another takes its calls. */
const asSpare = (check: Check): Check =>
  check.state === 'fail'
    ? { ...check, state: 'warn', detail: `${check.detail} (this backend is optional)` }
    : check;

export async function backendSections(kit: Kit, live: boolean): Promise<DoctorSection[]> {
  const faults = await runDoctorCheck(kit, 'config', () =>
    loadSettings({ ...kit, warn() {} }).then(() => []),
  );
  if (faults.length > 0) return [{ subject: 'settings', checks: faults }];
  const settings = await loadSettings(kit);
  const found = await Promise.all(
    backendIds.map(async (via) => ({
      via,
      checks: await runDoctorCheck(kit, 'settings', () => checkBackend(kit, settings, via)),
    })),
  );
  const chosen = mergeChoices(configuredChoice(settings), {}).via;
  const isCovered = found.some(({ checks }) => works(checks)) || !(await needsBackend(kit));
  return Promise.all(
    found.map(async ({ via, checks }) => {
      const isNeeded = chosen ? chosen === via : !isCovered;
      const call =
        live && works(checks)
          ? await runDoctorCheck(kit, 'live call', () => checkLive(kit, settings, via))
          : [];
      return {
        subject: `backend ${via}`,
        checks: [...(isNeeded ? checks : checks.map(asSpare)), ...call],
      };
    }),
  );
}
