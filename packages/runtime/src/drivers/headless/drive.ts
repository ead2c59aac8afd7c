// The loop of a run: whatever the lead says is due, until it ends or needs the user.
import { randomUUID } from 'node:crypto';
import {
  addSpend,
  formatCost,
  formatDuration,
  noSpend,
  oneLine,
  plural,
  priced,
  type Usage,
} from '@advisor-kit/core';
import { hasWorkToClose, isActive, type Message, note, reachedLimit } from '@advisor-kit/core/lead';
import { beginTurn, keepStaged, type RunLead, runRules, taskOf } from '@advisor-kit/core/run';
import {
  emptyLedger,
  readRunSpend,
  runLedgers,
  totalSpend,
  withSpend,
} from '../../advisor/budget/ledger.js';
import type { WorkerEvent } from '../../agents/headless.js';
import {
  advance,
  claimMessage,
  handle,
  type Next,
  nudge,
  settleMessage,
  waitForChange,
} from '../../conversation/index.js';
import { updateDriver } from '../../conversation/lead/index.js';
import { record } from '../../platform/journal.js';
import { pathWithin, realPath } from '../../platform/project.js';
import { closeWork, recheck } from './close.js';
import { byHeadless, changeRun, placeOf, type Running, readRun } from './context.js';
import { type Equipped, noGuard } from './equip.js';
import { workTurn } from './turn.js';
import * as tree from './worktree.js';

const workerMode = 'worker';

/** A long turn reads its whole context from the cache at every step, at next to no cost. */
const countedTokens = (usage: Usage) =>
  usage.inputTokens - usage.cachedInputTokens + usage.outputTokens;

/** Counts a turn before it is made. One that is never settled stays counted, at an unknown price. */
async function reserveTurn({ kit, settings }: Running, { id }: RunLead, model: string) {
  const add = (spend: typeof noSpend) =>
    runLedgers.update(kit, id, (ledger = emptyLedger) =>
      withSpend(ledger, { mode: workerMode, model, fallback: false, spend }),
    );
  await add({ ...noSpend, calls: 1, unpricedCalls: 1 });
  return async (used: Usage) => {
    const usage = priced(used, settings.prices[model]);
    const unpricedCalls = usage.costUsd === null ? 0 : -1;
    await add({
      calls: 0,
      tokens: countedTokens(usage),
      dollars: usage.costUsd ?? 0,
      unpricedCalls,
    });
    return usage;
  };
}

/** Stages the turn's work. A tick in the worktree's copy of the task file is no work by itself. */
export async function stageWork(running: Running, lead: RunLead): Promise<void> {
  const place = placeOf(running.kit, lead);
  const staged = await tree.stageTurn(place);
  const list = lead.taskFile && pathWithin(realPath(place.project), realPath(lead.taskFile));
  const files = staged.files.some((path) => path !== list) ? staged.files : [];
  await changeRun(running, (step) => keepStaged(step, { ...staged, files }));
}

async function onEvent(running: Running, event: WorkerEvent): Promise<void> {
  const { kit, conversation } = running;
  if (event.type === 'tool') {
    const { name, command, paths, input } = event.call;
    kit.progress(`Worker: ${oneLine(command ?? `${name} ${paths?.join(' ') ?? input}`, 200)}`);
  } else if (event.type === 'session') {
    // Under this name the worker's hooks find the lead, with what the user has allowed.
    await updateDriver(kit, conversation, {
      aliases: [event.session],
      worker: { model: event.model },
    });
    await changeRun(running, ({ lead }) =>
      Object.assign(lead.run.work ?? {}, { session: event.session }),
    );
  } else if (event.type === 'overage') {
    await changeRun(running, (step) => {
      if (step.lead.run.overage) return;
      step.lead.run.overage = true;
      const text =
        "The worker has used up its plan's allowance, and goes on as paid extra usage. To end that: advisor stop";
      note(step, 'overage', text);
    });
  }
}

async function deliver(
  running: Running,
  equipped: Equipped,
  offered: Message,
  hostName: string,
): Promise<void> {
  const { kit, settings, conversation } = running;
  const message = await claimMessage(kit, conversation, offered.id);
  if (!message) return;
  await settleMessage(kit, conversation, message.id, 'delivered');
  const turn = await changeRun(running, (step) => beginTurn(step, message));
  if (!turn) return;
  const lead = await readRun(running);
  const task = lead.run.work?.task;
  const lines = await readRunSpend(kit, lead.id);
  const spent = totalSpend(lines);
  const own = totalSpend(lines.filter(({ mode }) => mode === workerMode));
  // A host's own count of dollars is no bill where its earlier turns had none.
  const isBilled = own.tokens === 0 || own.dollars > 0;
  const dollars = isBilled ? Math.max(lead.caps.dollars - spent.dollars, 0.0001) : undefined;
  const model = turn.model ?? lead.worker.model ?? hostName;

  kit.progress('The worker is starting');
  await tree.beginTurn(placeOf(kit, lead));
  const settle = await reserveTurn(running, lead, model);
  const startedAt = performance.now();
  const worked = await workTurn(
    equipped,
    { ...turn, dollars },
    {
      settings,
      onEvent: (event) => onEvent(running, event),
      async isOver(usage) {
        const now = await readRun(running);
        const spend = addSpend(spent, { ...noSpend, tokens: countedTokens(usage) });
        return !isActive(now) || reachedLimit({ ...now, turns: 0 }, spend, kit.now()) !== undefined;
      },
    },
  );
  const usage = await settle(worked.usage);
  const durationMs = Math.round(performance.now() - startedAt);
  const text = [
    model,
    formatDuration(durationMs),
    plural(countedTokens(usage), 'token'),
    formatCost(usage.costUsd),
  ].join(' · ');
  await record(kit, {
    mode: 'lead',
    run: lead.id,
    event: 'worker_call',
    text,
    data: { task, model, durationMs, ...usage },
  });
  await stageWork(running, lead);

  const { result, totals } = worked;
  await changeRun(
    running,
    ({
      lead: {
        run: { work },
      },
    }) => {
      if (!work) return;
      work.totals = totals ?? work.totals;
      if (typeof result === 'string' || result.ending !== 'finished') return;
      Object.assign(work, { turns: work.turns + 1, errors: 0, unanswered: undefined });
    },
  );
  if (result === 'unguarded') throw noGuard(hostName, 'The worker was ended at once.');
  if (result === 'cut') return;
  const ended = {
    ...result,
    id: randomUUID(),
    startedBy: 'kit' as const,
    cwd: lead.run.folder,
    prompt: turn.prompt,
  };
  // The verdict on this turn is its review too.
  await handle(
    kit,
    conversation,
    { type: 'turn_ended', turn: ended, reviewedElsewhere: true },
    byHeadless,
  );
}

/** False when only the user can move the run on, and is not expected back soon. */
async function wait(running: Running, next: Next & { kind: 'wait' }): Promise<boolean> {
  const { kit, conversation } = running;
  if (next.on === 'worker') {
    await nudge(kit, conversation);
    return true;
  }
  const { state, hold } = await readRun(running);
  kit.progress(next.reason);
  if (next.on === 'time' || state === 'paused') {
    await waitForChange(kit, conversation, next);
    return true;
  }
  if (hold?.cause !== 'task_file') return false;
  const patience = AbortSignal.timeout(runRules.taskFileSeconds * 1000);
  await waitForChange(
    { ...kit, signal: AbortSignal.any([kit.signal, patience]) },
    conversation,
    next,
  );
  return !patience.aborted;
}

const hasGitWork = (lead: RunLead) =>
  hasWorkToClose(lead) || (lead.state === 'leading' && lead.run.recheck === true && !lead.run.work);

export async function drive(running: Running, equipped: Equipped, hostName: string): Promise<void> {
  const { kit, conversation } = running;
  while (!kit.signal.aborted) {
    const lead = await readRun(running);
    tree.requireWorktree(placeOf(kit, lead));
    if (isActive(lead) && hasGitWork(lead)) {
      const task = taskOf(lead);
      await (task ? closeWork(running, lead, task) : recheck(running, lead));
      continue;
    }
    const next = await advance(kit, conversation, byHeadless);
    if (next.kind === 'idle' || next.kind === 'stand_down' || kit.signal.aborted) return;
    if (hasGitWork(await readRun(running))) continue;
    if (next.kind === 'deliver') await deliver(running, equipped, next.message, hostName);
    // A worker is started only after its message is settled, so this one reached none.
    else if (next.kind === 'verify')
      await settleMessage(kit, conversation, next.message.id, 'unsent');
    else if (!(await wait(running, next))) return;
  }
}
