// The sentences, and the documented codes, for the causes that a run stores.
import { formatLocalTime, oneLine, plural } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import {
  callerName,
  describeSetback as describeCommonSetback,
  formatLimit,
  type Hold,
  listParked,
  setbackFacts,
} from '../lead/wording.js';
import { checkLine } from '../workspace/check-result.js';
import { hasUncheckedCommit, isUnfinished, openNotes, setbackOf } from './graph.js';
import { type Setback, type StoredRun, stateOf, type TimedWait, type Wait } from './state.js';

const resume = 'advisor run --resume';

const fileProblems = {
  secret: 'It adds a secret, which is never committed',
  denied: 'It adds files that are never committed',
  nested: 'Its work is in a submodule or another repository, which no commit of this one can hold',
  conflict: 'It conflicts with other commits on the branch',
  large: 'Its change is too large to commit',
};

export function describeSetback(it: Setback): string {
  switch (it.cause) {
    case 'stated':
    case 'risk':
    case 'blocker':
      return describeCommonSetback(it, resume);
    case 'checks':
      return `${describeCommonSetback(it)}${it.firstError ? ` It says: "${it.firstError}"` : ''}`;
    case 'commit':
      return `It could not be committed: ${checkLine(it.check)}. ${it.output}`;
    case 'weakened_tests':
      return `It weakens tests, which the advisor did not accept: ${oneLine(it.flags.join('; '), 400)}.`;
    case 'worker_error':
      return `The worker's turn ended in an error: ${it.detail}`;
    case 'repeating':
      return `The advisor repeats itself: it said "${it.text}" ${leadRules.repeatLimit} times, and no file changed.`;
    case 'out_of_turns':
      return `The worker did not finish it in ${it.turns} turns.${it.lastAdvice ? ` The advisor last said: ${it.lastAdvice}` : ''}`;
    case 'files':
      return `${fileProblems[it.problem]}: ${oneLine(it.paths.join(', '), 400)}.`;
    case 'needs_sandbox':
      return 'Its own check comes from the task list, so it may run only in a sandbox, and this run has none. Remove that line, or pass the command as --check.';
    case 'tests_never_passed':
      return 'Its tests still fail, and no later task made them pass, so they are not on the branch.';
  }
}

const setbackCodes = {
  risk: 'risk',
  checks: 'checks',
  commit: 'commit',
  blocker: 'review',
  weakened_tests: 'review',
  worker_error: 'worker',
  repeating: 'stalled',
  out_of_turns: 'stalled',
  files: 'commit',
  needs_sandbox: 'checks',
  tests_never_passed: 'checks',
} as const;

/** A parked task's fields in views and events. */
export const setbackFields = (it: Setback) => ({
  question: describeSetback(it),
  cause: it.cause === 'stated' ? it.code : setbackCodes[it.cause],
  ...setbackFacts(it),
});

const obstacleOf = (wait: TimedWait) =>
  wait.cause === 'quota' ? `The ${wait.who} has reached its usage limit.` : wait.detail;

function describeParked({ tasks }: StoredRun): string {
  const questions = tasks.flatMap((task) => {
    const setback = setbackOf(task);
    return setback ? `Task ${task.id}: ${describeSetback(setback)}` : [];
  });
  const open = tasks.filter(isUnfinished).length - questions.length;
  if (questions.length === 0) return `No task is parked any more. To go on: ${resume}`;
  return listParked(questions, open > 0 ? `, and ${plural(open, 'task')} behind` : '');
}

function describeWait(stored: StoredRun, it: Wait): string {
  switch (it.cause) {
    case 'stated':
      return it.text;
    case 'quota':
    case 'day_cap':
      return `${obstacleOf(it)} The run goes on at ${formatLocalTime(it.until)}.`;
    case 'retry':
      return `${it.detail} The run tries again at ${formatLocalTime(it.until)}.`;
    case 'retries_used':
      return `${it.detail} That was try ${it.tries}; \`${resume}\` makes another.`;
    case 'limit':
      return `The run has reached its limit of ${formatLimit(it.limit, it.amount)}. To go on: ${resume} --max-${it.limit} N`;
    case 'parked':
      return describeParked(stored);
    case 'same_failure':
      return `Tasks ${it.tasks.join(', ')} failed in the same way, so the cause is likely one. ${describeSetback(it.setback)} Put that right, then: ${resume} --retry`;
    case 'broken_base':
      return `The check ${checkLine(it.check)} on the last good commit too, so the cause is in no task's code. Put that right, with a commit on ${stored.run.branch} if need be, then: ${resume}`;
    case 'cannot_start':
      return `The worker cannot start (${it.detail}). Put that right, then: ${resume}`;
    case 'past_hours':
      return `${obstacleOf(it.wait)} It could go on at ${formatLocalTime(it.wait.until)}, which is past the run's hours. From then: ${resume}`;
  }
}

const waitCodes: Partial<Record<Wait['cause'], string>> = {
  broken_base: 'same_failure',
  cannot_start: 'worker_error',
  past_hours: 'limit',
};

/** The `cause` that `--json` shows. */
function codeOf(wait: Wait): string {
  if (wait.cause === 'quota') return `${wait.who}_quota`;
  return 'code' in wait ? wait.code : (waitCodes[wait.cause] ?? wait.cause);
}

export const holdOf = (stored: StoredRun, wait: Wait): Hold => ({
  cause: codeOf(wait),
  reason: describeWait(stored, wait),
  until: 'until' in wait ? wait.until : undefined,
  tasks: 'tasks' in wait ? wait.tasks : undefined,
});

function describeDone(stored: StoredRun): string {
  const { run, tasks } = stored;
  const having = (state: string) => tasks.filter((task) => stateOf(task) === state).length;
  const idle = having('unchanged') > 0 ? `, ${having('unchanged')} of them with no change` : '';
  const finished = plural(having('done') + having('unchanged'), 'task');
  const passed = hasUncheckedCommit(tasks)
    ? 'Not every commit has been checked.'
    : 'The checks pass.';
  const checks = run.checks.length > 0 ? passed : 'No check command was set.';
  const notes = openNotes(stored).length;
  const reopened = tasks.filter(isUnfinished).length;
  if (reopened > 0) return `The branch lacks ${plural(reopened, 'task')}. To go on: ${resume}`;
  return [
    `The list is worked through: ${finished} finished${idle}.`,
    having('removed') > 0 && `${plural(having('removed'), 'task')} left the list unfinished.`,
    run.redStart ? 'The checks were not seen to pass.' : checks,
    notes > 0 && `The advisor left ${plural(notes, 'note')} open, for you to weigh.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What the run does, waits for or ended with. */
export function describeRun(stored: StoredRun): string {
  const { status } = stored.run;
  switch (status.kind) {
    case 'running': {
      const inHand = stored.tasks.filter((it) => it.status.kind === 'active').map(({ id }) => id);
      if (inHand.length === 0) return 'The run is under way.';
      return inHand.length > 1
        ? `Workers have tasks ${inHand.join(', ')}.`
        : `The worker has task ${inHand[0]}.`;
    }
    case 'waiting':
      return describeWait(stored, status.wait);
    case 'paused':
      // After `lead pause`, the run's process is still there.
      return status.by === 'signal'
        ? `The run was interrupted. To go on: ${resume}`
        : `${callerName(status.by)} paused the run. To go on: advisor lead resume`;
    case 'done':
      return describeDone(stored);
    case 'stopped': {
      const { why } = status;
      if (why.cause === 'stated') return why.text;
      if (why.cause === 'refused') return `The run did not start. ${why.text}`;
      return `${callerName(why.by)} stopped ${why.cause === 'command' ? 'the run' : 'everything'}.`;
    }
  }
}
