// What becomes of a plan's tasks as executors report and the user answers. No I/O.
import { badInput, oneLine, plainText, plural, stoppedByRule } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import {
  allows,
  inDependencyOrder,
  indexById,
  readyTasks,
  type TaskNode,
} from '@advisor-kit/core/task-graph';
import { type Acceptance, judgeWork } from '../workspace/gate.js';
import { describeFlags, type TestFlag } from '../workspace/weakened-tests.js';
import { isRunning, type PlannedTask, type Round, stateOf, type Task } from './ledger.js';
import { createClaims, orderWaves, tierOf } from './waves.js';

const { rounds, statuses } = hierarchyRules;
const noRounds: Task['rounds'] = { blocked: 0, context: 0, fix: 0, tests: 0 };
/** Answers that an agent may pass on for one escalated task. The user's own are not counted. */
export const maxAgentAnswers = 2;

const graphStatus = {
  waiting: 'open',
  running: 'active',
  escalated: 'parked',
  done: 'done',
  closed: 'dropped',
} as const;

export const nodeOf = ({ id, needs, status }: Task): TaskNode<string> => ({
  id,
  needs,
  status: graphStatus[status.kind],
});

const statusNames = Object.keys(statuses);
const statusLine = new RegExp(
  `^[*\`]*(?:Status:[*\`]* [*\`]*)?(${statusNames.join('|')})[*\`]*(?::\\**(.*)|\\.?$)`,
);

/**
 * Only the first or last line is read, since a log in between may say anything. `detail` is what
 * follows the status, and `summary` what comes before it.
 */
export function readStatus(message: string) {
  const lines = plainText(message).trim().split('\n');
  const [first, last] = [lines[0], lines.at(-1)].map((line = '') => statusLine.exec(line.trim()));
  const found = last ?? first;
  if (!found || (first && first[1] !== found[1])) {
    throw badInput(
      'bad_status',
      found
        ? `The message says both ${first?.[1]} and ${found[1]}.`
        : `No status on the first or last line of "${oneLine(message, 100)}".`,
      `Pass one of ${statusNames.join(', ')}, then a colon and the reason. An executor that ended without one is BLOCKED.`,
    );
  }
  return {
    status: found[1] as keyof typeof statuses,
    detail: [found[2], ...(last ? [] : lines.slice(1))].join('\n').trim(),
    summary: last ? lines.slice(0, -1).join('\n').trim() : '',
  };
}

function anotherRound(task: Task, round: Round, detail: string): Task {
  const { limit, instruction } = rounds[round];
  if (task.rounds[round] >= limit) return { ...task, status: { kind: 'escalated', round, detail } };
  return {
    ...task,
    status: { kind: 'waiting' },
    tier: round === 'blocked' ? (rounds.blocked.tier as Task['tier']) : task.tier,
    rounds: { ...task.rounds, [round]: task.rounds[round] + 1 },
    briefing: [...task.briefing, `${instruction}: ${detail}`],
  };
}

interface Judgment {
  /** The master's view that a concern affects correctness. */
  fix?: boolean;
  /** The tests that this task answers for, and those of them that the master accepts. */
  weakened?: TestFlag[];
  accepts?: Acceptance[];
}

/** What a running task becomes when its executor reports. */
export function afterReport(
  before: Task,
  { status, detail, summary }: ReturnType<typeof readStatus>,
  { fix, weakened = [], accepts = [] }: Judgment = {},
): Task {
  const earlier = before.flags.flatMap(({ id, accepted }) =>
    accepted ? { flag: id, reason: accepted } : [],
  );
  const gate = judgeWork({ weakened, accepts: [...earlier, ...accepts] });
  const open = gate.result === 'objections' ? gate.flags : [];
  const reasons = new Map(
    'accepted' in gate ? gate.accepted.map((it) => [it.flag, it.reason]) : [],
  );
  const flags = weakened.map(({ id, text }) => ({ id, text, accepted: reasons.get(text) }));
  const task = { ...before, flags };

  const reason = detail || summary || 'no reason was given';
  if (status === 'BLOCKED') return anotherRound(task, 'blocked', reason);
  if (status === 'NEEDS_CONTEXT') return anotherRound(task, 'context', reason);
  if (fix) return anotherRound(task, 'fix', reason);
  const concerns = status === 'DONE' ? task.concerns : [...new Set([...task.concerns, reason])];
  if (open.length > 0) return anotherRound({ ...task, concerns }, 'tests', describeFlags(open));
  const done = { kind: 'done', summary: (status === 'DONE' && detail) || summary } as const;
  return { ...task, status: done, concerns };
}

/** What was done, or why the user is needed. */
export function noteOf({ status }: Task): string {
  if (status.kind === 'done') return status.summary;
  if (status.kind === 'closed') return `Closed on the user's word: ${status.answer}`;
  return status.kind === 'escalated' ? `${rounds[status.round].escalation}: ${status.detail}` : '';
}

interface Answer {
  text: string;
  /** The user settled the task some other way, so it needs no executor. */
  done?: boolean;
  byAgent: boolean;
}

/** What an escalated task becomes once the user has spoken. */
export function afterAnswer(task: Task, { text, done, byAgent }: Answer): Task {
  if (!allows(nodeOf(task), 'answer')) {
    throw badInput(
      'not_escalated',
      `Task "${task.id}" is ${stateOf(task)}, so it waits for no answer.`,
      'See `advisor plan status`.',
    );
  }
  if (done) return { ...task, status: { kind: 'closed', answer: text } };
  if (byAgent && task.answers >= maxAgentAnswers) {
    throw stoppedByRule(
      'answer_limit',
      `Task "${task.id}" has already had ${plural(task.answers, 'answer')} through an agent.`,
      'Ask the user to run `advisor plan answer` in their own terminal.',
    );
  }
  const answers = task.answers + Number(byAgent);
  const briefing = [...task.briefing, noteOf(task), `The user says: ${text}`];
  return { ...task, status: { kind: 'waiting' }, rounds: noRounds, answers, briefing };
}

const newTask = (planned: PlannedTask): Task => ({
  ...planned,
  status: { kind: 'waiting' },
  tier: tierOf(planned),
  attempt: 0,
  rounds: noRounds,
  answers: 0,
  consults: 0,
  briefing: [],
  concerns: [],
  flags: [],
});

const identityOf = ({ title, needs, files }: PlannedTask) =>
  JSON.stringify([title, needs.toSorted(), files.toSorted()]);

/** A task that has started may only gain files, since new work under its id would count as done. */
function revise(task: Task, planned: PlannedTask | undefined, all: readonly Task[]): Task {
  if (!planned) return task;
  if (task.attempt === 0) return newTask(planned);
  if (identityOf(task) === identityOf(planned)) return task;
  const kept = task.files.filter((file) => planned.files.includes(file));
  if (stateOf(task) === 'done' || identityOf(task) !== identityOf({ ...planned, files: kept })) {
    throw badInput(
      'plan_conflict',
      `Task "${task.id}" has already started, as "${oneLine(task.title, 200)}", so it cannot change, except to gain files before it is done.`,
      'To go on with this plan, run `advisor plan status`. For different work, use a new plan id.',
    );
  }
  const added = createClaims(planned.files.filter((file) => !kept.includes(file)));
  const holder = all.find((it) => it !== task && isRunning(it) && added.clashes(it.files).size > 0);
  if (!holder || !isRunning(task)) return { ...task, files: planned.files };
  throw badInput(
    'plan_conflict',
    `Task "${task.id}" cannot be given a file that "${holder.id}" is working on.`,
    `Add the file once "${holder.id}" has reported.`,
  );
}

/** Adds new tasks and revises those not yet started. No task is dropped or changes its place. */
export function mergeTasks(stored: readonly Task[], planned: readonly PlannedTask[]): Task[] {
  const given = indexById(planned);
  const known = indexById(stored);
  const tasks = [
    ...stored.map((task) => revise(task, given.get(task.id), stored)),
    ...planned.filter(({ id }) => !known.has(id)).map(newTask),
  ];
  if (tasks.length > hierarchyRules.limits.tasks) {
    throw badInput(
      'plan_too_large',
      `The plan would have ${tasks.length} tasks; the limit is ${hierarchyRules.limits.tasks}.`,
      'Split it into several plans.',
    );
  }
  inDependencyOrder(tasks);
  return tasks;
}

/** Starts what may start now. */
export function advance(tasks: readonly Task[], atOnce = Number.POSITIVE_INFINITY): Task[] {
  const ready = new Set(readyTasks(tasks.map(nodeOf)));
  const running = tasks.filter(isRunning);
  const wave = orderWaves(tasks).find((its) => its.some((it) => ready.has(it.id) || isRunning(it)));

  // An answer or a revised plan can reopen an early wave while a later one is running.
  const inUse = createClaims(running.flatMap(({ files }) => files));
  const free = wave?.filter(({ id, files }) => ready.has(id) && inUse.clashes(files).size === 0);
  const starting = new Set(free?.slice(0, Math.max(0, atOnce - running.length)));
  return tasks.map((task) =>
    starting.has(task) ? { ...task, status: { kind: 'running' }, attempt: task.attempt + 1 } : task,
  );
}

/** The ids of the tasks that have been sent out since `before`. */
export const startedSince = (before: readonly Task[], tasks: readonly Task[]): string[] =>
  tasks.filter(({ attempt }, at) => attempt > (before[at]?.attempt ?? 0)).map(({ id }) => id);
