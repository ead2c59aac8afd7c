// What a run brings along for its worker: the guard, the watch and the consult tool. A host skips a
// hook that it does not like without a word, so each one leaves a trace, and a run looks for it.
import { existsSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine, stoppedByRule } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { type RunLead, runRules, runVariable } from '@advisor-kit/core/run';
import type { Adapter } from '../../agents/adapter.js';
import type { HeadlessHost, HeadlessWorker } from '../../agents/headless.js';
import { launcherEdits, shellQuote } from '../../agents/launchers.js';
import type { Env, Kit } from '../../platform/kit.js';
import { runProcess } from '../../platform/process/run.js';
import { makePrivateFolder, writePrivateFile } from '../../platform/store/files.js';
import { ask, type Place } from './worktree.js';

export interface Equipped {
  worker: HeadlessWorker;
  /** The host's, as its makers write it. */
  name: string;
  /** Works in the run's folder, with the worker's environment. */
  kit: Kit;
  forgetTraces(): Promise<void>;
  /** Since `forgetTraces`: whether hooks ran for the prompt, or the guard did for a command. */
  hasFired(hook: 'prompt' | 'guard'): boolean;
}

const promptId = 'prompt';
const proving = 'ADVISOR_KIT_PROOF';

export const noGuard = (name: string, detail: string) =>
  stoppedByRule(
    'no_guard',
    `${name} did not run the guard's hook, and a run does not go without it. ${detail}`.trim(),
    `See that ${name} starts by itself, is up to date, and may run hooks.`,
  );

/** Each remote gets an address for pushes that leads nowhere. Other repositories are untouched. */
async function withoutPushes({ kit, project }: Place): Promise<Env> {
  const listing = await ask(kit, project, 'config', '--get-regexp', '^remote\\..*\\.(push)?url$');
  const settings = [...(listing ?? '').matchAll(/\.(push)?url (.+)$/gm)].map(([, isPush, url]) => {
    const setting = `url.advisor-run-never-pushes://.${isPush ? 'insteadOf' : 'pushInsteadOf'}=${url}`;
    return `'${setting.replaceAll("'", `'\\''`)}'`;
  });
  const all = [kit.env.GIT_CONFIG_PARAMETERS ?? [], settings].flat();
  return all.length > 0 ? { GIT_CONFIG_PARAMETERS: all.join(' ') } : {};
}

async function writeScript(path: string, content: string): Promise<string> {
  await writePrivateFile(path, content);
  await chmod(path, 0o700);
  return path;
}

/** The launchers that an install would write, in the run's own folder and with its id. */
async function writeLaunchers({ kit, files }: Place, lead: RunLead, adapter: Adapter) {
  const rows = (adapter.hooks ?? []).filter(({ id }) => runRules.hooks.includes(id));
  const [command, hook] = launcherEdits(kit, adapter.host, rows).map(({ content }) => content);
  const startingWith = (content = '', ...lines: string[]) =>
    [
      '#!/bin/sh',
      `export ${runVariable}=${lead.id}`,
      ...lines,
      ...content.split('\n').slice(2),
    ].join('\n');
  const trace = [
    `true > ${shellQuote(join(files, 'fired'))}/"$1"`,
    `[ "$1" = ${promptId} ] && [ -n "$${proving}" ] && echo 'Only a trial.' >&2 && exit 2`,
    `[ "$1" = ${promptId} ] && exit 0`,
  ];
  return {
    rows,
    hookCommand: shellQuote(await writeScript(join(files, 'hook'), startingWith(hook, ...trace))),
    advisor: await writeScript(join(files, 'advisor'), startingWith(command)),
  };
}

/** The hook refuses this prompt, so where hooks run, no model is called. */
async function proveHooks({ kit, name, worker, forgetTraces, hasFired }: Equipped) {
  await forgetTraces();
  const { program, args, env, input } = worker.start({ prompt: 'Reply "OK". Use no tool.' });
  const there = { ...kit, env: { ...kit.env, ...env, [proving]: '1' } };
  const run = await runProcess(there, program, args, {
    input,
    timeoutMs: runRules.proofSeconds * 1000,
  });
  kit.signal.throwIfAborted();
  if (!hasFired('prompt')) throw noGuard(name, oneLine(run.stderr.slice(-400)));
}

export async function equip(
  place: Place,
  lead: RunLead,
  adapter: Adapter,
  host: HeadlessHost,
): Promise<Equipped> {
  const { project, worktree, files } = place;
  const { rows, hookCommand, advisor } = await writeLaunchers(place, lead, adapter);
  const { ADVISOR_API_KEY, ADVISOR_API_HEADERS } = place.kit.env;
  const env = {
    ...withoutAgentMarks(place.kit.env),
    ADVISOR_API_KEY,
    ADVISOR_API_HEADERS,
    ...(await withoutPushes(place)),
  };
  const kit: Kit = { ...place.kit, cwd: lead.run.folder, env: { ...env, PWD: lead.run.folder } };
  const worker = await host.prepare(kit, {
    project,
    worktree,
    rows,
    hookCommand,
    promptHook: `${hookCommand} ${promptId}`,
    server: { command: advisor, args: ['mcp', '--host', adapter.host] },
  });
  // Headless, a host would bill a key that the user has told it not to use.
  for (const name of worker.account.declined ?? []) delete kit.env[name];
  const traces = join(files, 'fired');
  const equipped: Equipped = {
    worker,
    name: adapter.name,
    kit,
    async forgetTraces() {
      await rm(traces, { recursive: true, force: true });
      await makePrivateFolder(traces);
    },
    hasFired: (hook) => existsSync(join(traces, hook)),
  };
  await proveHooks(equipped);
  return equipped;
}
