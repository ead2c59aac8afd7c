// Tests that were written before their code. They wait off the branch, each later task starts with
// them in its tree, and they land with the task that makes them pass. So no commit is red.
import { runRules } from '@advisor-kit/core/rules/run';
import { followBranch } from './branch.js';
import { needsSandbox } from './checks.js';
import type { RunContext } from './context.js';
import { carriedTasks } from './graph.js';
import type { Candidate } from './repository.js';
import type { Attempt, Task } from './state.js';

const testPath = new RegExp(runRules.testPaths);

export const holdsOnlyTests = ({ files }: Candidate): boolean =>
  files.every((it) => testPath.test(it));

export function candidateOf({ commit, base, tree, files }: Attempt): Candidate {
  if (!commit || !tree) throw new Error('The attempt has no commit.');
  return { commit, parent: base, tree, files };
}

export interface Stack {
  /** The branch's tip. */
  onto: string;
  tasks: Task[];
  /** The tip with the work of `tasks` on top. Undefined where they add nothing. */
  top?: Candidate;
}

/** What a task starts from. Carried work that the branch now conflicts with is parked. */
export async function stackCarried(context: RunContext): Promise<Stack> {
  const stack: Stack = { onto: await followBranch(context), tasks: [] };
  const carried = carriedTasks(context.stored.tasks)
    .flatMap((task) => task.attempts.slice(-1).map((attempt) => ({ task, attempt })))
    .sort((a, b) => (a.attempt.endedAt ?? '').localeCompare(b.attempt.endedAt ?? ''));
  for (const { task, attempt } of carried) {
    if (needsSandbox(context.run, task)) {
      await context.store.park(task, { cause: 'needs_sandbox' });
      continue;
    }
    const applied = await context.checkouts.apply(
      candidateOf(attempt),
      stack.top?.commit ?? stack.onto,
    );
    if (applied.kind === 'applied') stack.top = applied.candidate;
    if (applied.kind !== 'conflict') stack.tasks.push(task);
    else if (task.status.kind === 'carried')
      await context.store.park(task, { cause: 'files', problem: 'conflict', paths: applied.paths });
  }
  return stack;
}

/** The tasks whose tests are in this attempt's base. */
export const carriedBy = ({ stored }: RunContext, { carries }: Attempt): Task[] =>
  carries ? stored.tasks.filter(({ id }) => carries.tasks.includes(id)) : [];
