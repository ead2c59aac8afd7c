// The scripts that a run's worker is started with. They lie in the slot's folder, which the worker
// can neither read nor write.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import type { WorkerAdapter } from '../agents/adapter.js';
import { type WorkerSetup, workerHooks } from '../agents/headless.js';
import { launcherEdits } from '../agents/launchers.js';
import { writeWholeFile } from '../system/files.js';
import { type Env, type Kit, userHome } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import type { Sandbox } from '../system/sandbox.js';
import { supervisedRows } from './supervise.js';

export interface WorkerPlace {
  run: string;
  /** The top of the user's checkout, the top of the clone, and the worker's folder in it. */
  project: string;
  clone: string;
  folder: string;
  /** For the slot's scripts. It is not inside the clone. */
  files: string;
  sandbox: Sandbox;
  /** For the worker, its commands, its hooks and its MCP server. */
  env?: Env;
}

/** Set for a trial start, whose prompt the hook refuses. */
export const trialVariable = 'ADVISOR_KIT_PROOF';

/** Each hook leaves a file of its name here. */
export const tracesIn = (files: string) => join(files, 'fired');

/** The trace of a host that has the setting for `confine`, and does not use it. */
export const unconfinedTrace = 'unconfined';

const exportLines = (env: Env) =>
  Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${shellWord(value)}`,
  );

async function writeScript(path: string, lines: string[]): Promise<void> {
  await writeWholeFile(path, `${['#!/bin/sh', ...lines].join('\n')}\n`, 0o700);
}

/** A host loads the user's own shell set-up, which needs the same shell again inside the sandbox. */
const shellOf = (kit: Kit) =>
  /\/(ba|z)sh$/.test(kit.env.SHELL ?? '')
    ? String(kit.env.SHELL)
    : (findProgram(kit, 'bash') ?? '/bin/sh');

export async function writeWorkerScripts(
  kit: Kit,
  adapter: WorkerAdapter,
  { run, project, clone, files, sandbox, env }: WorkerPlace,
): Promise<WorkerSetup> {
  const { host } = adapter;
  const [node = '', bin = ''] = kit.command;
  const [advisor, hook, confine] = [
    join(files, 'advisor'),
    join(files, 'hook'),
    join(files, 'confine'),
  ];
  const rows = supervisedRows(adapter);
  const server = { command: advisor, args: ['mcp', ...(rows.length > 0 ? ['--host', host] : [])] };
  const access = { folders: [clone] };
  const policy = sandbox.kind === 'none' ? undefined : sandbox.policy(access);
  const ownEnv = { ...env, ADVISOR_KIT_RUN: run };
  const commandEnv = { ...env, ...sandbox.env };
  const shell = shellOf(kit);

  const [installedAdvisor = [], installedHook = []] = launcherEdits(kit, host, rows).map(
    ({ content }) => content.split('\n').slice(2),
  );
  const temporary = sandbox.env.TMPDIR;
  const settings = { host, home: userHome(kit.env), clone, policy, confine, temporary };
  const confineHook = [node, resolve(bin, '../../dist/confine-hook.cjs')].map(shellWord).join(' ');
  const traces = shellWord(tracesIn(files));
  await writeScript(advisor, [...exportLines(ownEnv), ...installedAdvisor]);
  await writeScript(hook, [
    ...exportLines(ownEnv),
    `true > ${traces}/"$1"`,
    `[ "\${ADVISOR_KIT_CONFINED-yes}" = yes ] || true > ${traces}/${unconfinedTrace}`,
    'case $1 in',
    `  ${workerHooks.prompt}) [ -z "$${trialVariable}" ] && exit 0; echo 'Only a trial.' >&2; exit 2 ;;`,
    `  ${workerHooks.refuse}) echo 'Not during a run.' >&2; exit 2 ;;`,
    `  ${workerHooks.files} | ${workerHooks.command})`,
    `    ${confineHook} "$1" ${shellWord(JSON.stringify(settings))} && exit 0; exit 2 ;;`,
    'esac',
    ...installedHook,
  ]);

  // A host may send hooks and servers through `confine` too. Exactly the kit's own stay outside.
  const outside = [
    ...[...Object.values(workerHooks), ...rows.map(({ id }) => id)].map((id) => [hook, id]),
    [server.command, ...server.args],
  ].map((words) => words.map(shellWord).join(' '));
  await writeScript(confine, [
    'case $1 in',
    `  ${outside.map(shellWord).join('|')})`,
    '    export ADVISOR_KIT_CONFINED=yes; eval "exec $1" ;;',
    'esac',
    ...exportLines(commandEnv),
    `set -- ${shellWord(shell)} -c "$@"`,
    // Seatbelt cannot be nested, and Claude Code's own, which sets this, has the same policy.
    ...(sandbox.kind === 'seatbelt' ? ['[ -z "$SANDBOX_RUNTIME" ] || exec "$@"'] : []),
    sandbox.script(access),
  ]);
  const hookCommand = shellWord(hook);
  const leaveTrace = (id: string) => writeFileSync(join(tracesIn(files), id), '');
  return {
    project,
    clone,
    rows,
    hookCommand,
    server,
    policy,
    commandEnv,
    confine,
    shell,
    hookEnv: ownEnv,
    leaveTrace,
  };
}
