import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { oneLine } from '@advisor-kit/core';
import { type Kit, userHome } from '@advisor-kit/runtime';
import type { Adapter, Check } from '@advisor-kit/runtime/agents/adapter';
import { launcherPath, probeHook } from '@advisor-kit/runtime/agents/launchers';
import { clearMarker, setMarker } from '@advisor-kit/runtime/agents/markers';
import { listInstalled, prepare } from '@advisor-kit/runtime/install/apply';
import { runProcess } from '@advisor-kit/runtime/system/process';
import { adapterPackage, findAdapter, hosts } from '../adapters.js';
import { planFor } from '../install/plan-for.js';
import { type DoctorSection, programTimeoutMs, runDoctorCheck } from './section.js';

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
  const { stdout, stderr } = await runProcess(bare, path, args, {
    input,
    timeoutMs: programTimeoutMs,
  });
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

export async function hostSections(kit: Kit): Promise<DoctorSection[]> {
  const installed = await listInstalled(kit);
  const sections = hosts.map((host) => hostSection(kit, host, installed.includes(host)));
  return (await Promise.all(sections)).flat();
}
