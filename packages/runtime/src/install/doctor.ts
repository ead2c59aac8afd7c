// `advisor doctor`: checks of each host, then of each backend.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { exitCodes, formatLocalTime, oneLine, plural } from '@advisor-kit/core';
import {
  type BackendId,
  backendIds,
  isAcpId,
  mergeChoices,
  programs,
  type VendorId,
  vendors,
} from '@advisor-kit/core/pairing';
import { missingKey, providerIds, providers } from '@advisor-kit/core/providers';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import { callAdvisor, describeCall } from '../advisor/call.js';
import { chooseAdvisor, configuredChoice, termsOf } from '../advisor/choose.js';
import { cooldownsOf, limitedUntil, refusedParts } from '../advisor/track-record.js';
import { askLoginStatus, readAccount } from '../advisor/vendors.js';
import type { Adapter, Check } from '../agents/adapter.js';
import { launcherPath, probeHook } from '../agents/launchers.js';
import { clearMarker, setMarker } from '../agents/markers.js';
import { adapterPackage, findAdapter, hosts } from '../agents/registry.js';
import { explain } from '../system/explain.js';
import { type Kit, userHome } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { findProgram, runProcess } from '../system/process.js';
import { loadSettings } from '../system/settings.js';
import { listInstalled, prepare } from './apply.js';
import { planFor } from './commands.js';
import { checkSkillCopies } from './skill-copies.js';

type Finding = Check & { subject: string };

const ok = (name: string, detail: string): Check => ({ name, state: 'ok', detail });
const problem =
  (state: 'warn' | 'fail') =>
  (name: string, detail: string, fix: string): Check => ({ name, state, detail, fix });
const warn = problem('warn');
const fail = problem('fail');

const about = (subject: string, checks: Check[]): Finding[] =>
  checks.map((check) => ({ subject, ...check }));

function failureOf(kit: Kit, name: string, error: unknown): Check {
  const { message, remedy } = explain(error, kit);
  return fail(name, message, remedy);
}

/** A check that throws is a finding, and the others still run. */
const orFailure = (kit: Kit, name: string, checks: Promise<Check[]>): Promise<Check[]> =>
  checks.catch((error: unknown) => [failureOf(kit, name, error)]);

const reinstall = (host: string) => `Run \`advisor install ${host}\`.`;

async function checkFiles(kit: Kit, adapter: Adapter): Promise<Check[]> {
  const { edits } = await planFor(kit, adapter);
  const { changes } = await prepare(kit, adapter.host, edits);
  const copies = checkSkillCopies(kit, adapter.host, edits);
  if (changes.length === 0) return [ok('files', 'in place and up to date'), ...copies];
  const fix = reinstall(adapter.host);
  return changes.map(({ action, path, details }) => {
    if (action === 'create') return fail('files', `${path} is missing`, fix);
    if (action === 'keep') {
      const detail = `you have edited ${path}, so upgrades skip it`;
      return warn('files', detail, `To get ours back, delete it. ${fix}`);
    }
    const lacking = details.filter((it) => it.startsWith('+ ')).map((it) => it.slice(2));
    if (lacking.length === 0) return warn('files', `${path} is out of date`, fix);
    return fail('files', `${path} lacks our current ${lacking.join(', ')}`, fix);
  });
}

/** Runs a launcher with as little environment as a host may give it. */
async function launch(kit: Kit, path: string, args: string[], input = '') {
  const bare = { ...kit, env: { HOME: userHome(kit.env), PATH: '/usr/bin:/bin' } };
  const { stdout, stderr } = await runProcess(bare, path, args, { input, timeoutMs: 60_000 });
  return { stdout, complaint: oneLine(stderr || stdout, 400) || 'it gave no answer' };
}

async function checkCommand(kit: Kit, host: string): Promise<Check[]> {
  const path = launcherPath(kit, host, 'advisor');
  if (!existsSync(path)) return [];
  const { stdout, complaint } = await launch(kit, path, ['--version']);
  if (!/^\d/.test(stdout)) return [fail('command', complaint, reinstall(host))];
  return [ok('command', `the host can start advisor ${stdout.trim()}`)];
}

async function checkHookEntry(kit: Kit, host: string): Promise<Check[]> {
  const path = launcherPath(kit, host, 'hook');
  if (!existsSync(path)) return [];
  const session = randomUUID();
  await setMarker(kit, probeHook.id, session);
  const probe = launch(kit, path, [probeHook.id], JSON.stringify({ session_id: session }));
  const { stdout, complaint } = await probe.finally(() => clearMarker(kit, probeHook.id, session));
  if (!stdout.includes(session)) return [fail('hook entry', complaint, reinstall(host))];
  return [ok('hook entry', `hooks can run, and they use ${kit.home}`)];
}

async function checkHost(kit: Kit, host: string, isInstalled: boolean): Promise<Check[]> {
  const adapter = await findAdapter(kit, host);
  if (!isInstalled) {
    if (!adapter || !(await adapter.detect(kit))) return [];
    const detail = `${adapter.name} was found, but its conversations have no advisor yet`;
    const fix = `${reinstall(host)} Runs, \`advisor review\` and \`advisor consult\` work without that.`;
    return [warn('install', detail, fix)];
  }
  if (!adapter) {
    const fix = `Install it beside @advisor-kit/cli, or run \`advisor uninstall ${host}\`.`;
    return [fail('install', `${adapterPackage(host)} is gone`, fix)];
  }
  const checks = await Promise.all([
    orFailure(kit, 'files', checkFiles(kit, adapter)),
    orFailure(kit, 'command', checkCommand(kit, host)),
    orFailure(kit, 'hook entry', checkHookEntry(kit, host)),
    orFailure(kit, 'host', adapter.checks(kit)),
  ]);
  return checks.flat();
}

async function checkHosts(kit: Kit): Promise<Finding[]> {
  const installed = await listInstalled(kit);
  const findings = hosts.map(async (host) =>
    about(`host ${host}`, await checkHost(kit, host, installed.includes(host))),
  );
  return (await Promise.all(findings)).flat();
}

async function checkLogin(kit: Kit, via: VendorId): Promise<Check> {
  const account = await readAccount(kit, via);
  const { lacks, hidden, declined = [] } = account;
  const { login, loginHint = '' } = vendors[via];
  if (lacks) {
    const fix = `Export ${lacks} in the shell that starts your agent.`;
    return fail('login', `your provider needs ${lacks}`, fix);
  }
  if (hidden) return warn('login', `only through ${hidden} in this shell`, loginHint);
  // The program's own status knows nothing of another provider, or of a key in a variable.
  const status =
    account.payer && !account.subscription ? undefined : await askLoginStatus(kit, via, account);
  if (!status || status.exitCode === 0) {
    const unused = declined.map((variable) => `; ${variable} is not used, because you declined it`);
    return ok('login', `logged in${unused.join('')}`);
  }
  const fault = /^error\b.*/im.exec(status.stderr)?.[0] ?? 'not logged in';
  return fail('login', oneLine(fault, 300), `Run \`${login}\`. ${loginHint}`.trim());
}

/** The model that a call would go to, where, on whose bill, and what would keep it from there. */
async function checkModel(kit: Kit, settings: Settings, via: BackendId): Promise<Check[]> {
  const advisor = await chooseAdvisor(kit, settings, { choice: { via } });
  const { endpoint, payer, capNotes } = await termsOf(kit, settings, advisor);
  const refused = await refusedParts(kit, advisor);
  const without =
    refused.length > 0 ? `; asked without ${refused.join(', ')}, which it refuses` : '';
  const checks = [
    ok('endpoint', `${advisor.model} at ${endpoint ?? "the vendor's own address"}${without}`),
    ok('payer', [`${payer}.`, ...capNotes].join(' ')),
  ];
  const until = await limitedUntil(kit, advisor);
  if (until || advisor.unusual) {
    const detail = until ? `used up until ${formatLocalTime(until)}` : advisor.reason;
    checks.push(warn('quota', detail, 'Wait, or run `advisor quota clear` if it has been lifted.'));
  }
  for (const [mode, cooldown] of Object.entries(await cooldownsOf(kit, advisor))) {
    if (cooldown) checks.push(warn(mode, cooldown.message, cooldown.remedy));
  }
  return checks;
}

async function checkLive(kit: Kit, settings: Settings, via: BackendId): Promise<Check[]> {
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
  if (!result.ok) return [fail('live call', result.failure.message, result.failure.remedy)];
  const call = { ...result, ...result.usage, model: result.advisor.model };
  return [ok('live call', describeCall(call))];
}

async function needsBackend(kit: Kit): Promise<boolean> {
  const installed = (await listInstalled(kit)).filter((owner) => hosts.includes(owner));
  const adapters = await Promise.all(installed.map((host) => findAdapter(kit, host)));
  return installed.length === 0 || adapters.some((adapter) => !adapter?.ownModelRoute);
}

async function checkBackend(kit: Kit, settings: Settings, via: BackendId): Promise<Check[]> {
  if (via === 'api') {
    const { baseUrl } = configuredChoice(settings);
    const missing = missingKey(kit.env, baseUrl);
    if (missing) return [fail('key', missing.detail, missing.remedy)];
    return settings.via === 'api' || baseUrl ? checkModel(kit, settings, via) : [];
  }
  const program = findProgram(kit, via);
  if (!program) {
    const chosen = settings.via ?? (settings.provider ? 'api' : undefined);
    if (chosen !== via && (chosen || isAcpId(via))) return [];
    const fix = `Run \`${programs[via].install}\`, then \`advisor install\`.`;
    return [fail('program', `\`${via}\` is not on PATH`, fix)];
  }
  // These have no way to show a log-in but a call, which --live makes.
  if (isAcpId(via)) return [ok('program', program), ...(await checkModel(kit, settings, via))];
  const login = await checkLogin(kit, via);
  const model = login.state === 'fail' ? [] : await checkModel(kit, settings, via);
  return [ok('program', program), login, ...model];
}

/** The providers that this machine could use. A key is never spent merely because it was found. */
function offerProviders(kit: Kit, isNeeded: boolean): Check[] {
  return providerIds.flatMap((id): Check[] => {
    const { name, keyVariable, program, model } = providers[id];
    const key = keyVariable && kit.env[keyVariable]?.trim() && keyVariable;
    if (!key && !(program && findProgram(kit, program))) return [];
    const found = key ? `${key} is set` : `${name} is installed`;
    const choose = `advisor config set provider ${id}`;
    const fix = model
      ? `To have ${model} advise on that key's bill, run \`${choose}\`.`
      : `To have it advise, run \`${choose}\` and \`advisor config set model NAME\`.`;
    const detail = `${found}, and the api backend does not use it unless you ask`;
    return [isNeeded ? warn('provider', detail, fix) : ok('provider', `${detail}. ${fix}`)];
  });
}

const works = (checks: Check[]) =>
  checks.length > 0 && checks.every(({ state }) => state !== 'fail');

/** A backend that does not work breaks nothing while another takes its calls. */
const asSpare = (check: Check): Check =>
  check.state === 'fail'
    ? { ...check, state: 'warn', detail: `${check.detail} (this backend is optional)` }
    : check;

async function checkBackends(kit: Kit, settings: Settings, live: boolean): Promise<Finding[]> {
  const found = await Promise.all(
    backendIds.map(async (via) => ({
      via,
      checks: await orFailure(kit, 'settings', checkBackend(kit, settings, via)),
    })),
  );
  const chosen = mergeChoices(configuredChoice(settings), {}).via;
  const isCovered = found.some(({ checks }) => works(checks)) || !(await needsBackend(kit));
  const findings = found.map(async ({ via, checks }) => {
    const isNeeded = chosen ? chosen === via : !isCovered;
    const isCalled = live && works(checks);
    const call = isCalled ? await orFailure(kit, 'live call', checkLive(kit, settings, via)) : [];
    return about(`backend ${via}`, [...(isNeeded ? checks : checks.map(asSpare)), ...call]);
  });
  const offers = configuredChoice(settings).baseUrl ? [] : offerProviders(kit, !isCovered);
  return [...(await Promise.all(findings)).flat(), ...about('backend api', offers)];
}

const line = ({ state, name, detail, fix }: Check) =>
  `  ${state.padEnd(4)}  ${name}: ${detail}${fix ? `\n        ${fix}` : ''}`;

function render({ checks }: { ok: boolean; checks: Finding[] }): string {
  const sections = [...new Set(checks.map(({ subject }) => subject))].map((subject) =>
    [subject, ...checks.filter((check) => check.subject === subject).map(line)].join('\n'),
  );
  const count = (state: Check['state']) => checks.filter((check) => check.state === state).length;
  const total = `${plural(count('fail'), 'problem')}, ${plural(count('warn'), 'warning')}.`;
  return [...sections, total].join('\n\n');
}

export const operations = [
  defineOperation({
    command: 'doctor',
    summary: 'Check each host and backend, and say how to fix what is wrong',
    input: z.object({
      live: z.boolean().optional().describe('also make one short, paid call to each backend'),
    }),
    userOnly: ['live'],
    async run({ live = false }, kit) {
      kit.progress('Checking');
      const backends = loadSettings(kit).then(
        (settings) => checkBackends(kit, settings, live),
        (error: unknown) => about('settings', [failureOf(kit, 'config', error)]),
      );
      const checks = (await Promise.all([checkHosts(kit), backends])).flat();
      return { ok: checks.every(({ state }) => state !== 'fail'), checks };
    },
    render,
    exitCode: (report) => (report.ok ? exitCodes.done : exitCodes.failed),
  }),
];
