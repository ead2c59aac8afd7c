// The guard, the watch and the consult tool for a run's worker. They run in processes that the
// worker's host starts, which find the run by their environment and the task in the turn's log.
import { join, relative } from 'node:path';
import { oneLine } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { Adapter } from '../agents/adapter.js';
import type { HookRow } from '../agents/hooks.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { taskName } from '../tasks/task.js';
import type { WatchContext } from '../watch/advise.js';
import { openTurnLog, runWorkerKey } from '../watch/turn-log.js';
import { currentAttempt, type Run, runs, taskLists, taskRecords } from './state.js';

/** For the worker's first prompt. */
export const consultBrief =
  'The `consult` tool asks a second model, which can read the project. Use it before you commit to an approach that is not obvious, and when an error keeps returning. Your finished work is reviewed without your asking.';

/** What the launchers of a worker's hooks and MCP server export. */
export const workerEnv = (run: string, slot: number) => ({
  ADVISOR_KIT_RUN: run,
  ADVISOR_SLOT: `${slot}`,
});

/** An installed hook waits for a lead or a review. A run's own hooks always have work. */
export const supervisedRows = ({ hooks = [] }: Adapter): HookRow[] =>
  hooks
    .filter(({ id }) => /^(guard|watch-call|watch-question)/.test(id))
    .map((row) => ({ ...row, gates: [{ always: true }] }));

/** Why the guard has given up on a turn, whose task is then parked. */
interface GuardedTurn {
  reason: string;
  risk: string;
}

/** `question` is what the worker tried to ask in a dialog, worded to follow its reply. */
export async function superviseTurn<T>(
  kit: Kit,
  { run, slot, task }: { run: string; slot: number; task: number },
  work: () => Promise<T>,
): Promise<{ result: T; question?: string; guarded?: GuardedTurn }> {
  const log = openTurnLog(kit.home, runWorkerKey(workerEnv(run, slot)) ?? run);
  // The tests that the advisor was shown outlast a turn, and are no news only to the same task.
  if (log.peek('task') === `${task}`) log.endTurn();
  else log.close();
  log.set('task', '', `${task}`);
  try {
    const result = await work();
    const [asked, guarded, late] = [log.take('question'), log.take('guarded'), log.takeNotes()];
    if (late) {
      const text = `The turn ended before the worker got this note: ${oneLine(late, 2000)}`;
      await record(kit, { mode: 'watch', run, task, event: 'too_late', text });
    }
    return {
      result,
      question: asked && `${watchRules.say.asked}\n${asked}`,
      guarded: guarded ? JSON.parse(guarded) : undefined,
    };
  } finally {
    log.endTurn();
  }
}

export interface RunWorkerTurn {
  run: Run;
  task: number;
  giveUp(why: GuardedTurn): void;
}

/** The turn of the run's worker that has started this process, if one has. */
export async function supervisedTurn(kit: Kit): Promise<RunWorkerTurn | undefined> {
  const key = runWorkerKey(kit.env);
  const run = key && (await runs.read(kit, kit.env.ADVISOR_KIT_RUN ?? ''));
  if (!key || !run) return undefined;
  const log = openTurnLog(kit.home, key);
  const giveUp = (why: GuardedTurn) => log.set('guarded', '', JSON.stringify(why));
  return { run, task: Number(log.peek('task')), giveUp };
}

/** What the watch needs to look at the turn. Undefined once the attempt has ended. */
export async function watcherOfRun(kit: Kit, { run, task }: RunWorkerTurn) {
  const stored = await taskRecords(run.id).read(kit, `${task}`);
  const attempt = stored && currentAttempt(stored);
  const list = await taskLists.read(kit, run.id);
  const listed = list?.tasks.find(({ id }) => id === task);
  if (!attempt?.clone || !listed) return undefined;
  const cwd = join(attempt.clone, relative(projectRoot(run.cwd), run.cwd));
  const { commitSnapshot } = await import('../workspace/snapshot.js');
  const { tokens, dollars } = run.caps;
  const watcher: WatchContext = {
    account: {
      choice: run.choice,
      worker: { model: attempt.model ?? run.workerModel, family: agentOf(run.host)?.family },
      run: run.id,
      // The run's turns and `watch.maxCalls` bound the number of calls.
      runCaps: { tokens, dollars, calls: Number.POSITIVE_INFINITY },
    },
    task,
    base: await commitSnapshot({ ...kit, cwd }, attempt.base),
    checks: run.checks,
    about: [
      `The user's goal:\n${run.goal}`,
      ...run.constraints,
      `${taskName(listed)}: ${listed.title}`,
      listed.details,
    ],
  };
  // The worker can edit its clone's settings, so those of the user's folder count.
  return { settings: await loadSettings({ ...kit, cwd: run.cwd }), watcher, cwd };
}
