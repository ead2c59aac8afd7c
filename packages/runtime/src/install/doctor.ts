// `advisor doctor`, and its checks of each host.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { exitCodes, oneLine, plural } from '@advisor-kit/core';
import * as z from 'zod';
import type { Adapter, Check } from '../agents/adapter.js';
import { launcherPath, probeHook } from '../agents/launchers.js';
import { clearMarker, setMarker } from '../agents/markers.js';
import { adapterPackage, findAdapter, hosts } from '../agents/registry.js';
import { type Kit, userHome } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { runProcess } from '../system/process.js';
import { listInstalled, prepare } from './apply.js';
import { planFor } from './commands.js';
import { backendSections, type DoctorSection, runDoctorCheck } from './doctor-backends.js';

const reinstall = (host: string) => `Run \`advisor install ${host}\`.`;

async function checkFiles(kit: Kit, adapter: Adapter): Promise<Check[]> {
  const { edits } = await planFor(kit, adapter);
  const { changes } = await prepare(kit, adapter.host, edits);
  const name = 'files';
  if (changes.length === 0) return [{ name, state: 'ok', detail: 'in place and up to date' }];
  return changes.map(({ action, path, details }): Check => {
    const fix = reinstall(adapter.host);
    if (action === 'create') return { name, state: 'fail', detail: `${path} is missing`, fix };
    if (action === 'keep') {
      const detail = `you have edited ${path}, so upgrades skip it`;
      return { name, state: 'warn', detail, fix: `To get ours back, delete it. ${fix}` };
    }
    const lacking = details.filter((it) => it.startsWith('+ ')).map((it) => it.slice(2));
    return lacking.length > 0
      ? { name, state: 'fail', detail: `${path} lacks our current ${lacking.join(', ')}`, fix }
      : { name, state: 'warn', detail: `${path} is out of date`, fix };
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
  return /^\d/.test(stdout)
    ? [{ name: 'command', state: 'ok', detail: `the host can start advisor ${stdout.trim()}` }]
    : [{ name: 'command', state: 'fail', detail: complaint, fix: reinstall(host) }];
}

async function checkHookEntry(kit: Kit, host: string): Promise<Check[]> {
  const path = launcherPath(kit, host, 'hook');
  if (!existsSync(path)) return [];
  const session = randomUUID();
  await setMarker(kit, probeHook.id, session);
  const { stdout, complaint } = await launch(
    kit,
    path,
    [probeHook.id],
    JSON.stringify({ session_id: session }),
  ).finally(() => clearMarker(kit, probeHook.id, session));
  return stdout.includes(session)
    ? [{ name: 'hook entry', state: 'ok', detail: `hooks can run, and they use ${kit.home}` }]
    : [{ name: 'hook entry', state: 'fail', detail: complaint, fix: reinstall(host) }];
}

async function checkHost(kit: Kit, adapter: Adapter): Promise<Check[]> {
  const checks = await Promise.all([
    runDoctorCheck(kit, 'files', () => checkFiles(kit, adapter)),
    runDoctorCheck(kit, 'command', () => checkCommand(kit, adapter.host)),
    runDoctorCheck(kit, 'hook entry', () => checkHookEntry(kit, adapter.host)),
    runDoctorCheck(kit, 'host', () => adapter.checks(kit)),
  ]);
  return checks.flat();
}

async function hostSection(kit: Kit, host: string, installed: boolean): Promise<DoctorSection[]> {
  const subject = `host ${host}`;
  const only = (state: 'warn' | 'fail', detail: string, fix: string): DoctorSection[] => [
    { subject, checks: [{ name: 'install', state, detail, fix }] },
  ];
  const adapter = await findAdapter(kit, host);
  if (!adapter) {
    const fix = `Install it beside @advisor-kit/cli, or run \`advisor uninstall ${host}\`.`;
    return installed ? only('fail', `${adapterPackage(host)} is gone`, fix) : [];
  }
  if (installed) return [{ subject, checks: await checkHost(kit, adapter) }];
  if (!(await adapter.detect(kit))) return [];
  return only(
    'warn',
    `${adapter.name} was found, but the kit is not set up in it`,
    reinstall(host),
  );
}

async function hostSections(kit: Kit): Promise<DoctorSection[]> {
  const installed = await listInstalled(kit);
  const sections = hosts.map((host) => hostSection(kit, host, installed.includes(host)));
  return (await Promise.all(sections)).flat();
}

type Finding = Check & { subject: string };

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
      const sections = await Promise.all([hostSections(kit), backendSections(kit, live)]);
      const checks = sections
        .flat()
        .flatMap(({ subject, checks }) => checks.map((check): Finding => ({ subject, ...check })));
      return { ok: checks.every(({ state }) => state !== 'fail'), checks };
    },
    render,
    exitCode: ({ ok }) => (ok ? exitCodes.done : exitCodes.failed),
  }),
];
