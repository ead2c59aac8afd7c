// A message of the lead's becomes one turn of the worker: paid for, staged and reported.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import {
  addSpend,
  noSpend,
  oneLine,
  onSubscription,
  priced,
  type Spend,
  type Usage,
} from '@advisor-kit/core';
import { hasWorkToClose, isActive, type Message, note, reachedLimit } from '@advisor-kit/core/lead';
import { beginTurn, endTurn, keepStaged, type RunLead } from '@advisor-kit/core/run';
import type { ToolCall } from '@advisor-kit/core/turn';
import {
  emptyLedger,
  readRunSpend,
  runLedgers,
  totalSpend,
  withSpend,
  workerMode,
} from '../../advisor/budget/ledger.js';
import { describeCall } from '../../advisor/call.js';
import type { WorkerEvent } from '../../agents/headless.js';
import { claimMessage, handle, settleMessage } from '../../conversation/index.js';
import { updateDriver } from '../../conversation/lead/index.js';
import { record } from '../../platform/journal.js';
import { pathWithin } from '../../platform/project.js';
import { commitSnapshot } from '../../workspace/snapshot.js';
import { byHeadless, changeRun, placeOf, type Running, readRun, taskFileIn } from './context.js';
import { type Equipped, noGuard } from './equip.js';
import { type Watching, workTurn } from './turn.js';
import * as tree from './worktree.js';

/** A long turn reads its whole context from the cache at every step, at next to no cost. */
const countedTokens = (usage: Usage) =>
  usage.inputTokens - usage.cachedInputTokens + usage.outputTokens;

/** Counts a turn before it is made. One that is never settled stays counted, at an unknown price. */
async function reserveTurn(
  running: Running,
  { worker, name }: Equipped,
  { id }: RunLead,
  asked: string | undefined,
) {
  const { kit, settings } = running;
  const line = { mode: workerMode, model: asked ?? name, fallback: false };
  const add = (spend: Spend) =>
    runLedgers.update(kit, id, (ledger = emptyLedger) => withSpend(ledger, { ...line, spend }));
  await add({ ...noSpend, calls: 1, unpricedCalls: 1 });
  const startedAt = performance.now();

  return async (used: Usage) => {
    const {
      run,
      worker: { model = line.model },
    } = await readRun(running);
    const isCovered =
      worker.account.subscription && !run.overage && used.listPriceUsd === undefined;
    const usage = priced(isCovered ? onSubscription(used) : used, settings.prices[model]);
    const unpricedCalls = usage.costUsd === null ? 0 : -1;
    await add({
      calls: 0,
      tokens: countedTokens(usage),
      dollars: usage.costUsd ?? 0,
      unpricedCalls,
    });
    const call = { model, durationMs: Math.round(performance.now() - startedAt), ...usage };
    const data = { task: run.work?.task, ...call };
    await record(kit, {
      mode: 'lead',
      run: id,
      event: 'worker_call',
      text: describeCall(call),
      data,
    });
  };
}

/** What the host may spend in this turn. Its own count is no bill where a plan pays, or no price is known. */
async function dollarsLeft({ kit }: Running, { worker }: Equipped, lead: RunLead) {
  const lines = await readRunSpend(kit, lead.id);
  const own = totalSpend(lines.filter(({ mode }) => mode === workerMode));
  const isBilled = own.dollars > 0 || (own.tokens === 0 && !worker.account.subscription);
  return isBilled ? Math.max(lead.caps.dollars - totalSpend(lines).dollars, 0.0001) : undefined;
}

/** Stages the turn's work. A tick in the worktree's copy of the task file is no work by itself. */
export async function stageWork(
  running: Running,
  lead: RunLead,
  calls: ToolCall[] = [],
): Promise<void> {
  const { worktree, folder, work } = lead.run;
  const edited = calls
    .flatMap(({ kind, paths = [], failed }) => (kind === 'edit' && !failed ? paths : []))
    .flatMap((path) => pathWithin(worktree, resolve(folder, path)) || []);
  const written = [...(work?.leftOut ?? []), ...edited];
  const staged = await tree.stageTurn(placeOf(running.kit, lead), written);
  const files = staged.files.some((path) => path !== taskFileIn(lead)) ? staged.files : [];
  await changeRun(running, (step) => keepStaged(step, { ...staged, files }));
}

async function onEvent(running: Running, event: WorkerEvent): Promise<void> {
  const { kit, conversation } = running;
  if (event.type === 'tool') {
    const { name, command, paths, input } = event.call;
    kit.progress(`Worker: ${oneLine(command ?? `${name} ${paths?.join(' ') ?? input}`, 200)}`);
  } else if (event.type === 'session') {
    const { session, model } = event;
    await changeRun(running, ({ lead }) => Object.assign(lead.run.work ?? {}, { session }));
    // Under this name the worker's hooks find the lead, with what the user has allowed.
    await updateDriver(kit, conversation, { aliases: [session], worker: { model } });
  } else if (event.type === 'overage') {
    await changeRun(running, (step) => {
      if (step.lead.run.overage) return;
      step.lead.run.overage = true;
      note(
        step,
        'overage',
        "The worker has used up its plan's allowance, and goes on as paid extra usage. To end that: advisor stop",
      );
    });
  }
}

/** The watch looks at what has changed since this. */
async function markTaskBase(running: Running, { run }: RunLead): Promise<void> {
  const taskBase = await commitSnapshot({ ...running.kit, cwd: run.folder }, run.head);
  await changeRun(running, ({ lead }) => Object.assign(lead, { taskBase }));
}

const watching = (running: Running): Watching => ({
  settings: running.settings,
  onEvent: (event) => onEvent(running, event),
  async isOver(usage) {
    const { kit } = running;
    const lead = await readRun(running);
    const spent = totalSpend(await readRunSpend(kit, lead.id));
    const spend = addSpend(spent, { ...noSpend, tokens: countedTokens(usage) });
    // The turn that is under way was within the limit of turns when it began.
    const limit = reachedLimit({ ...lead, turns: 0 }, spend, kit.now());
    return !isActive(lead) || hasWorkToClose(lead) || limit !== undefined;
  },
});

export async function deliver(
  running: Running,
  equipped: Equipped,
  offered: Message,
): Promise<void> {
  const { kit, conversation } = running;
  const message = await claimMessage(kit, conversation, offered.id);
  if (!message) return;
  await settleMessage(kit, conversation, message.id, 'delivered');
  const turn = await changeRun(running, (step) => beginTurn(step, message));
  if (!turn) return;

  const lead = await readRun(running);
  if (!turn.session) await markTaskBase(running, lead);
  const dollars = await dollarsLeft(running, equipped, lead);
  kit.progress('The worker is starting');
  await tree.beginTurn(placeOf(kit, lead));
  const settle = await reserveTurn(running, equipped, lead, turn.model);
  const { result, usage, totals } = await workTurn(
    equipped,
    { ...turn, dollars },
    watching(running),
  );
  await settle(usage);
  await stageWork(running, lead, typeof result === 'string' ? [] : result.toolCalls);
  const isFinished = typeof result !== 'string' && result.ending === 'finished';
  await changeRun(running, (step) => endTurn(step, { totals, isFinished }));

  if (result === 'unguarded') throw noGuard(equipped.name, 'The worker was ended at once.');
  if (result === 'cut') return;
  const { prompt } = turn;
  const ended = {
    ...result,
    id: randomUUID(),
    startedBy: 'kit' as const,
    cwd: lead.run.folder,
    prompt,
  };
  // The verdict on this turn is its review too.
  await handle(
    kit,
    conversation,
    { type: 'turn_ended', turn: ended, reviewedElsewhere: true },
    byHeadless,
  );
}
