// Prepares a run's worker with the guard, the watch and the consult tool, and runs one turn of it.
// A host may skip a hook without a word, so each hook leaves a file, and the run looks for it.
import { existsSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatDuration, oneLine, shellWord, stoppedByRule, type Usage } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { runRules } from '@advisor-kit/core/rules/run';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import { recogniseFailure } from '../advisor/failures.js';
import type { Adapter } from '../agents/adapter.js';
import type {
  HeadlessEvent,
  HeadlessHost,
  HeadlessWorker,
  WorkerOutcome,
  WorkerTurn,
} from '../agents/headless.js';
import { launcherEdits } from '../agents/launchers.js';
import { makePrivateFolder, writePrivateFile } from '../system/files.js';
import type { Env, Kit } from '../system/kit.js';
import { abortWhen } from '../system/poll.js';
import { type RunResult, runProcess } from '../system/process.js';
import type { RunLead } from './steps.js';
import { type RunPaths, readGit } from './worktree.js';

export interface PreparedWorker {
  worker: HeadlessWorker;
  /** The host's, as its makers write it. */
  name: string;
  /** Works in the run's folder, with the worker's environment. */
  kit: Kit;
  forgetTraces(): Promise<void>;
  /** Since `forgetTraces`: whether hooks ran for the prompt, or the guard did for a command. */
  hasFired(hook: 'prompt' | 'guard'): boolean;
}

/** How long the trial start that proves the hooks may take. */
const proofTimeoutMs = 120_000;
/** How long a worker that has answered may take to exit. */
const exitGraceMs = 5000;
const promptId = 'prompt';
const proving = 'ADVISOR_KIT_PROOF';

export const noGuard = (name: string, detail: string) =>
  stoppedByRule(
    'no_guard',
    `${name} did not run the guard's hook, and a run does not go without it. ${detail}`.trim(),
    `See that ${name} starts by itself, is up to date, and may run hooks.`,
  );

/** Each remote gets an address for pushes that leads nowhere. Other repositories are untouched. */
async function withoutPushes({ kit, project }: RunPaths): Promise<Env> {
  const listing = await readGit(
    kit,
    project,
    'config',
    '--get-regexp',
    '^remote\\..*\\.(push)?url$',
  );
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
async function writeLaunchers({ kit, files }: RunPaths, lead: RunLead, adapter: Adapter) {
  const rows = (adapter.hooks ?? []).filter(({ id }) => runRules.hooks.includes(id));
  const [command, hook] = launcherEdits(kit, adapter.host, rows).map(({ content }) => content);
  const startingWith = (content = '', ...lines: string[]) =>
    [
      '#!/bin/sh',
      `export ADVISOR_KIT_RUN=${lead.id}`,
      ...lines,
      ...content.split('\n').slice(2),
    ].join('\n');
  const trace = [
    `true > ${shellWord(join(files, 'fired'))}/"$1"`,
    `[ "$1" = ${promptId} ] && [ -n "$${proving}" ] && echo 'Only a trial.' >&2 && exit 2`,
    `[ "$1" = ${promptId} ] && exit 0`,
  ];
  return {
    rows,
    hookCommand: shellWord(await writeScript(join(files, 'hook'), startingWith(hook, ...trace))),
    advisor: await writeScript(join(files, 'advisor'), startingWith(command)),
  };
}

/** The hook refuses this prompt, so where hooks run, no model is called. */
async function proveHooks({ kit, name, worker, forgetTraces, hasFired }: PreparedWorker) {
  await forgetTraces();
  const { program, args, env, input } = worker.start({ prompt: 'Reply "OK". Use no tool.' });
  const there = { ...kit, env: { ...kit.env, ...env, [proving]: '1' } };
  const run = await runProcess(there, program, args, {
    input,
    timeoutMs: proofTimeoutMs,
  });
  kit.signal.throwIfAborted();
  if (!hasFired('prompt')) throw noGuard(name, oneLine(run.stderr.slice(-400)));
}

export async function prepareWorker(
  paths: RunPaths,
  lead: RunLead,
  adapter: Adapter,
  host: HeadlessHost,
): Promise<PreparedWorker> {
  const { project, worktree, files } = paths;
  const { rows, hookCommand, advisor } = await writeLaunchers(paths, lead, adapter);
  const { ADVISOR_API_KEY, ADVISOR_API_HEADERS } = paths.kit.env;
  const env = {
    ...withoutAgentMarks(paths.kit.env),
    ADVISOR_API_KEY,
    ADVISOR_API_HEADERS,
    ...(await withoutPushes(paths)),
  };
  const kit: Kit = { ...paths.kit, cwd: lead.run.folder, env: { ...env, PWD: lead.run.folder } };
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
  const prepared: PreparedWorker = {
    worker,
    name: adapter.name,
    kit,
    async forgetTraces() {
      await rm(traces, { recursive: true, force: true });
      await makePrivateFolder(traces);
    },
    hasFired: (hook) => existsSync(join(traces, hook)),
  };
  await proveHooks(prepared);
  return prepared;
}

export interface TurnObserver {
  settings: Settings;
  /** Whether the run has ended or reached a limit, with what this turn has used so far. */
  isOver(usage: Usage): Promise<boolean>;
  /** Called in order, and awaited before the turn is returned. */
  onEvent(event: HeadlessEvent): Promise<void>;
}

type Ending = Pick<Turn, 'reply' | 'ending' | 'resetsAt' | 'failure'>;

export interface WorkedTurn extends Pick<WorkerOutcome, 'usage' | 'totals'> {
  /** `cut`: the run ended the turn for a reason of its own, which says nothing of the task. */
  result: (Ending & Pick<Turn, 'toolCalls'>) | 'cut' | 'unguarded';
}

const keptCalls = 400;
const error = (failure: string, reply: string): Ending => ({ ending: 'error', failure, reply });

function endingOf({ text, cause }: WorkerOutcome, run: RunResult): Ending {
  if (text !== undefined) return { ending: 'finished', reply: text };
  const said = oneLine(run.stderr.replace(/^WARNING: .*$/gm, '').slice(-400));
  const detail = cause?.detail || said;
  if (cause?.code === 'usage_limit') {
    return { ending: 'usage_limit', reply: detail, resetsAt: cause.resetsAt?.toISOString() };
  }
  if (cause) return error(cause.code, detail);
  if (run.ending === 'not_started') return error('not_installed', said);
  const how = run.signal ? `was ended by ${run.signal}` : `exited with code ${run.exitCode}`;
  return error(
    recogniseFailure(said) ?? 'crashed',
    `It ${how} before its turn was over. ${said}`.trim(),
  );
}

export async function workTurn(
  prepared: PreparedWorker,
  turn: WorkerTurn,
  watching: TurnObserver,
): Promise<WorkedTurn> {
  const { kit, worker, hasFired } = prepared;
  const { settings, isOver, onEvent } = watching;
  await prepared.forgetTraces();
  const started = worker.start(turn);
  const calls = new Map<string, ToolCall>();
  let told = Promise.resolve();
  let heardAt = performance.now();
  let why: 'silent' | 'cut' | 'unguarded' | undefined;
  const unguarded = new AbortController();

  function take(event: HeadlessEvent): void {
    told = told.then(() => onEvent(event)).catch((it: Error) => kit.warn(it.message));
    if (event.type === 'over_budget') why ??= 'cut';
    if (event.type !== 'tool') return;
    const { call, ran } = event;
    calls.set(call.id, call);
    if (calls.size > keptCalls) calls.delete(calls.keys().next().value ?? '');
    if (hasFired('prompt') && (!ran || call.kind !== 'shell' || hasFired('guard'))) return;
    why = 'unguarded';
    unguarded.abort();
  }

  const silenceMs = settings['run.silenceSeconds'] * 1000;
  async function mustEnd(): Promise<boolean> {
    const quietMs = performance.now() - heardAt;
    if (started.hasEnded()) return quietMs > exitGraceMs;
    if (quietMs > silenceMs) why ??= 'silent';
    else if (await isOver(started.outcome().usage)) why ??= 'cut';
    return why !== undefined;
  }

  const timeoutMs = settings['run.turnSeconds'] * 1000;
  const run = await abortWhen(
    { signal: AbortSignal.any([kit.signal, unguarded.signal]) },
    mustEnd,
    (signal) =>
      runProcess(
        { cwd: kit.cwd, env: { ...kit.env, ...started.env }, signal },
        started.program,
        started.args,
        {
          input: started.input,
          timeoutMs,
          onLine(line, stream) {
            if (stream === 'stderr') return;
            if (!started.hasEnded()) heardAt = performance.now();
            started.read(line).forEach(take);
          },
        },
      ),
  );
  await told;

  const outcome = started.outcome();
  const { usage, totals } = outcome;
  const isAnswered = outcome.text !== undefined;
  if (why === 'unguarded') return { usage, totals, result: why };
  if (!isAnswered && (why === 'cut' || kit.signal.aborted)) return { usage, totals, result: 'cut' };
  let ending = endingOf(outcome, run);
  if (!isAnswered && why === 'silent') {
    ending = error(
      'hung',
      `It printed nothing for ${formatDuration(silenceMs)}, and was ended (run.silenceSeconds).`,
    );
  } else if (!isAnswered && run.ending === 'timeout') {
    ending = error(
      'hung',
      `It worked for ${formatDuration(timeoutMs)}, and was ended (run.turnSeconds).`,
    );
  }
  return { usage, totals, result: { ...ending, toolCalls: [...calls.values()] } };
}
