// The watch over a turn of a run's worker. Its hooks leave their signals in the turn's log, and the
// run looks at them: a process that a hook started would be ended together with the host.
import { describeError } from '@advisor-kit/core';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { ToolCall } from '@advisor-kit/core/turn';
import { record } from '../system/journal.js';
import { tick } from '../system/poll.js';
import { adviseOnSignals, type WatchTrigger } from '../watch/advise.js';
import { openTurnLog, runWorkerKey, type TurnLog } from '../watch/turn-log.js';
import { commitSnapshot } from '../workspace/snapshot.js';
import { goalSections, taskSections } from './briefing.js';
import { commandsFor } from './checks.js';
import type { Job } from './context.js';
import { type GuardedTurn, workerEnv } from './supervise.js';
import { pairingRequestOf, runCapsOf } from './verdict.js';

/** Each look reads the files as they are now, so of equal signals only the latest counts. */
function takeTriggers(log: TurnLog): WatchTrigger[] {
  const triggers = log
    .list('signal')
    .sort()
    .map((name): WatchTrigger => JSON.parse(log.take('signal', name) ?? ''));
  const keyOf = ({ signals }: WatchTrigger) => signals.find((it) => it.kind === 'loop')?.key;
  return [...new Map(triggers.map((it) => [keyOf(it), it])).values()];
}

async function look(job: Job, log: TurnLog, calls: readonly ToolCall[]): Promise<void> {
  const { settings, run, stored, task, attempt, clone } = job;
  const kit = { ...job.kit, cwd: clone.cwd };
  try {
    for (const trigger of takeTriggers(log)) {
      const context = {
        account: { ...pairingRequestOf(run), run: run.id, runCaps: runCapsOf(job) },
        task: task.id,
        base: await commitSnapshot(kit, attempt.base),
        checks: commandsFor(run, [task]),
        about: [...goalSections(run), ...taskSections(stored, task)],
      };
      const turn = { prompt: '', toolCalls: [...calls] };
      await adviseOnSignals(kit, settings, log, context, { ...trigger, turn });
    }
  } catch (error) {
    if (kit.signal.aborted) return;
    const text = `The watch could not look at the turn. ${describeError(error)}`;
    await record(job.kit, { mode: 'watch', run: run.id, task: task.id, event: 'failed', text });
  }
}

/**
 * `calls` are those that the worker has made so far. `question` is what it tried to ask in a dialog,
 * worded to follow its reply.
 */
export async function superviseTurn<T>(
  job: Job,
  calls: readonly ToolCall[],
  work: () => Promise<T>,
): Promise<{ result: T; question?: string; guarded?: GuardedTurn }> {
  const { kit, run, task, attempt } = job;
  const log = openTurnLog(kit.home, runWorkerKey(workerEnv(run.id, attempt.slot)) ?? run.id);
  // A late note, and the tests that the advisor was shown, outlast a turn but not a task.
  if (log.peek('task') !== `${task.id}`) log.close();
  const late = log.takeNotes();
  log.endTurn();
  if (late) log.addNote(late);
  log.set('task', '', `${task.id}`);

  const ended = new AbortController();
  async function watch(): Promise<void> {
    // It looks once more after the end, as a quick worker gets there first.
    while (!ended.signal.aborted) {
      await tick(ended.signal);
      await look(job, log, calls);
    }
  }
  const watching = watch();
  const result = await work().finally(() => {
    ended.abort();
    return watching;
  });
  const [asked, guarded] = [log.take('question'), log.take('guarded')];
  return {
    result,
    question: asked && `${watchRules.say.asked}\n${asked}`,
    guarded: guarded ? JSON.parse(guarded) : undefined,
  };
}
