import { badInput, oneLine, plainText, plural, stoppedByRule } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { Round, Status } from '@advisor-kit/core/schemas/hierarchy';
import { classify } from './tiers.js';
import {
  createClaims,
  inDependencyOrder,
  indexById,
  orderWaves,
  type PlannedTask,
  type Task,
} from './waves.js';

export interface StatusReport {
  status: Status;
  /** What follows the status, and what comes before it. */
  detail: string;
  summary: string;
}

interface Candidate {
  status: Status;
  /** How plainly it is meant as the status, rather than as a word in a sentence. */
  weight: number;
  start: number;
  end: number;
}

const statusWords =
  /(?<![a-z0-9])(?:done[\\_ ,(-]{1,4}(?:but )?with[\\_ -]{1,2}concerns?|needs?[\\_ -]{1,2}(?:more )?context|blocked|done)(?![a-z0-9])/gi;
const dressing = '[^\\p{L}\\p{N}\\n]';
const labelBefore =
  /\b(?:status(?: is)?|(?:result|outcome|verdict|report)(?=[*_"`]{0,3}:))[^\p{L}\p{N}]{1,12}$/iu;
const ownLabel = /(?:(?:my|final|overall|(?:sub)?task) ){1,2}$/i;
const sentenceBefore = new RegExp(`(?:\\n|[.!—–] )${dressing}{0,12}$`, 'u');
const stopAfter = /^[*_`"'\])]{0,4} {0,2}(?:$|[\n:.!(—–]|- |\p{Extended_Pictographic})/u;
const nextOnMenu = /^[*_` ]{0,4}(?:[/|,]|or )[*_` ]{0,4}(?:DONE|NEEDS|BLOCKED)/;
const lookAround = 40;

function statusOf(words: string): Status {
  if (/concern/i.test(words)) return 'DONE_WITH_CONCERNS';
  if (/context/i.test(words)) return 'NEEDS_CONTEXT';
  return /blocked/i.test(words) ? 'BLOCKED' : 'DONE';
}

function weigh(words: string, before: string, after: string): number {
  if (nextOnMenu.test(after) || after.startsWith('?')) return 0;
  const isMarked = words === words.toUpperCase() || words.includes('_');
  const label = labelBefore.exec(before);
  // A label in JSON or inside a sentence may be about anything, such as a job or a column.
  if (label && /^\w+":/.test(label[0])) return 1;
  if (label && sentenceBefore.test(before.slice(0, label.index).replace(ownLabel, ''))) {
    return /^status/i.test(label[0]) ? 3 : 2;
  }
  if (label) return isMarked || stopAfter.test(after) ? 1 : 0;
  if (!sentenceBefore.test(before)) return 0;
  if (isMarked) return 2;
  return stopAfter.test(after) ? 1 : 0;
}

function candidatesIn(text: string): Candidate[] {
  return [...text.matchAll(statusWords)].flatMap(({ 0: words, index }) => {
    const end = index + words.length;
    const before = `${index <= lookAround ? '\n' : ''}${text.slice(Math.max(0, index - lookAround), index)}`;
    const weight = weigh(words, before, text.slice(end, end + lookAround));
    const lead = (labelBefore.exec(before)?.[0] ?? '').length;
    return weight > 0 ? [{ status: statusOf(words), weight, start: index - lead, end }] : [];
  });
}

/** Blanks out code blocks and quotations, where a log may say anything. Offsets stay the same. */
function withoutQuoted(text: string): string {
  let inCode = false;
  const blanked = text.split('\n').map((line) => {
    const isFence = /^\s{0,8}(?:```|~~~)/.test(line);
    if (isFence) inCode = !inCode;
    return inCode || isFence || line.startsWith('>') ? ' '.repeat(line.length) : line;
  });
  return blanked.join('\n');
}

const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
const tidy = (text: string) =>
  hasWords(text)
    ? text.replace(/^(?:[*_`"'\])]{1,4}(?=[\s:.,])|[\s:.,!—–]|- (?=\S)){1,12}/, '').trim()
    : '';

function withoutLeadIn(before: string): string {
  const lineStart = before.lastIndexOf('\n') + 1;
  const isLeadIn = !hasWords(before.slice(lineStart).replace(/final|my/i, ''));
  const summary = isLeadIn ? before.slice(0, lineStart) : before;
  return hasWords(summary) ? summary.trim() : '';
}

/** Finds the status in an executor's last message. It refuses to guess between two. */
export function readStatus(message: string): StatusReport {
  const text = plainText(message);
  const spoken = candidatesIn(withoutQuoted(text));
  const candidates = spoken.length > 0 ? spoken : candidatesIn(text);
  const weight = candidates.reduce((most, it) => Math.max(most, it.weight), 0);
  const best = candidates.filter((it) => it.weight === weight);
  const statuses = [...new Set(best.map(({ status }) => status))];
  const chosen = best.at(-1);
  const remedy = `Pass one of ${Object.keys(hierarchyRules.statuses).join(', ')}, then a colon and the reason. An executor that ended without one is BLOCKED.`;

  if (!chosen) throw badInput('bad_status', `No status in "${oneLine(text, 100)}".`, remedy);
  if (statuses.length > 1 && hasWords(text.slice(chosen.end))) {
    throw badInput('bad_status', `The message says both ${statuses.join(' and ')}.`, remedy);
  }
  return {
    status: chosen.status,
    detail: tidy(text.slice(chosen.end)),
    summary: withoutLeadIn(text.slice(0, chosen.start)),
  };
}

export const noRounds: Task['rounds'] = { blocked: 0, context: 0, fix: 0 };

export interface ExecutorReport extends StatusReport {
  /** The master's judgment that a concern affects correctness. */
  fix?: boolean;
}

const escalations: Record<Round, string> = {
  blocked: 'Blocked again',
  context: 'Still lacks context',
  fix: 'A concern outlasted its fix-ups',
};

function anotherRound(task: Task, round: Round, detail: string): Task {
  const { limit, tier = task.tier, instruction } = hierarchyRules.rounds[round];
  if (task.rounds[round] >= limit) {
    return { ...task, state: 'escalated', note: `${escalations[round]}: ${detail}` };
  }
  const rounds = { ...task.rounds, [round]: task.rounds[round] + 1 };
  const briefing = [...task.briefing, `${instruction}: ${detail}`];
  return { ...task, state: 'waiting', tier, rounds, briefing };
}

/** What a running task becomes when its executor reports. */
export function afterOutcome(task: Task, { status, detail, summary, fix }: ExecutorReport): Task {
  const reason = detail || summary || 'no reason was given';
  if (status === 'BLOCKED') return anotherRound(task, 'blocked', reason);
  if (status === 'NEEDS_CONTEXT') return anotherRound(task, 'context', reason);
  if (fix) return anotherRound(task, 'fix', reason);
  if (status === 'DONE') return { ...task, state: 'done', note: detail || summary };
  return { ...task, state: 'done', note: summary, concerns: [...task.concerns, reason] };
}

export interface Answer {
  text: string;
  /** The user settled the task some other way, so it needs no executor. */
  done?: boolean;
  byAgent: boolean;
}

/** What an escalated task becomes once the user has spoken. */
export function afterAnswer(task: Task, { text, done, byAgent }: Answer): Task {
  if (task.state !== 'escalated') {
    throw badInput(
      'not_escalated',
      `Task "${task.id}" is ${task.state}, so it waits for no answer.`,
      'See `advisor plan status`.',
    );
  }
  if (done) return { ...task, state: 'done', note: `Closed on the user's word: ${text}` };
  if (byAgent && task.answers >= hierarchyRules.answers) {
    throw stoppedByRule(
      'answer_limit',
      `Task "${task.id}" has already had ${plural(task.answers, 'answer')} through an agent.`,
      'Ask the user to run `advisor plan answer` in their own terminal.',
    );
  }
  const answers = task.answers + Number(byAgent);
  const briefing = [...task.briefing, task.note, `The user says: ${text}`];
  return { ...task, state: 'waiting', rounds: noRounds, answers, briefing, note: '' };
}

const newTask = (planned: PlannedTask): Task => ({
  ...planned,
  state: 'waiting',
  tier: classify(planned),
  attempt: 0,
  rounds: noRounds,
  answers: 0,
  consults: 0,
  briefing: [],
  note: '',
  concerns: [],
});

const identityOf = ({ title, needs, files }: PlannedTask) =>
  JSON.stringify([title, needs.toSorted(), files.toSorted()]);

/** An executor is kept to its files, so a task that turns out to need more can be given them. */
function widen(task: Task, { files }: PlannedTask, all: readonly Task[]): Task {
  const added = createClaims();
  added.add(
    files.filter((file) => !task.files.includes(file)),
    0,
  );
  const holder = all.find(
    (it) => it !== task && it.state === 'running' && added.clashes(it.files).size > 0,
  );
  if (!holder || task.state !== 'running') return { ...task, files };
  throw badInput(
    'plan_conflict',
    `Task "${task.id}" cannot be given a file that "${holder.id}" is working on.`,
    `Add the file once "${holder.id}" has reported.`,
  );
}

function revise(task: Task, planned: PlannedTask | undefined, all: readonly Task[]): Task {
  if (!planned) return task;
  if (task.attempt === 0) return newTask(planned);
  if (identityOf(task) === identityOf(planned)) return task;
  const files = task.files.filter((file) => planned.files.includes(file));
  if (task.state !== 'done' && identityOf(task) === identityOf({ ...planned, files })) {
    return widen(task, planned, all);
  }
  // Otherwise new work under an old id would count as done.
  throw badInput(
    'plan_conflict',
    `Task "${task.id}" has already started, as "${oneLine(task.title, 200)}", so it cannot change, except to gain files before it is done.`,
    'To go on with this plan, run `advisor plan status`. For different work, use a new plan id.',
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

/** For each task that cannot move, the escalated task that it waits behind. */
export function parkedBehind(tasks: readonly Task[]): Map<string, string> {
  const causes = new Map<string, string>();
  const parked = new Map<string, string>();
  for (const { id, state, needs } of inDependencyOrder(tasks)) {
    const cause = needs.map((need) => causes.get(need)).find((found) => found !== undefined);
    if (state === 'escalated') causes.set(id, id);
    if (state !== 'waiting' || cause === undefined) continue;
    causes.set(id, cause);
    parked.set(id, cause);
  }
  return parked;
}

/** Starts what may start now. `started` names each attempt once, however reports interleave. */
export function advance(
  tasks: readonly Task[],
  atOnce = Number.POSITIVE_INFINITY,
): { tasks: Task[]; started: string[] } {
  const parked = parkedBehind(tasks);
  const isReady = ({ id, state }: Task) => state === 'waiting' && !parked.has(id);
  const isRunning = ({ state }: Task) => state === 'running';
  const wave = orderWaves(tasks).find((its) => its.some((it) => isReady(it) || isRunning(it)));

  // An answer or a revised plan can reopen an early wave while a later one is running.
  const inUse = createClaims();
  for (const { files } of tasks.filter(isRunning)) inUse.add(files, 0);
  const free = wave?.filter((it) => isReady(it) && inUse.clashes(it.files).size === 0);
  const starting = new Set(free?.slice(0, Math.max(0, atOnce - tasks.filter(isRunning).length)));
  return {
    tasks: tasks.map((task) =>
      starting.has(task) ? { ...task, state: 'running', attempt: task.attempt + 1 } : task,
    ),
    started: [...starting].map(({ id }) => id),
  };
}
