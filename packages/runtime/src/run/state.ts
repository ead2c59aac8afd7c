// What is stored of a run, in three kinds of document: the run, its task list, and a record for each
// task that has been touched. A step writes only its own task's record, so it costs the same in a
// list of any length. Only the holder of `runLock` writes any of them.
//
// A state stores its cause, and wording.ts makes the sentence. A `text` or `detail` here holds the
// words of someone else: a model, an error or the user.
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import {
  advisorFields,
  caller,
  cause,
  check,
  count,
  limitName,
  maybeCount,
  maybeFlag,
  maybeText,
  risk,
  statedSetback,
  taskIds,
  text,
  texts,
  timedWait,
} from '../lead/shared-state.js';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';
import { listedTask } from '../tasks/schemas.js';

const spend = z.object({ calls: count, tokens: count, dollars: count, unpricedCalls: count });
const note = z.object({
  severity: text,
  text,
  file: maybeText,
  line: maybeCount,
  trigger: maybeText,
});

export const kind = <const Name extends string, Data extends z.ZodRawShape>(
  name: Name,
  data: Data,
) => z.object({ kind: z.literal(name), ...data });

/** Why an attempt ended without finishing its task. Equal failures have the same `mark`. */
const setback = z.discriminatedUnion('cause', [
  risk,
  statedSetback,
  cause('checks', { check, attempts: count, firstError: maybeText, mark: text }),
  cause('commit', { check, output: text, mark: text }),
  cause('blocker', { note }),
  cause('weakened_tests', { flags: texts }),
  cause('worker_error', { detail: text, mark: text }),
  cause('repeating', { text }),
  cause('out_of_turns', { turns: count, lastAdvice: maybeText }),
  /** Files that no commit may hold, or that have conflict markers. */
  cause('files', {
    problem: z.enum(['secret', 'denied', 'nested', 'conflict', 'large']),
    paths: texts,
  }),
  /** Its own check may run only in a sandbox, and the run has none. */
  cause('needs_sandbox', {}),
  /** Its tests fail, and no later task made them pass. */
  cause('tests_never_passed', {}),
]);

/** Its `id` is given at first sight, so that it survives edits to the list. */
const runTask = listedTask.extend({
  /** Its source no longer lists it. */
  removed: maybeFlag,
  /** The run added it, so no source lists it. */
  addedBy: z.enum(['branch_review', 'user']).optional(),
});

const checkRun = z.object({
  at: text,
  /** `before`: the task's own check, before any work. `merge`: on top of a tip that had moved. */
  stage: z.enum(['before', 'work', 'merge']),
  commit: text,
  /** `flaky`: it failed, and then passed on the same commit. */
  result: z.enum(['passed', 'failed', 'flaky']),
  durationMs: count,
  /** Of the check that failed. */
  failed: check.optional(),
  /** The file in `logFolder` that holds the whole output, redacted. */
  log: maybeText,
});

const attempt = z.object({
  /** From 1, within its task. */
  number: count,
  /** From 1. */
  slot: count,
  model: maybeText,
  startedAt: text,
  endedAt: maybeText,
  outcome: z.enum(['landed', 'unchanged', 'carried', 'failed', 'cancelled']).optional(),
  setback: setback.optional(),
  /** The next attempt is a fresh try, which does not go on from this one's work. */
  retried: maybeFlag,
  /** What it has been doing, oldest first. Each lasts until the next, or until `endedAt`. */
  phases: z.array(
    z.object({
      name: z.enum(['setup', 'worker', 'checks', 'review', 'queue', 'waiting']),
      at: text,
    }),
  ),
  /** The worker's latest tool call. */
  doing: maybeText,
  /** The top of the clone that holds its work. Without one, a clone is made from `commit`. */
  clone: maybeText,
  /** The commit that the work stands on. */
  base: text,
  /** The work so far as one commit on `base`, which `ref` keeps in the user's repository. */
  commit: maybeText,
  tree: maybeText,
  ref: maybeText,
  /** Holds the files of its work that no commit can. */
  keptIn: maybeText,
  /** `base` holds the failing tests of these tasks, on top of the branch's commit `onto`. */
  carries: z.object({ tasks: taskIds, onto: text }).optional(),
  /** A long list is cut, and `fileCount` is not. */
  files: texts,
  fileCount: count,

  /** What it does next, also after a kill. A `message` is sent until a finished turn answers it. */
  next: z.discriminatedUnion('kind', [
    kind('turn', { message: maybeText }),
    kind('judge', {}),
    /** `alone`: without the tests that it carries, which still fail. */
    kind('land', { alone: maybeFlag }),
    kind('carry', {}),
    kind('end', {}),
  ]),
  /** What the user has said since the worker's last turn began. */
  unsent: texts.optional(),
  /** The worker's own conversation, with the totals that it last reported. */
  session: maybeText,
  totals: z
    .object({
      inputTokens: count,
      cachedInputTokens: count,
      outputTokens: count,
      costUsd: count.nullable(),
    })
    .optional(),
  turns: count,
  failedChecks: count,
  /** How often the advisor's objections sent it back. */
  rounds: count,

  /** The worker's closing words in its latest turn. */
  reply: maybeText,
  checks: z.array(checkRun),
  /** The advisor's verdicts. `text` is what the worker was told in the user's stead. */
  decisions: z.array(z.object({ at: text, action: text, text: maybeText, reason: text })),
  requirements: z.array(z.object({ text, met: z.boolean(), evidence: text })),
  /** `sent`: it went back to the worker. `open`: the advisor's last verdict still raised it. */
  notes: z.array(note.extend({ fate: z.enum(['sent', 'open']) })),
  /** Tests that it weakened, and why the advisor let that stand. */
  accepted: z.array(z.object({ flag: text, reason: text })),
  /** What changed and the advisor was not shown. */
  gaps: texts,
  /** Files that the worker wrote and git ignores, so that no commit holds them. */
  ignored: texts,
  /** The advisor's reason for calling it finished. */
  summary: maybeText,
  /** The advisor's proposal for its commit. */
  subject: maybeText,
  /** What later workers should know. */
  learned: maybeText,
  /** Worker and advisor together. */
  spend,
});

const taskRecord = z.object({
  id: count,
  status: z.discriminatedUnion('kind', [
    /** `active`: its last attempt has not ended. `dropped`: by the user. */
    z.object({ kind: z.enum(['open', 'active', 'dropped']) }),
    /** `earlier`: the run's base had its commit already. */
    kind('done', {
      commit: text,
      checked: z.boolean(),
      earlier: maybeFlag,
      /** The run's checks when it landed, where a resume has given others since. */
      formerChecks: texts.optional(),
    }),
    kind('unchanged', { checked: z.boolean() }),
    /** It added only tests that fail, and lands with the task that makes them pass. */
    kind('carried', {}),
    kind('parked', { setback }),
  ]),
  attempts: z.array(attempt),
  /** The index of its next attempt's model, once a failure has moved it up. */
  model: maybeCount,
  /** Its text matches a risk pattern, and the advisor or the user has let it go ahead. */
  riskCleared: maybeFlag,
  /** The user's own words, oldest first. An answer has the question as the user read it. */
  answers: z.array(z.object({ question: maybeText, text })),
});

const wait = z.discriminatedUnion('cause', [
  // All workers share one of these.
  ...timedWait.options,
  /** An error, under its documented code. */
  cause('stated', { code: text, text }),
  cause('retries_used', { code: text, detail: text, tries: count }),
  cause('limit', { limit: limitName, amount: count }),
  cause('parked', {}),
  cause('same_failure', { tasks: taskIds, setback }),
  cause('broken_base', { check }),
  cause('cannot_start', { detail: text }),
  cause('past_hours', { wait: timedWait }),
]);

const status = z.discriminatedUnion('kind', [
  kind('running', {}),
  /** The run's process stays through a wait that has an `until`, and ends at any other. */
  kind('waiting', { wait }),
  /** By a command, which the process waits out, or by a signal, which ends it. */
  kind('paused', { by: z.enum(['user', 'agent', 'signal']) }),
  kind('done', { at: text }),
  kind('stopped', {
    at: text,
    why: z.discriminatedUnion('cause', [
      cause('command', { by: caller }),
      cause('stop_all', { by: caller }),
      /** It did not start, and left no branch. */
      cause('refused', { text }),
      cause('stated', { text }),
    ]),
  }),
]);

const run = z.object({
  id: text,
  /** The user's folder. Workers and checks use the same place in their own copies. */
  cwd: text,
  /** The host of the worker's adapter. */
  host: text,
  goal: text,
  /** What `--tasks` named, with files as full paths. Empty when the goal is the one task. */
  sources: texts,
  /** Its tasks are the notes of `review --fix`. */
  fixesReview: maybeFlag,
  constraints: texts,
  allow: texts,
  checks: texts,
  setup: maybeText,
  /** Weakest first. Empty for the host's own choice. */
  models: texts,
  jobs: count,
  /** False after `--no-sandbox`. */
  sandbox: z.boolean(),
  writable: texts,
  /** From flags. The config supplies the rest. */
  limits: z.partialRecord(limitName, count.optional()),
  /** The limits in force, so that a view need not read the config. */
  caps: z.record(limitName, count),
  ...advisorFields,
  /** As the worker's host last reported it. */
  workerModel: maybeText,

  branch: text,
  /** The commit that the branch started from, and its tip as the run last saw it. */
  base: text,
  head: text,
  /** `base` is a commit that `review --fix` made of the user's uncommitted work. */
  fromUncommitted: maybeFlag,
  /** The branch of the user's checkout at the start. Task files are followed only on that one. */
  userBranch: maybeText,
  /** Making the checks pass is the job, so they may fail until the first commit. */
  redStart: z.boolean(),
  /** The user has been told that the worker goes on as paid extra usage. */
  overage: maybeFlag,

  status,
  /** When `run clean` removed its branch, refs and clones. */
  cleanedAt: maybeText,
  startedAt: text,
  /** The start or the latest resume, from which its hours count. */
  since: text,
  /** Turns of all workers. */
  turns: count,
  /** The checks that failed and then passed on one commit. */
  flaky: z.array(check),
  /** What the user has told all workers, oldest first. */
  notes: texts,
  /** The review of the whole branch. `fixes` are the tasks that its first round added. */
  branchReview: z
    .object({
      commit: text,
      fixes: taskIds,
      open: z.array(note),
    })
    .optional(),
});

const taskList = z.object({
  tasks: z.array(runTask),
  context: texts,
});

export type Run = z.infer<typeof run>;
export type RunStatus = Run['status'];
export type Wait = z.infer<typeof wait>;
export type TimedWait = z.infer<typeof timedWait>;
export type TaskList = z.infer<typeof taskList>;
export type TaskRecord = z.infer<typeof taskRecord>;
export type Attempt = z.infer<typeof attempt>;
export type CheckRun = z.infer<typeof checkRun>;
export type Setback = z.infer<typeof setback>;
export type Note = z.infer<typeof note>;

export type Task = z.infer<typeof runTask> & TaskRecord;

export interface StoredRun {
  run: Run;
  /** In the list's order. */
  tasks: Task[];
  context: string[];
}

export const runs = defineDocuments({ name: 'runs', version: 1, schema: run });
export const taskLists = defineDocuments({ name: 'run-lists', version: 1, schema: taskList });
/** A record's name is its task's id. */
export const taskRecords = (id: string) =>
  defineDocuments({ name: `run-tasks/${id}`, version: 1, schema: taskRecord });

/** Held by `advisor run` for as long as it runs. */
export const runLock = (id: string): string => `supervisor/${id}`;

/** Holds the run's clones, checkouts and launchers. */
export const runFolder = (kit: Pick<Kit, 'home'>, id: string): string => join(kit.home, 'runs', id);

export const logFolder = (kit: Pick<Kit, 'home'>, id: string): string =>
  join(kit.home, 'state', 'run-logs', id);

export const untouched = (id: number): TaskRecord => ({
  id,
  status: { kind: 'open' },
  attempts: [],
  answers: [],
});

export async function readTasks(kit: Kit, run: Run): Promise<StoredRun> {
  const { tasks = [], context = [] } = (await taskLists.read(kit, run.id)) ?? {};
  const records = new Map((await taskRecords(run.id).list(kit)).map((it) => [it.id, it]));
  const recorded = tasks.map((it) => ({ ...it, ...(records.get(it.id) ?? untouched(it.id)) }));
  return { run, tasks: recorded, context };
}

/** Days for which a run that has ended is kept for `report`. */
const keptDays = 60;

/** Its branch, its refs and any files that it set aside are the user's, and stay. */
export async function forgetOldRuns(kit: Kit): Promise<void> {
  for (const { id, status } of await runs.list(kit)) {
    if (!('at' in status) || kit.now().getTime() - Date.parse(status.at) < keptDays * 86_400_000)
      continue;
    await runs.remove(kit, id);
    await taskLists.remove(kit, id);
    for (const folder of [dirname(taskRecords(id).path(kit, '')), logFolder(kit, id)])
      await rm(folder, { recursive: true, force: true });
  }
}

/** A tick or a removal at the source counts only for a task that the run has no work of. */
export function stateOf({ status: { kind }, done, removed }: Task) {
  if (kind !== 'open' && kind !== 'parked') return kind;
  if (removed) return 'removed';
  return done ? 'ticked' : kind;
}

/** It did not start, and left no branch. */
export const isRefused = ({ status }: Run) =>
  status.kind === 'stopped' && status.why.cause === 'refused';

/** Otherwise a branch of that name is someone else's: a later run's, or the user's. */
export const ownsBranch = (run: Run): boolean => !run.cleanedAt && !isRefused(run);

export const endOf = ({ status }: Run) => ('at' in status ? status.at : undefined);

export const currentAttempt = ({ status, attempts }: TaskRecord): Attempt | undefined =>
  status.kind === 'active' ? attempts.at(-1) : undefined;

/** The next attempt will not build on earlier work. `model` is an index into the run's models. */
export function startAfresh(task: TaskRecord, model?: number): void {
  const last = task.attempts.at(-1);
  if (last) last.retried = true;
  task.model = model;
}
