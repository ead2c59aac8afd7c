// The sentences, and the documented codes, for the causes that a lead stores.
import { formatDollars, formatLocalTime, oneLine, plural } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { taskName } from '../tasks/task.js';
import { checkLine } from '../workspace/check-result.js';
import { limitNames } from './shared-state.js';
import type {
  Activity,
  Caller,
  Ending,
  Lead,
  Limits,
  Note,
  PauseCause,
  Setback,
  Wait,
} from './state.js';

export const resumeCommand = 'advisor lead resume';

/** JSON keeps its documented value `held`. */
export const stateName = (state: string): string => (state === 'held' ? 'waiting' : state);

export const callerName = (by: Caller): string => (by === 'user' ? 'You' : 'An agent');

export function formatLimit(name: keyof Limits, amount: number): string {
  if (name === 'hours') return `${amount} ${amount === 1 ? 'hour' : 'hours'}`;
  return name === 'dollars' ? formatDollars(amount) : plural(amount, name.slice(0, -1));
}

export const formatLimits = (limits: Limits): string =>
  limitNames.map((name) => formatLimit(name, limits[name])).join(', ');

export function noteLine({ severity, text, file, line }: Note): string {
  const place = file ? ` (${file}${line ? `:${line}` : ''})` : '';
  return `${severity}${place}: ${oneLine(text, leadRules.limits.reason)}`;
}

export const noReason = 'No reason was given.';

export const restoredNotice =
  "The lead's state file was damaged or lost, so the lead goes on from its last backup.";

/** A run has these setbacks too, and another command to go on with. */
export function describeSetback(it: Setback, resume = resumeCommand): string {
  switch (it.cause) {
    case 'stated':
      return it.text;
    case 'risk':
      return `"${it.quote}" is a risky step, which needs you. To permit its kind: ${[resume, ...it.risks].join(' --allow ')}`;
    case 'checks':
      return `The check ${checkLine(it.check)}, after ${plural(it.attempts, 'attempt')} by the worker.`;
    case 'blocker':
      return `The advisor's ${noteLine(it.note)}`;
  }
}

const setbackCodes = { risk: 'risk', checks: 'checks', blocker: 'review' } as const;

/** Tasks that failed alike have the same `failure`. */
export const setbackFacts = (it: {
  cause: string;
  blocks?: number[];
  risks?: string[];
  mark?: string;
}) => ({
  blocks: it.blocks,
  risks: it.risks,
  failure: it.mark,
});

/** A parked task's fields in views and events. */
export const setbackFields = (it: Setback) => ({
  question: describeSetback(it),
  cause: it.cause === 'stated' ? it.code : setbackCodes[it.cause],
  ...setbackFacts(it),
});

/** `behind` tells of the tasks that wait for the parked ones. */
export function listParked(questions: string[], behind: string): string {
  const count = `Nothing else can move: ${plural(questions.length, 'task')} parked${behind}.`;
  const more = questions.length > 3 ? `(${questions.length - 3} more in \`advisor status\`.)` : [];
  return [count, questions.slice(0, 3), more].flat().join(' ');
}

function describeParked(lead: Lead): string {
  const questions = lead.tasks.flatMap(({ id, status }) =>
    status.kind === 'parked' ? `Task ${id}: ${describeSetback(status.setback)}` : [],
  );
  const waiting = lead.tasks.filter(({ status }) => status.kind === 'open').length;
  return listParked(questions, waiting > 0 ? `, and ${plural(waiting, 'task')} waiting` : '');
}

function describeWait(lead: Lead, it: Wait): string {
  switch (it.cause) {
    case 'stated':
    case 'driver':
      return it.text;
    case 'risk':
      return describeSetback(it);
    case 'repeating':
      return `The advisor repeats itself: it said "${it.text}" ${leadRules.repeatLimit} times, and no file changed.`;
    case 'damaged_state':
      return restoredNotice;
    case 'quota':
      return `The ${it.who} has reached its usage limit. The lead goes on at ${formatLocalTime(it.until)}.`;
    case 'day_cap':
      return `${it.detail} The lead goes on at ${formatLocalTime(it.until)}.`;
    case 'retry':
      return `${it.detail} The lead tries again at ${formatLocalTime(it.until)}.`;
    case 'retries_used':
      return `${it.detail} That was try ${it.tries}; \`${resumeCommand}\` makes another.`;
    case 'limit':
      return `The lead has reached its limit of ${formatLimit(it.limit, it.amount)}. To go on: ${resumeCommand} --max-${it.limit} N`;
    case 'parked':
      return describeParked(lead);
    case 'no_progress':
      return `The worker makes no progress: ${plural(it.turns, 'turn')} changed no file, finished no task and made no new tool call.`;
    case 'undelivered':
      return `The last message may not have reached the worker${it.detail ? `: ${it.detail}` : '.'}`;
    case 'check_failed':
      return describeSetback({ ...it, cause: 'checks', mark: '' });
    case 'check_unstable':
      return `The check ${checkLine(it.check)}.`;
    case 'inherited_failure':
      return `Tasks ${it.tasks.join(', ')} failed in the same way, so they probably share a cause. The check ${checkLine(it.check)}. Fix that, then: ${resumeCommand} --retry`;
  }
}

/** The `cause` that `--json` shows. */
export function codeOf(wait: Wait): string {
  if (wait.cause === 'quota') return `${wait.who}_quota`;
  if (wait.cause === 'inherited_failure') return 'same_failure';
  return 'code' in wait ? wait.code : wait.cause;
}

/** A wait, as views and events show it. */
export interface Hold {
  cause: string;
  reason: string;
  /** Set where the wait ends by itself. */
  until?: string;
  risks?: string[];
  /** The tasks that failed in the same way. */
  tasks?: number[];
  byDriver?: boolean;
}

export const holdOf = (lead: Lead, wait: Wait): Hold => ({
  cause: codeOf(wait),
  reason: describeWait(lead, wait),
  until: 'until' in wait ? wait.until : undefined,
  risks: 'risks' in wait ? wait.risks : undefined,
  tasks: 'tasks' in wait ? wait.tasks : undefined,
  byDriver: wait.cause === 'driver' || undefined,
});

const resumedBy = {
  command: 'The lead was resumed.',
  answer: 'You answered.',
  time: 'The wait is over.',
  task_file: 'The task file can be read again.',
  tasks: 'No task is parked any more.',
  turn: 'The worker has ended another turn.',
  delivery: 'The message did arrive.',
  driver: 'The worker can be reached again.',
};

export function describeActivity({ tasks }: Lead, it: Activity): string {
  const task = 'task' in it ? tasks.find(({ id }) => id === it.task) : undefined;
  switch (it.cause) {
    case 'stated':
      return it.text;
    case 'started':
      return "Waiting for the worker's turn to end.";
    case 'judging':
      return "The advisor is reading the worker's turn.";
    case 'checking_risk':
      return `The advisor is checking whether task ${it.task} is a risky step.`;
    case 'handed_out':
      return `The worker has task ${it.task}: ${oneLine(task?.title ?? '', 120)}`;
    case 'check_failed':
      return `The check ${checkLine(it.check)}, and the worker is asked to fix it.`;
    case 'returned':
      return `${taskName(task ?? { id: it.task })} goes back${it.note ? `: ${noteLine(it.note)}` : '.'}`;
    case 'resumed':
      return resumedBy[it.by];
  }
}

export function describePause(it: PauseCause): string {
  if (it.cause === 'stated') return it.text;
  return it.cause === 'command'
    ? `${callerName(it.by)} paused the lead.`
    : 'You interrupted the worker.';
}

function describeEnding({ tasks, checks, testFlags }: Lead, it: Ending): string {
  if (it.cause === 'stated') return it.text;
  if (it.cause === 'command') return `${callerName(it.by)} stopped the lead.`;
  if (it.cause === 'stop_all') return `${callerName(it.by)} stopped everything.`;
  const flags = testFlags[0] ? ` Look at the tests: ${testFlags.slice(0, 5).join('; ')}.` : '';
  const checked = (ran: boolean) => (ran ? 'The checks pass.' : 'No check command was set.');
  if (it.cause === 'nothing_left') {
    const quotes = it.answers.map((answer) => `"${answer}"`).join(', then ');
    return `Nothing is left. The worker said ${quotes}. ${checked(it.checked)}${flags}`;
  }
  const finished = tasks.filter(({ status }) => status.kind === 'finished');
  const outcome = `${plural(finished.length, 'task')} finished. ${checked(checks.length > 0)}${flags}`;
  const skipped = tasks.filter((task) => task.skipped).map(({ id }) => id);
  if (skipped.length === 0) return `The list is worked through: ${outcome}`;
  const named = oneLine(skipped.join(', '), 200);
  return `The lead skipped ${plural(skipped.length, 'task')} (${named}) that someone ticked or deleted in the file. ${outcome}`;
}

/** What the lead does, waits for or ended with. */
export function describeStatus(lead: Lead): string {
  const { status } = lead;
  if (status.kind === 'leading') return describeActivity(lead, status.activity);
  if (status.kind === 'waiting') return describeWait(lead, status.wait);
  if (status.kind !== 'paused') return describeEnding(lead, status.why);
  return `${describePause(status.why)} To go on: ${resumeCommand}`;
}
