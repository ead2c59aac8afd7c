// The loop of a run. It does whatever the lead says is due, until the run ends or needs the user:
// a turn of the worker, a commit or a rollback at the end of a try, or a wait.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import {
  addSpend,
  formatDuration,
  keepEnds,
  noSpend,
  oneLine,
  onSubscription,
  priced,
  type Spend,
  type Usage,
} from '@advisor-kit/core';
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
import type { HeadlessEvent } from '../agents/headless.js';
import { reachedLimit } from '../lead/controls.js';
import { latestSubjects } from '../lead/evidence.js';
import { hasWorkToClose, needsRecheck } from '../lead/hand-out.js';
import { updateDriver } from '../lead/lifecycle.js';
import type { Message, Task } from '../lead/state.js';
import {
  addEvent,
  isActive,
  isLeading,
  startWaiting,
  waitOf,
  waitsFor,
  waitsUntil,
} from '../lead/step.js';
import { setbackOf } from '../lead/tasks.js';
import { describeSetback } from '../lead/wording.js';
import { advance, type Next, waitForChange } from '../session/advance.js';
import { nudge } from '../session/events.js';
import { handle } from '../session/handle.js';
import { claimMessage, settleMessage } from '../session/outbox.js';
import { record } from '../system/journal.js';
import { pathWithin } from '../system/project.js';
import { redact } from '../system/redaction.js';
import type { CheckResult, FailedCheck } from '../workspace/check-result.js';
import { checkOutputLimit, runChecks } from '../workspace/checks.js';
import { commitSnapshot } from '../workspace/snapshot.js';
import { cleanOutput } from '../workspace/tool-calls.js';
import {
  byHeadless,
  changeRun,
  type RunContext,
  readRun,
  runPathsOf,
  taskFileIn,
} from './context.js';
import {
  beginTurn,
  closePassed,
  closeRefused,
  closeRolledBack,
  commitMessage,
  endTurn,
  keepStaged,
  nextRef,
  type RunLead,
  refPrefix,
  taskOf,
} from './steps.js';
import { noGuard, type PreparedWorker, type TurnObserver, workTurn } from './worker.js';
import * as tree from './worktree.js';

/** A long turn reads its whole context from the cache at every step, at next to no cost. */
const countedTokens = (usage: Usage) =>
  usage.inputTokens - usage.cachedInputTokens + usage.outputTokens;

/** Counts a turn before it is made. One that is never settled stays counted, at an unknown price. */
async function reserveTurn(
  context: RunContext,
  { worker, name }: PreparedWorker,
  { id }: RunLead,
  asked: string | undefined,
) {
  const { kit, settings } = context;
  const line = { mode: workerMode, model: asked ?? name, fallback: false };
  const add = (spend: Spend) =>
    runLedgers.update(kit, id, (ledger = emptyLedger) => withSpend(ledger, { ...line, spend }));
  await add({ ...noSpend, calls: 1, unpricedCalls: 1 });
  const startedAt = performance.now();

  return async (used: Usage) => {
    const {
      run,
      worker: { model = line.model },
    } = await readRun(context);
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
async function dollarsLeft({ kit }: RunContext, { worker }: PreparedWorker, lead: RunLead) {
  const lines = await readRunSpend(kit, lead.id);
  const own = totalSpend(lines.filter(({ mode }) => mode === workerMode));
  const isBilled = own.dollars > 0 || (own.tokens === 0 && !worker.account.subscription);
  return isBilled ? Math.max(lead.caps.dollars - totalSpend(lines).dollars, 0.0001) : undefined;
}

/** Stages the turn's work. A tick in the worktree's copy of the task file is no work by itself. */
export async function stageWork(
  context: RunContext,
  lead: RunLead,
  calls: ToolCall[] = [],
): Promise<void> {
  const { worktree, folder, work } = lead.run;
  const edited = calls
    .flatMap(({ kind, paths = [], failed }) => (kind === 'edit' && !failed ? paths : []))
    .flatMap((path) => pathWithin(worktree, resolve(folder, path)) || []);
  const written = [...(work?.leftOut ?? []), ...edited];
  const staged = await tree.stageTurn(runPathsOf(context.kit, lead), written);
  const files = staged.files.some((path) => path !== taskFileIn(lead)) ? staged.files : [];
  await changeRun(context, (step) => keepStaged(step, { ...staged, files }));
}

async function onEvent(context: RunContext, event: HeadlessEvent): Promise<void> {
  const { kit, conversation } = context;
  if (event.type === 'tool') {
    const { name, command, paths, input } = event.call;
    kit.progress(`Worker: ${oneLine(command ?? `${name} ${paths?.join(' ') ?? input}`, 200)}`);
  } else if (event.type === 'session') {
    const { session, model } = event;
    await changeRun(context, ({ lead }) => {
      if (lead.run.work) lead.run.work.session = session;
    });
    // Under this name the worker's hooks find the lead, with what the user has allowed.
    await updateDriver(kit, conversation, { aliases: [session], worker: { model } });
  } else if (event.type === 'overage') {
    await changeRun(context, (step) => {
      if (step.lead.run.overage) return;
      step.lead.run.overage = true;
      addEvent(
        step,
        'overage',
        "The worker has used up its plan's allowance, and goes on as paid extra usage. To end that: advisor stop",
      );
    });
  }
}

/** The watch looks at what has changed since this. */
async function markTaskBase(context: RunContext, { run }: RunLead): Promise<void> {
  const taskBase = await commitSnapshot({ ...context.kit, cwd: run.folder }, run.head);
  await changeRun(context, ({ lead }) => {
    lead.taskBase = taskBase;
  });
}

const turnObserver = (context: RunContext): TurnObserver => ({
  settings: context.settings,
  onEvent: (event) => onEvent(context, event),
  async isOver(usage) {
    const { kit } = context;
    const lead = await readRun(context);
    const spent = totalSpend(await readRunSpend(kit, lead.id));
    const spend = addSpend(spent, { ...noSpend, tokens: countedTokens(usage) });
    // The turn that is under way was within the limit of turns when it began.
    const limit = reachedLimit({ ...lead, turns: 0 }, spend, kit.now());
    return !isActive(lead) || hasWorkToClose(lead) || limit !== undefined;
  },
});

/** Turns a message of the lead's into one turn of the worker, which is counted, staged and reported. */
async function runWorkerTurn(
  context: RunContext,
  prepared: PreparedWorker,
  offered: Message,
): Promise<void> {
  const { kit, conversation } = context;
  const message = await claimMessage(kit, conversation, offered.id);
  if (!message) return;
  await settleMessage(kit, conversation, message.id, 'delivered');
  const turn = await changeRun(context, (step) => beginTurn(step, message));
  if (!turn) return;

  const lead = await readRun(context);
  if (!turn.session) await markTaskBase(context, lead);
  const dollars = await dollarsLeft(context, prepared, lead);
  kit.progress('The worker is starting');
  await tree.beginTurn(runPathsOf(kit, lead));
  const settle = await reserveTurn(context, prepared, lead, turn.model);
  const { result, usage, totals } = await workTurn(
    prepared,
    { ...turn, dollars },
    turnObserver(context),
  );
  await settle(usage);
  await stageWork(context, lead, typeof result === 'string' ? [] : result.toolCalls);
  const isFinished = typeof result !== 'string' && result.ending === 'finished';
  await changeRun(context, (step) => endTurn(step, { totals, isFinished }));

  if (result === 'unguarded') throw noGuard(prepared.name, 'The worker was ended at once.');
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

/** Runs the checks on the worktree as it stands. Undefined when there are none. */
export async function checkTree(
  { kit, settings }: RunContext,
  lead: RunLead,
  task?: number,
): Promise<CheckResult | undefined> {
  if (lead.checks.length === 0) return undefined;
  const outcome = await runChecks({ ...kit, cwd: lead.run.folder }, settings, {
    commands: lead.checks,
    journal: { mode: 'lead', run: lead.id, task },
  });
  kit.signal.throwIfAborted();
  return outcome;
}

/** A hook that mends files and then fails, as formatters do, gets a second chance. */
async function commit(
  { kit, settings }: RunContext,
  lead: RunLead,
  task: Task,
): Promise<FailedCheck | undefined> {
  const paths = runPathsOf(kit, lead);
  const earlier = await latestSubjects(kit, lead);
  const message = await redact(kit, commitMessage(lead, task, earlier));
  const timeoutMs = settings['lead.checkTimeoutSeconds'] * 1000;
  let run = await tree.commit(paths, message, timeoutMs);
  if (run.exitCode && (await tree.hasUnstaged(paths)))
    run = await tree.commit(paths, message, timeoutMs);
  kit.signal.throwIfAborted();
  if (run.exitCode === 0) return undefined;
  const summary =
    run.ending === 'timeout'
      ? `did not end within ${formatDuration(timeoutMs)}`
      : `failed with exit code ${run.exitCode}`;
  const whole = await cleanOutput({ ...kit, cwd: paths.worktree }, settings, run);
  const output = keepEnds(whole, checkOutputLimit);
  const data = { task: task.id, output };
  await record(kit, {
    mode: 'lead',
    run: lead.id,
    event: 'commit_refused',
    text: `git commit ${summary}: ${oneLine(output, 200)}`,
    data,
  });
  return { result: 'failed', command: 'git commit', summary, output };
}

async function commitTask(context: RunContext, lead: RunLead, task: Task): Promise<void> {
  const { kit, settings } = context;
  const paths = runPathsOf(kit, lead);
  const total = totalSpend(await readRunSpend(kit, lead.id));
  // A commit that is there already was made just before a kill.
  let made = await tree.newCommit(paths);
  if (!made && (task.unchanged || (await tree.changedFiles(paths)).length === 0)) {
    await tree.resetTree(paths);
    await changeRun(context, (step) => closePassed(step, total));
    return;
  }
  let refusal: CheckResult | undefined = made ? undefined : await commit(context, lead, task);
  made ??= await tree.newCommit(paths);
  if (made) {
    await tree.resetTree({ ...paths, head: made.commit });
    // The pass was for another tree if a hook has changed a file since.
    refusal =
      made.tree === lead.run.work?.tree ? undefined : await checkTree(context, lead, task.id);
  }
  if (refusal && refusal.result !== 'passed') {
    await tree.takeBackBranch(paths);
    await changeRun(context, (step) => closeRefused(step, settings['lead.checkRetries'], refusal));
    return;
  }
  await changeRun(context, (step) => {
    if (made) keepStaged(step, made);
    closePassed(step, total, made);
  });
}

/** Commits or rolls back the work in the tree, whichever the lead has decided. */
async function closeWork(context: RunContext, lead: RunLead, task: Task): Promise<void> {
  const { kit } = context;
  if (lead.run.work?.passed) {
    kit.progress('Committing');
    return commitTask(context, lead, task);
  }
  const ref = nextRef(lead, task);
  const setback = setbackOf(task) ?? task.lastTry;
  const why = setback ? await redact(kit, oneLine(describeSetback(lead, setback), 600)) : '';
  const message = `Unfinished: ${oneLine(task.title, 60)}\n\n${why}`;
  const isKept = await tree.rollBack(runPathsOf(kit, lead), ref, message);
  const total = totalSpend(await readRunSpend(kit, lead.id));
  await changeRun(context, (step) => closeRolledBack(step, total, isKept ? ref : undefined));
}

/** What git ignores is not rolled back, and a service may go down. No later task is blamed for it. */
async function recheck(context: RunContext, lead: RunLead): Promise<void> {
  const { kit } = context;
  const ref = `${refPrefix}${lead.id}/edits-${kit.now().getTime()}`;
  if (await tree.rollBack(runPathsOf(kit, lead), ref, 'Uncommitted edits in the worktree')) {
    kit.warn(
      `The worktree had uncommitted edits of no task's. They are kept as ${ref}, and undone.`,
    );
  }
  kit.progress('Checking the last good commit');
  const outcome = await checkTree(context, lead);
  await tree.resetTree(runPathsOf(context.kit, lead));
  await changeRun(context, (step) => {
    if (!outcome || outcome.result === 'passed') step.lead.run.recheck = undefined;
    else if (isLeading(step.lead)) startWaiting(step, { cause: 'broken_base', check: outcome });
  });
}

/** How long a run waits for a task file that cannot be read, as in the middle of a save. */
const taskFileWaitMs = 30_000;

/** False when only the user can move the run on, and is not expected back soon. */
async function wait(context: RunContext, next: Next & { kind: 'wait' }): Promise<boolean> {
  const { kit, conversation } = context;
  if (next.on === 'worker') {
    await nudge(kit, conversation);
    return true;
  }
  const lead = await readRun(context);
  const wait = waitOf(lead);
  const isTimed = next.on === 'time' && wait && wait.cause !== 'stated' && 'until' in wait;
  if (isTimed && reachedLimit({ ...lead, turns: 0 }, noSpend, new Date(wait.until))) {
    await changeRun(
      context,
      (step) => waitsUntil(step.lead) && startWaiting(step, { cause: 'past_hours', wait }),
    );
    return true;
  }
  kit.progress(next.reason);
  if (next.on === 'time' || lead.status.kind === 'paused') {
    await waitForChange(kit, next);
    return true;
  }
  if (!waitsFor(lead, 'task_file')) return false;
  const patience = AbortSignal.timeout(taskFileWaitMs);
  await waitForChange({ ...kit, signal: AbortSignal.any([kit.signal, patience]) }, next);
  return !patience.aborted;
}

const hasGitWork = (lead: RunLead) =>
  hasWorkToClose(lead) || (isLeading(lead) && needsRecheck(lead));

export async function runLoop(context: RunContext, prepared: PreparedWorker): Promise<void> {
  const { kit, conversation } = context;
  while (!kit.signal.aborted) {
    const lead = await readRun(context);
    tree.requireWorktree(runPathsOf(kit, lead));
    if (isActive(lead) && hasGitWork(lead)) {
      const task = taskOf(lead);
      await (task ? closeWork(context, lead, task) : recheck(context, lead));
      continue;
    }
    const next = await advance(kit, conversation, byHeadless);
    if (next.kind === 'idle' || next.kind === 'stand_down' || kit.signal.aborted) return;
    if (hasGitWork(await readRun(context))) continue;
    if (next.kind === 'deliver') await runWorkerTurn(context, prepared, next.message);
    // A worker is started only after its message is settled, so this one reached none.
    else if (next.kind === 'verify')
      await settleMessage(kit, conversation, next.message.id, 'unsent');
    else if (!(await wait(context, next))) return;
  }
}
