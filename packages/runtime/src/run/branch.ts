// The branch is the record. This keeps what is stored in line with it, also when the user has
// added, dropped or rebased commits, and finds the tasks that an earlier run has done.
import { setTimeout as sleep } from 'node:timers/promises';
import { plural } from '@advisor-kit/core';
import { taskName } from '../tasks/task.js';
import { landedKeys } from './commits.js';
import type { RunContext } from './context.js';
import { differencesOnBranch } from './graph.js';
import type { Candidate } from './repository.js';
import { type Attempt, currentAttempt, stateOf, type Task } from './state.js';

const checkoutPollMs = 1000;

export function endAttempt(
  { kit }: RunContext,
  attempt: Attempt,
  outcome: Attempt['outcome'],
): void {
  attempt.endedAt ??= kit.now().toISOString();
  attempt.outcome = outcome;
  attempt.doing = undefined;
}

async function takeTip(context: RunContext, tip: string): Promise<void> {
  const { run, repo, store, stored } = context;
  const differences = differencesOnBranch(stored, await repo.log(run.base, tip));
  const isOwn = differences.some(({ status }) => 'commit' in status && status.commit === tip);
  for (const { task, status } of differences) {
    if (status.kind === 'open') {
      await store.setTask(task, 'open');
      continue;
    }
    const attempt = currentAttempt(task);
    // The run was killed between moving the branch and recording that.
    if (attempt?.next.kind === 'land') endAttempt(context, attempt, 'landed');
    task.status = status;
    await store.save(task);
  }
  if (tip === run.head) return;
  run.head = tip;
  await store.saveRun();
  const text = `${run.branch} has moved to ${tip.slice(0, 7)}, and the run goes on from there.`;
  if (!isOwn || differences.length > 1)
    await store.tell(undefined, 'branch_moved', text, { commit: tip });
}

/** Call it inside `onBranch`. Returns the tip, unless the branch is gone. */
export async function matchBranch(context: RunContext, always = true): Promise<string | undefined> {
  const tip = await context.repo.tip();
  if (tip && (always || tip !== context.run.head)) await takeTip(context, tip);
  return tip;
}

/** Returns the tip. A branch that is not there is made, where the run last saw it. */
export function followBranch(context: RunContext, { always = false } = {}): Promise<string> {
  const { run, repo } = context;
  return context.onBranch(async () => {
    if (!(await matchBranch(context, always))) await repo.createBranch(run.head);
    return run.head;
  });
}

interface Advance {
  from: string;
  made: Candidate;
  subject: string;
  checked: boolean;
  isWanted(): boolean;
}

async function recordLanding(context: RunContext, tasks: readonly Task[], advance: Advance) {
  const { run, store } = context;
  const { made, subject, checked } = advance;
  const { commit } = made;
  run.head = commit;
  if (run.checks.length > 0) run.redStart = false;
  context.failing.tasks = [];
  for (const task of tasks) {
    const attempt = task.attempts.at(-1);
    if (attempt) endAttempt(context, attempt, 'landed');
    task.status = { kind: 'done', commit, checked };
    await store.save(task);
    const { files, fileCount = 0, spend, summary } = attempt ?? {};
    const text = `${taskName(task)} is commit ${commit.slice(0, 7)}, with ${plural(fileCount, 'file')}: ${subject}`;
    await store.tell(task, 'task_committed', text, {
      commit,
      subject,
      files,
      checked,
      spend,
      summary,
    });
  }
  await store.saveRun();
}

/** Makes `tasks` done with this commit. False where the branch has moved, or it is not wanted. */
export async function advanceBranch(
  context: RunContext,
  tasks: readonly Task[],
  advance: Advance,
): Promise<boolean> {
  const { kit, run, repo, waits } = context;
  for (let isTold = false; ; isTold = true) {
    const result = await context.onBranch(async () => {
      if (!advance.isWanted()) return 'unwanted';
      const moved = await repo.advance(advance.from, advance.made.commit);
      if (moved === 'moved') await recordLanding(context, tasks, advance);
      return moved;
    });
    if (result === 'stale') await followBranch(context);
    if (typeof result === 'string') return result === 'moved';
    const text = `${run.branch} is checked out in ${result.checkedOutIn}. The run's commits wait until you switch to another branch there.`;
    if (!isTold) {
      kit.warn(text);
      await context.store.tell(undefined, 'waiting', text);
    }
    const limit = await waits.reachedLimit();
    if (limit) throw waits.end({ cause: 'stated', code: 'branch_in_use', text });
    await sleep(checkoutPollMs, undefined, { signal: kit.signal });
  }
}

/** Marks the tasks whose commits the run's base has already, from an earlier run. */
export async function skipEarlierWork({ kit, run, store, stored }: RunContext): Promise<void> {
  const landed = await landedKeys(kit, run.base);
  for (const task of stored.tasks) {
    const commit = landed.get(task.key);
    if (!commit || stateOf(task) !== 'open' || task.attempts.length > 0) continue;
    task.status = { kind: 'done', commit, checked: false, earlier: true };
    await store.save(task);
    const text = `${taskName(task)} was done by an earlier run, in ${commit.slice(0, 7)}.`;
    await store.tell(task, 'task_skipped', text, { title: task.title, commit });
  }
}
