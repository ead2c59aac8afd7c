// Prepares a run's worker with the sandbox, the guard, the watch and the consult tool, and runs one
// turn of it. A host may skip a hook without a word, so each hook leaves a file, and the run looks.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatDuration, noUsage, stoppedByRule, type Usage } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { WorkerAdapter } from '../agents/adapter.js';
import {
  type HeadlessEvent,
  type HeadlessWorker,
  type SessionEvent,
  type SessionOptions,
  type TurnOutcome,
  workerHooks,
} from '../agents/headless.js';
import { makePrivateFolder } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { abortWhen } from '../system/poll.js';
import {
  tracesIn,
  trialVariable,
  unconfinedTrace,
  type WorkerPlace,
  writeWorkerScripts,
} from './worker-scripts.js';

export interface PreparedWorker {
  worker: HeadlessWorker;
  /** The host's, as its makers write it. */
  name: string;
  /** Works in the clone, with the host's environment. */
  kit: Kit;
  forgetTraces(): Promise<void>;
  /** Whether this hook has run since `forgetTraces`. */
  hasFired(hook: string): boolean;
}

export interface WorkerTurn extends SessionOptions {
  prompt: string;
}

/** How long the trial start that proves the hooks may take. */
const proofTimeoutMs = 120_000;

export const noGuard = (name: string, detail: string) =>
  stoppedByRule(
    'no_guard',
    `${name} did not run the hooks of the guard and the sandbox, and a run does not go without them. ${detail}`.trim(),
    `See that ${name} starts by itself, is up to date, and may run hooks.`,
  );

/** Calls no model. Each slot has its own, since the scripts name its clone. */
export async function prepareWorker(
  caller: Kit,
  adapter: WorkerAdapter,
  place: WorkerPlace,
): Promise<PreparedWorker> {
  const host = await adapter.headless?.();
  if (!host) throw new Error(`${adapter.name} cannot be a run's worker`);
  const setup = await writeWorkerScripts(caller, adapter, place);
  // The host hands these on to the guard and the consult tool. Its commands lose them.
  const { ADVISOR_API_KEY, ADVISOR_API_HEADERS } = caller.env;
  const env = { ...withoutAgentMarks(caller.env), ADVISOR_API_KEY, ADVISOR_API_HEADERS };
  const kit: Kit = {
    ...caller,
    cwd: place.folder,
    env: { ...env, ...place.env, PWD: place.folder },
  };
  const worker = await host.prepare(kit, setup);
  // Headless, a host would bill a key that the user has told it not to use.
  for (const name of worker.account.declined ?? []) delete kit.env[name];
  const traces = tracesIn(place.files);
  return {
    worker,
    name: adapter.name,
    kit,
    async forgetTraces() {
      await rm(traces, { recursive: true, force: true });
      makePrivateFolder(traces);
    },
    hasFired: (hook) => existsSync(join(traces, hook)),
  };
}

/** The hook refuses this prompt, so where hooks run, no model is called. */
export async function proveWorker(prepared: PreparedWorker): Promise<void> {
  const { kit, name, worker, forgetTraces, hasFired } = prepared;
  await forgetTraces();
  const session = worker.open(
    { ...kit, env: { ...kit.env, [trialVariable]: '1' } },
    { trial: true },
  );
  const timer = setTimeout(session.cancel, proofTimeoutMs);
  const { cause } = await session.prompt('Reply "OK". Use no tool.', () => {});
  clearTimeout(timer);
  await session.close();
  kit.signal.throwIfAborted();
  if (!hasFired(workerHooks.prompt)) throw noGuard(name, cause?.detail ?? '');
  if (!hasFired(unconfinedTrace)) return;
  throw stoppedByRule(
    'no_sandbox',
    `${name} does not send its commands through the run's sandbox.`,
    `See that ${name} is up to date, and that no managed setting gives it another shell prefix. Or choose another worker with --worker.`,
  );
}

export interface TurnObserver {
  settings: Settings;
  /** Cuts this turn. */
  signal?: AbortSignal;
  /** Whether the run has ended or reached a limit, with what this turn has used so far. */
  isOver(usage: Usage): Promise<boolean>;
  /** Called in order, and awaited before the turn is returned. */
  onEvent(event: HeadlessEvent): Promise<void>;
}

type Ending = Pick<Turn, 'reply' | 'ending' | 'resetsAt' | 'failure'>;

export interface WorkedTurn extends Pick<TurnOutcome, 'usage' | 'totals'> {
  /** `cut`: the run ended the turn for a reason of its own, which says nothing of the task. */
  result: (Ending & Pick<Turn, 'toolCalls'>) | 'cut' | 'unguarded';
}

const keptCalls = 400;

function endingOf({ text, cause }: TurnOutcome): Ending {
  if (text !== undefined) return { ending: 'finished', reply: text };
  const reply = cause?.detail ?? '';
  if (cause?.code !== 'usage_limit') return { ending: 'error', failure: cause?.code, reply };
  return { ending: 'usage_limit', reply, resetsAt: cause.resetsAt?.toISOString() };
}

export async function workTurn(
  { kit, worker, hasFired, forgetTraces }: PreparedWorker,
  { prompt, ...options }: WorkerTurn,
  { settings, signal = kit.signal, isOver, onEvent }: TurnObserver,
): Promise<WorkedTurn> {
  await forgetTraces();
  const calls = new Map<string, ToolCall>();
  const startedAt = performance.now();
  let heardAt = startedAt;
  let used = noUsage;
  let told = Promise.resolve();
  let why: 'silent' | 'too_long' | 'cut' | 'unguarded' | undefined;

  function isGuarded(event: SessionEvent): boolean {
    if (event.type !== 'tool') return event.type !== 'unconfined';
    const needsGuard = event.ran && event.call.kind === 'shell';
    return hasFired(workerHooks.prompt) && (!needsGuard || hasFired('guard'));
  }

  function take(event: SessionEvent): void {
    heardAt = performance.now();
    if (!isGuarded(event)) why = 'unguarded';
    if (event.type === 'alive') used = event.usage;
    if (event.type === 'alive' || event.type === 'unconfined') return;
    told = told.then(() => onEvent(event)).catch((it: Error) => kit.warn(it.message));
    if (event.type === 'over_budget') why ??= 'cut';
    if (event.type !== 'tool') return;
    calls.set(event.call.id, event.call);
    if (calls.size > keptCalls) calls.delete(calls.keys().next().value ?? '');
  }

  const silenceMs = settings['run.silenceSeconds'] * 1000;
  const turnMs = settings['run.turnSeconds'] * 1000;
  async function mustEnd(): Promise<boolean> {
    if (performance.now() - heardAt > silenceMs) why ??= 'silent';
    else if (performance.now() - startedAt > turnMs) why ??= 'too_long';
    else if (await isOver(used)) why ??= 'cut';
    return why !== undefined;
  }

  const outer = AbortSignal.any([kit.signal, signal]);
  const outcome = await abortWhen({ signal: outer }, mustEnd, async (signal) => {
    const session = worker.open({ ...kit, signal }, options);
    const ended = await session.prompt(prompt, (event) => {
      take(event);
      if (why === 'unguarded') session.cancel();
    });
    await session.close();
    return ended;
  });
  await told;

  const { usage, totals } = outcome;
  const isAnswered = outcome.text !== undefined;
  if (why === 'unguarded') return { usage, totals, result: why };
  if (!isAnswered && (why === 'cut' || outer.aborted)) return { usage, totals, result: 'cut' };
  const reply =
    why === 'silent'
      ? `It printed nothing for ${formatDuration(silenceMs)}, and was ended (run.silenceSeconds).`
      : `It worked for ${formatDuration(turnMs)}, and was ended (run.turnSeconds).`;
  const ending: Ending =
    why && !isAnswered ? { ending: 'error', failure: 'hung', reply } : endingOf(outcome);
  return { usage, totals, result: { ...ending, toolCalls: [...calls.values()] } };
}
