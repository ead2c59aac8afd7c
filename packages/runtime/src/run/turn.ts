// One turn of an attempt's worker: its prompt, its cost, and what its ending means for the attempt.
import {
  addSpend,
  noSpend,
  oneLine,
  onSubscription,
  priced,
  type Spend,
  type Usage,
} from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { runRules } from '@advisor-kit/core/rules/run';
import type { ToolCall } from '@advisor-kit/core/turn';
import {
  emptyLedger,
  readRunSpend,
  runLedgers,
  totalSpend,
  withSpend,
  workerMode,
} from '../advisor/budget.js';
import { describeCall } from '../advisor/call.js';
import type { HeadlessEvent, HeadlessWorker } from '../agents/headless.js';
import { redact } from '../system/redaction.js';
import { failureMark } from '../workspace/failure-text.js';
import { cleanText } from '../workspace/tool-calls.js';
import { briefing } from './briefing.js';
import { enterPhase, isWithdrawn, type Job } from './context.js';
import type { Setback } from './state.js';
import { superviseTurn } from './watch.js';
import { describeSetback } from './wording.js';
import { noGuard, type TurnObserver, workTurn } from './worker.js';

const { say } = runRules;
const keptCalls = 8;
/** The worker's latest tool call is stored at most this often. */
const doingMs = 1000;

export type TurnEnd =
  | { kind: 'finished'; toolCalls: ToolCall[] }
  /** It was cut short, or must wait. The same turn is taken again. */
  | { kind: 'again' }
  /** `error` is worth one more start. */
  | { kind: 'error' | 'guarded'; setback: Setback };

/** A long turn reads its whole context from the cache at every step, at next to no cost. */
const countedTokens = (usage: Usage) =>
  usage.inputTokens - usage.cachedInputTokens + usage.outputTokens;

/** Counts a turn before it is made. One that is never settled stays counted, at an unknown price. */
async function reserveTurn(job: Job, { account }: HeadlessWorker, name: string) {
  const { kit, settings, run, task, attempt } = job;
  const line = { mode: workerMode, model: attempt.model ?? name, fallback: false };
  async function add(spend: Spend): Promise<void> {
    attempt.spend = addSpend(attempt.spend, spend);
    await runLedgers.update(kit, run.id, (ledger = emptyLedger) =>
      withSpend(ledger, { ...line, spend }),
    );
  }
  await add({ ...noSpend, calls: 1, unpricedCalls: 1 });
  const startedAt = performance.now();

  return async (used: Usage, model = line.model) => {
    const isCovered = account.subscription && !run.overage && used.listPriceUsd === undefined;
    const usage = priced(isCovered ? onSubscription(used) : used, settings.prices[model]);
    const unpricedCalls = usage.costUsd === null ? 0 : -1;
    await add({
      calls: 0,
      tokens: countedTokens(usage),
      dollars: usage.costUsd ?? 0,
      unpricedCalls,
    });
    const call = { model, durationMs: Math.round(performance.now() - startedAt), ...usage };
    await job.store.tell(task, 'worker_call', describeCall(call), call);
  };
}

/**
 * What the host may spend in this turn: its share of what no other turn has been given. The host's
 * own count is no bill where a plan pays, or no price is known.
 */
async function allowance({ kit, run, attempt, allowances }: Job, { account }: HeadlessWorker) {
  const lines = await readRunSpend(kit, run.id);
  const own = totalSpend(lines.filter(({ mode }) => mode === workerMode));
  if (own.dollars === 0 && (own.tokens > 0 || account.subscription)) return undefined;
  const given = [...allowances.values()].reduce((sum, it) => sum + it, 0);
  const left = run.caps.dollars - totalSpend(lines).dollars - given;
  const share = Math.max(left / Math.max(1, run.jobs - allowances.size), 0.0001);
  allowances.set(attempt.slot, share);
  return share;
}

/** A conversation that is new gets its task first. */
function promptOf(job: Job, message: string | undefined): string {
  const { session, unsent = [] } = job.attempt;
  const news = [
    ...unsent.map((text) => `The user's own note: ${text}`),
    ...(message ? [message] : []),
  ];
  const opening = session ? [] : briefing(job);
  return [say.label, ...opening, ...(session && news.length === 0 ? [say.goOn] : news)].join(
    '\n\n',
  );
}

interface TurnEvents {
  model?: string;
  /** The latest that have a result, for the watch. */
  calls: ToolCall[];
}

function observerOf(job: Job, seen: TurnEvents): TurnObserver {
  const { kit, settings, store, run, waits, task, attempt } = job;
  let storedAt = 0;
  async function onEvent(event: HeadlessEvent): Promise<void> {
    if (event.type === 'tool') {
      const { name, command, paths, input, result } = event.call;
      if (result && seen.calls.push(event.call) > keptCalls) seen.calls.shift();
      attempt.doing = oneLine(
        await redact(kit, command ?? `${name} ${paths?.join(' ') ?? input}`),
        200,
      );
      if (performance.now() - storedAt < doingMs) return;
      storedAt = performance.now();
      await store.save(task);
    } else if (event.type === 'session') {
      attempt.session = event.session;
      seen.model = event.model ?? seen.model;
      await store.save(task);
    } else if (event.type === 'overage' && !run.overage) {
      run.overage = true;
      await store.saveRun();
      const text =
        "The worker has used up its plan's allowance, and goes on as paid extra usage. To end that: advisor stop";
      await store.tell(undefined, 'overage', text);
    }
  }
  async function isOver(usage: Usage): Promise<boolean> {
    if (waits.unsettled.has(attempt.slot)) waits.unsettled.set(attempt.slot, countedTokens(usage));
    return isWithdrawn(job) || (await waits.reachedLimit()) !== undefined;
  }
  return { settings, onEvent, isOver };
}

async function afterError(job: Job, failure: string, reply: string): Promise<TurnEnd> {
  const { kit, waits, attempt } = job;
  const detail = oneLine(await redact(kit, reply), 400);
  if (leadRules.passingFailures.includes(failure)) {
    const text = `The worker's turn ended in an error${detail ? ` (${oneLine(detail, 200)})` : ''}.`;
    await waits.waitAndRetry('worker', 'worker_error', text);
    return { kind: 'again' };
  }
  if (runRules.userFailures.includes(failure)) throw waits.end({ cause: 'cannot_start', detail });
  if (failure === 'session_lost') {
    attempt.session = undefined;
    attempt.totals = undefined;
  }
  return {
    kind: 'error',
    setback: { cause: 'worker_error', detail, mark: failureMark(failure, detail) },
  };
}

export async function takeTurn(job: Job, message: string | undefined): Promise<TurnEnd> {
  const { kit, store, run, waits, task, attempt } = job;
  const { slot, session, totals, model } = attempt;
  await waits.before('turn');
  await enterPhase(job, 'worker');
  const prepared = await job.workerAt(slot);
  const sent = attempt.unsent?.length ?? 0;
  const turn = { prompt: promptOf(job, message), session, totals, model };
  const dollars = await allowance(job, prepared.worker);
  const settle = await reserveTurn(job, prepared.worker, prepared.name);
  const seen: TurnEvents = { model: model ?? run.workerModel, calls: [] };
  waits.unsettled.set(slot, 0);
  const supervised = await superviseTurn(job, seen.calls, () =>
    workTurn(prepared, { ...turn, dollars }, observerOf(job, seen)),
  );
  const { result, usage } = supervised.result;
  waits.unsettled.delete(slot);
  await settle(usage, seen.model);
  job.allowances.delete(slot);
  run.workerModel = seen.model;
  attempt.totals = supervised.result.totals ?? attempt.totals;
  await store.save(task);

  if (result === 'unguarded') throw noGuard(prepared.name, 'The worker was ended at once.');
  if (result === 'cut') return { kind: 'again' };
  const { ending, failure = 'crashed', toolCalls } = result;
  const data = { startedBy: 'kit', ending, reply: result.reply };
  await store.tell(task, 'turn', oneLine(result.reply, 200), data);
  if (ending === 'usage_limit') {
    await waits.waitForQuota('worker', result.resetsAt);
    return { kind: 'again' };
  }
  if (ending !== 'finished') return afterError(job, failure, result.reply);

  waits.succeeded('worker');
  const reply = [result.reply, supervised.question].filter(Boolean).join('\n\n');
  attempt.reply = await cleanText(kit, reply, leadRules.window.reply);
  attempt.unsent = attempt.unsent?.slice(sent);
  attempt.turns += 1;
  if (!supervised.guarded) return { kind: 'finished', toolCalls };
  const { reason: text, risk } = supervised.guarded;
  return { kind: 'guarded', setback: { cause: 'stated', code: 'risk', text, risks: [risk] } };
}

export async function tellOfRestart({ store, task }: Job, setback: Setback): Promise<void> {
  const sentence = describeSetback(setback).replace(/[^.!?]$/, '$&.');
  await store.tell(task, 'worker_retried', `${sentence} It is started again.`);
}
