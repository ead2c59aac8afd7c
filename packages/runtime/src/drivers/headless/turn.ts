// One turn of the worker: a process of its own, watched until it ends or has to be ended.
import { formatDuration, oneLine, type Usage } from '@advisor-kit/core';
import { recogniseFailure } from '@advisor-kit/core/failures';
import { runRules } from '@advisor-kit/core/run';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { WorkerEvent, WorkerOutcome, WorkerTurn } from '../../agents/headless.js';
import { type RunResult, runProcess } from '../../platform/process/run.js';
import { abortWhen } from '../../platform/store/watch.js';
import type { Equipped } from './equip.js';

export interface Watching {
  settings: Settings;
  /** Whether the run has ended or reached a limit, with what this turn has used so far. */
  isOver(usage: Usage): Promise<boolean>;
  /** Called in order, and awaited before the turn is returned. */
  onEvent(event: WorkerEvent): Promise<void>;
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
  equipped: Equipped,
  turn: WorkerTurn,
  watching: Watching,
): Promise<WorkedTurn> {
  const { kit, worker, hasFired } = equipped;
  const { settings, isOver, onEvent } = watching;
  await equipped.forgetTraces();
  const started = worker.start(turn);
  const calls = new Map<string, ToolCall>();
  let told = Promise.resolve();
  let heardAt = performance.now();
  let why: 'silent' | 'cut' | 'unguarded' | undefined;
  const unguarded = new AbortController();

  function take(event: WorkerEvent): void {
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
    if (started.hasEnded()) return quietMs > runRules.exitSeconds * 1000;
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
