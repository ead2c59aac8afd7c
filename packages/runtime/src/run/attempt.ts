// One attempt at a task: a worker's turn, then its judging, round after round, until the work lands
// or the attempt is given up. Its record says what comes next, so it goes on after any kill.
import { oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { runRules } from '@advisor-kit/core/rules/run';
import { taskName } from '../tasks/task.js';
import { checkLine } from '../workspace/check-result.js';
import { advanceBranch, endAttempt } from './branch.js';
import { isWholeGoal } from './briefing.js';
import { candidateOf, carriedBy, stackCarried } from './carry.js';
import { checkCommit, commandsFor, needsSandbox, notYetPassed } from './checks.js';
import { commitMessage } from './commit-message.js';
import { enterPhase, isWithdrawn, type Job, type RunContext } from './context.js';
import {
  failureParts,
  judge,
  type Recent,
  type Step,
  setbackOfProblem,
  storeWork,
} from './judge.js';
import type { Entry } from './merge-queue.js';
import { describeProblem } from './problems.js';
import type { Candidate } from './repository.js';
import { type Setback, startAfresh, type Task } from './state.js';
import { takeTurn, tellOfRestart } from './turn.js';
import { riskOfTask } from './verdict.js';
import { describeSetback } from './wording.js';

const { say } = runRules;

/** The attempt's hold on its slot. */
export interface Slot {
  /** Lets another task have the slot, once `free` has run. Returns the slot for the checks. */
  leave(free: () => Promise<void>): Promise<number>;
  hasLeft(): boolean;
}

const nameOf = ({ id }: Task) => `task-${id}`;

const holdsWork = ({ task, attempt, clone }: Job) =>
  attempt.clone !== undefined && clone.task === nameOf(task);

/** Puts the work so far on the branch's tip, in the slot's clone. */
async function prepareClone(job: Job): Promise<void> {
  const { store, waits, task, attempt, clone } = job;
  await enterPhase(job, 'setup');
  const { onto, top, tasks } = await stackCarried(job);
  const base = top?.commit ?? onto;
  const work = attempt.commit
    ? { commit: attempt.commit, parent: `${attempt.commit}^` }
    : undefined;
  const { conflicts, setup } = await clone.start({ name: nameOf(task), base, work });
  // The setup passed at the start, so a registry or the network may be down.
  if (setup) return waits.waitAndRetry('worker', 'setup_failed', `The setup ${checkLine(setup)}.`);

  if (task.check && attempt.turns === 0 && attempt.checks.length === 0) {
    const order = { commit: base, commands: [task.check], slot: attempt.slot, mayFail: true };
    await checkCommit(job, { ...order, stage: 'before' });
  }
  attempt.clone = clone.root;
  attempt.base = base;
  attempt.carries = top && { tasks: tasks.map(({ id }) => id), onto };
  if (conflicts.length > 0) {
    const earlier = (attempt.next.kind === 'turn' && attempt.next.message) || say.moved;
    const message = `${earlier}\n\n${describeProblem({ cause: 'conflict', paths: conflicts })}`;
    attempt.next = { kind: 'turn', message };
    const text = `${taskName(task)} goes back, to resolve a conflict in ${oneLine(conflicts.join(', '), 200)}.`;
    await store.tell(task, 'task_conflict', text, { files: conflicts });
  }
  await store.save(task);
}

async function releaseClone({ store, task, attempt, clone }: Job): Promise<void> {
  const folder = await clone.release();
  if (!folder) return;
  attempt.keptIn = folder;
  await store.save(task);
}

/** Frees the clone, with the work under a ref of its own. */
async function freeClone(job: Job, why: 'queued' | 'carried'): Promise<void> {
  const { repo, task, attempt } = job;
  if (!holdsWork(job)) return;
  attempt.ref = await repo.keep(`${nameOf(task)}-${why}`, candidateOf(attempt).commit);
  attempt.clone = undefined;
  await job.store.save(task);
  await releaseClone(job);
}

/** After a kill, a clone or a ref may still hold work that has landed, and would pass for unfinished. */
export async function releaseLandedWork(context: RunContext): Promise<void> {
  for (const task of context.stored.tasks) {
    const attempt = task.attempts.at(-1);
    if (attempt?.outcome !== 'landed') continue;
    const job = { ...context, task, attempt, clone: await context.cloneAt(attempt.slot) };
    if (holdsWork(job)) await releaseClone(job);
    if (attempt.ref) await context.repo.forget(attempt.ref);
  }
}

/** Keeps the work of an attempt that will not land. */
export async function setWorkAside(job: Job, why = ''): Promise<void> {
  const { task, clone } = job;
  if (!holdsWork(job)) return;
  const message = `Unfinished: ${oneLine(task.title, 60)}\n\n${why}\n`;
  const { folder } = await clone.keep(message, (candidate, ref) => storeWork(job, candidate, ref));
  job.attempt.keptIn = folder ?? job.attempt.keptIn;
}

/** The work did not fail. It waits for something that only the user may allow. */
export const needsConsent = (setback: Setback | undefined): boolean =>
  setback?.cause === 'risk' || setback?.cause === 'needs_sandbox';

/** Only a failure is worth a stronger model. A question is not. */
async function tryStrongerModel({ run, store, task, attempt }: Job, setback: Setback) {
  const index = run.models.indexOf(attempt.model ?? '') + 1;
  const model = run.models[index];
  if (!model || setback.cause === 'stated' || needsConsent(setback)) return false;
  startAfresh(task, index);
  await store.setTask(task, 'open');
  const reason = describeSetback(setback);
  const text = `${taskName(task)} gets a fresh try on ${model}. ${reason}`;
  await store.tell(task, 'task_escalated', text, { model, reason });
  return true;
}

/** Without a setback, the task was withdrawn. */
async function endUnfinished(job: Job, setback: Setback | undefined): Promise<void> {
  const { store, waits, failing, task, attempt } = job;
  await setWorkAside(job, setback && oneLine(describeSetback(setback), 600));
  const { ref, files, spend } = attempt;
  const text = `${taskName(task)} is set aside, and its work is kept as ${ref}.`;
  if (ref) await store.tell(task, 'task_rolled_back', text, { ref, files, spend });
  const isWanted = setback && !isWithdrawn(job);
  endAttempt(job, attempt, isWanted ? 'failed' : 'cancelled');
  if (!isWanted) {
    if (task.status.kind === 'active') task.status = { kind: 'open' };
    await store.save(task);
    return;
  }
  if (await tryStrongerModel(job, setback)) return;
  const mark = 'mark' in setback && setback.mark;
  if (mark) {
    failing.tasks = [...(failing.mark === mark ? failing.tasks : []), task.id];
    failing.mark = mark;
    const { tasks } = failing;
    if (tasks.length >= runRules.sameFailures) waits.end({ cause: 'same_failure', tasks, setback });
  }
  await store.park(task, setback);
}

async function endUnchanged(job: Job): Promise<void> {
  const { run, store, task, attempt } = job;
  if (holdsWork(job)) await releaseClone(job);
  const checked = commandsFor(run, [task]).length > 0;
  endAttempt(job, attempt, 'unchanged');
  task.status = { kind: 'unchanged', checked };
  await storeWork(job, undefined, undefined);
  const { spend, summary = '' } = attempt;
  const text = `${taskName(task)} changed nothing. ${summary}`.trim();
  await store.tell(task, 'task_unchanged', text, { checked, spend, summary });
}

/** The work is put on the tip in the worker's clone, where it is judged again or mended. */
function handBack({ attempt }: Job, step: Step = { kind: 'judge' }): Step {
  attempt.clone = undefined;
  return step;
}

/** One commit for `tasks`, of which the first gives its subject. */
export async function landTasks(
  context: RunContext,
  [first, ...others]: readonly [Task, ...Task[]],
  { candidate, commands, check }: Pick<Entry, 'candidate' | 'check'> & { commands: string[] },
) {
  const { run, repo, subjects: earlier } = context;
  let tasks: [Task, ...Task[]] = [first];
  let message = '';
  // The user may drop a task or send it a note up to the moment when the branch moves.
  const isWanted = () =>
    others.every(({ status }) => status.kind !== 'dropped') &&
    (first.status.kind === 'carried' ||
      !(isWithdrawn({ task: first }) || first.attempts.at(-1)?.unsent?.length));
  const landing = await context.land({
    candidate,
    check,
    message() {
      if (!isWanted()) return undefined;
      // Another task may have landed the same tests meanwhile.
      tasks = [first, ...others.filter(({ status }) => status.kind !== 'done')];
      message = commitMessage({ run: run.id, checks: commands, earlier }, tasks);
      return message;
    },
    advance: (from, made) =>
      advanceBranch(context, tasks, {
        from,
        made,
        isWanted,
        checked: commands.length > 0,
        subject: message.slice(0, message.indexOf('\n')),
      }),
  });
  if (landing.kind !== 'landed') return landing;
  for (const ref of tasks.flatMap((it) => it.attempts.at(-1)?.ref ?? [])) await repo.forget(ref);
  return landing;
}

async function land(job: Job, slot: Slot, alone: boolean): Promise<Step | undefined> {
  const { run, task, attempt } = job;
  await enterPhase(job, 'queue');
  const carried = alone ? [] : carriedBy(job, attempt);
  const commands = alone ? run.checks : commandsFor(run, [task, ...carried]);
  const parent = (!alone && attempt.carries?.onto) || attempt.base;
  async function check(applied: Candidate, signal: AbortSignal) {
    if (notYetPassed(job, { ...applied, commands }).length === 0) return undefined;
    // A worker need not stand idle while its last task is checked again.
    const number = await slot.leave(() => freeClone(job, 'queued'));
    return checkCommit(job, { ...applied, commands, slot: number, stage: 'merge', signal });
  }
  const candidate = { ...candidateOf(attempt), parent };
  const landing = await landTasks(job, [task, ...carried], { candidate, commands, check });
  switch (landing.kind) {
    case 'landed':
      if (holdsWork(job)) await releaseClone(job);
      return undefined;
    case 'empty':
      return { kind: 'unchanged' };
    case 'refused':
      return { kind: 'give_up', setback: setbackOfProblem(landing.problem) };
    case 'failed': {
      const message = [say.moved, ...failureParts(job, landing.check)].join('\n\n');
      return handBack(job, { kind: 'turn', message });
    }
    default:
      return isWithdrawn(job) ? { kind: 'end' } : handBack(job);
  }
}

async function carry(job: Job): Promise<Step | undefined> {
  const { store, task, attempt } = job;
  const { onto, top } = await stackCarried(job);
  const applied = await job.checkouts.apply(candidateOf(attempt), top?.commit ?? onto);
  if (applied.kind === 'conflict') return handBack(job);
  await freeClone(job, 'carried');
  if (isWithdrawn(job)) return { kind: 'end' };
  endAttempt(job, attempt, 'carried');
  task.status = { kind: 'carried' };
  await store.save(task);
  const text = `${taskName(task)} leaves tests that fail. They land with the task that makes them pass.`;
  await store.tell(task, 'task_carried', text, { title: task.title, ref: attempt.ref });
  return undefined;
}

async function work(job: Job, message: string | undefined, recent: Recent): Promise<Step> {
  const { stored, task, attempt } = job;
  const isOutOfTurns = attempt.turns >= runRules.turnsPerAttempt && !isWholeGoal(stored, task);
  if (!attempt.unsent?.length && (isOutOfTurns || recent.idleTurns >= leadRules.stallTurns)) {
    const lastAdvice = attempt.decisions.at(-1)?.reason;
    return {
      kind: 'give_up',
      setback: { cause: 'out_of_turns', turns: attempt.turns, lastAdvice },
    };
  }
  const end = await takeTurn(job, message);
  if (end.kind === 'again') return attempt.next;
  if (end.kind === 'finished') {
    recent.toolCalls = end.toolCalls;
    recent.hasErred = false;
    return { kind: 'judge' };
  }
  if (end.kind === 'guarded' || recent.hasErred) return { kind: 'give_up', setback: end.setback };
  recent.hasErred = true;
  await tellOfRestart(job, end.setback);
  return attempt.next;
}

/** Undefined once the attempt has ended. */
async function takeStep(job: Job, slot: Slot, recent: Recent): Promise<Step | undefined> {
  const { run, waits, task, attempt } = job;
  const { next } = attempt;
  if (next.kind === 'end' || isWithdrawn(job)) {
    await endUnfinished(job, attempt.setback);
    return undefined;
  }
  if (needsSandbox(run, task)) return { kind: 'give_up', setback: { cause: 'needs_sandbox' } };
  if (next.kind !== 'turn' && attempt.unsent?.length) return { kind: 'turn' };
  if (next.kind === 'land') return land(job, slot, next.alone === true);
  if (next.kind === 'carry') return carry(job);

  if (!(await waits.isRunning())) await enterPhase(job, 'waiting');
  await waits.untilRunning();
  if (holdsWork(job))
    return next.kind === 'judge' ? judge(job, recent) : work(job, next.message, recent);
  const setback = task.riskCleared || attempt.turns > 0 ? undefined : await riskOfTask(job);
  if (setback) return { kind: 'give_up', setback };
  await prepareClone(job);
  return attempt.next;
}

/** Returns early if the work comes back after the slot was left. The scheduler then finds it another. */
export async function runAttempt(job: Job, slot: Slot): Promise<void> {
  const { kit, store, task, attempt } = job;
  const recent: Recent = { toolCalls: [], advice: [], idleTurns: 0, hasErred: false };
  do {
    kit.signal.throwIfAborted();
    const step = await takeStep(job, slot, recent);
    if (!step) return;
    if (step.kind === 'unchanged' && !attempt.unsent?.length && !isWithdrawn(job))
      return endUnchanged(job);
    if (step === attempt.next) continue;
    if (step.kind === 'give_up') attempt.setback = step.setback;
    if (step.kind === 'unchanged') attempt.next = { kind: 'turn' };
    else attempt.next = step.kind === 'give_up' ? { kind: 'end' } : step;
    await store.save(task);
  } while (!slot.hasLeft() || attempt.next.kind === 'end');
}
