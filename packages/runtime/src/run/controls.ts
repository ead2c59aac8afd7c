// What the user asks of a run. A request is stored, and whoever holds the run's lock applies it: the
// run's own process, or else the command that asks. None of it calls a model, and only a rewrite
// changes anything in git.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  AdvisorError,
  badInput,
  exitCodes,
  isAdvisorError,
  oneLine,
  stoppedByRule,
} from '@advisor-kit/core';
import * as z from 'zod';
import { caller, limitName, limitNames, text } from '../lead/shared-state.js';
import { formatLimit } from '../lead/wording.js';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';
import { identifyProcess, isRunning as isProcessRunning, tryLock } from '../system/lock.js';
import { projectRoot, sharedGitFolder } from '../system/project.js';
import { goalTask, taskName } from '../tasks/task.js';
import { isUnfinished, setbackOf } from './graph.js';
import {
  currentAttempt,
  endOf,
  isRefused,
  kind,
  ownsBranch,
  type Run,
  readTasks,
  runLock,
  runs,
  type StoredRun,
  startAfresh,
  stateOf,
  type Task,
  untouched,
} from './state.js';
import { openStore, type RunStore } from './store.js';
import { listRuns, readBranch, viewOfRun } from './view.js';
import { describeRun, describeSetback } from './wording.js';

const task = z.number();

const request = z.discriminatedUnion('kind', [
  kind('stop', { all: z.boolean().optional() }),
  kind('pause', {}),
  kind('resume', {
    allow: z.array(text).optional(),
    limits: z.partialRecord(limitName, z.number().optional()).optional(),
    retry: z.boolean().optional(),
  }),
  kind('answer', { task: task.optional(), text }),
  kind('retry', { task }),
  kind('redo', { task, text }),
  kind('note', { task: task.optional(), text }),
  kind('drop', { task }),
]);

/** Puts the branch `onto` a commit, or takes the commit of `task` off it. */
const rewrite = kind('rewrite', {
  onto: text.optional(),
  task: task.optional(),
  asker: z.object({ pid: z.number(), birth: text }),
});

const rewritten = z.object({
  head: text,
  /** The ref that keeps the branch as it was. Absent where there was nothing to do. */
  oldTip: text.optional(),
  replayed: z.number(),
  dropped: z.array(task),
});

const storedRequest = z.object({
  name: text,
  request: z.union([request, rewrite]),
  by: caller,
  /** Set once it has been applied, or refused. */
  reply: z
    .object({
      rewritten: rewritten.optional(),
      refusal: z
        .object({ code: text, message: text, remedy: text, exitCode: z.enum(exitCodes) })
        .optional(),
    })
    .optional(),
});

export type Request = z.infer<typeof request>;
export type Rewrite = Pick<z.infer<typeof rewrite>, 'onto' | 'task'>;
export type Rewritten = z.infer<typeof rewritten>;
type StoredRequest = z.infer<typeof storedRequest>['request'];
type Caller = Kit['caller'];

const requestsOf = (id: string) =>
  defineDocuments({ name: `run-requests/${id}`, version: 1, schema: storedRequest });

const keptAnswers = 8;
const replyWaitMs = 30_000;

function taskNumbered({ tasks }: StoredRun, id: number | undefined): Task {
  const parked = tasks.filter(setbackOf);
  const found =
    id === undefined && parked.length === 1 ? parked[0] : tasks.find((it) => it.id === id);
  if (found) return found;
  if (id === undefined && parked.length === 0) {
    throw badInput('nothing_to_answer', 'The run has no open question.', 'See `advisor status`.');
  }
  throw badInput(
    'which_task',
    id === undefined ? 'More than one task is parked.' : `There is no task ${id}.`,
    parked.length > 0
      ? `Name one of the parked tasks: ${oneLine(parked.map((it) => it.id).join(', '), 300)}.`
      : '`advisor report` lists the tasks.',
  );
}

/** For an action that does not fit the task's state. It names the one that does. */
function unfit(it: Task, cannot: string) {
  const state = stateOf(it);
  const remedies: Partial<Record<typeof state, string>> = {
    done: `To have it changed: advisor run redo ${it.id} "TEXT"`,
    unchanged: `To have it changed: advisor run redo ${it.id} "TEXT"`,
    dropped: `To bring it back: advisor run retry ${it.id}`,
  };
  const remedy = isUnfinished(it)
    ? `To tell its worker something: advisor run note ${it.id} "TEXT"`
    : (remedies[state] ?? 'Change it in the task list.');
  return badInput('not_parked', `Task ${it.id} is ${state}, so ${cannot}.`, remedy);
}

const canReopen = (it: Task) => setbackOf(it) !== undefined || it.status.kind === 'dropped';

/** Tests that were parked for want of code go back to waiting for it, unless they are to be redone. */
async function reopen(store: RunStore, reopened: Task[]): Promise<void> {
  const isTests = (it: Task) => setbackOf(it)?.cause === 'tests_never_passed';
  const mayPass = !reopened.every(isTests);
  for (const it of mayPass ? store.stored.tasks.filter(isTests) : [])
    await store.setTask(it, 'carried');
  for (const it of reopened.filter(canReopen)) await store.setTask(it, 'open');
}

/** A worker that has the task gets the words at its next turn. */
async function passToWorker(store: RunStore, to: Task, words: string): Promise<void> {
  const attempt = currentAttempt(to);
  if (attempt) attempt.unsent = [...(attempt.unsent ?? []), words];
  await store.save(to);
}

/** The user's words stay with the task, for its later attempts too. */
async function say(store: RunStore, to: Task, words: Task['answers'][number]): Promise<void> {
  to.answers = [...to.answers, words].slice(-keptAnswers);
  await passToWorker(store, to, words.text);
  await store.tell(to, words.question ? 'answered' : 'noted', words.text, words);
}

async function sayToAll(store: RunStore, words: string): Promise<void> {
  const { run, tasks } = store.stored;
  run.notes = [...run.notes, words].slice(-keptAnswers);
  await store.saveRun();
  for (const it of tasks.filter(currentAttempt)) await passToWorker(store, it, words);
  await store.tell(undefined, 'noted', words);
}

async function answer(store: RunStore, to: Task, words: string): Promise<void> {
  const setback = setbackOf(to);
  // A task that the user has answered on is theirs to give, whatever it says.
  to.riskCleared = true;
  await say(store, to, { question: setback && describeSetback(setback), text: words });
  await reopen(store, [to]);
}

/** Adds a task that no source lists. */
export async function addTask(store: RunStore, words: string, addedBy: Task['addedBy']) {
  const { tasks } = store.stored;
  const id = Math.max(0, ...tasks.map((it) => it.id)) + 1;
  const title = oneLine(words.split('\n')[0] ?? '', 200);
  const added: Task = { ...goalTask(words, id), title, ...untouched(id), addedBy };
  tasks.push(added);
  await store.saveList();
  const listed = [{ task: id, title: added.title, state: 'open' }];
  await store.tell(undefined, 'tasks_added', `${taskName(added)}: ${added.title}`, {
    tasks: listed,
  });
  return added;
}

/** `retry` reopens every parked task but those that need consent. */
export async function changeTerms(
  store: RunStore,
  { allow = [], limits = {}, retry = false }: Omit<Request & { kind: 'resume' }, 'kind'>,
): Promise<void> {
  const { run, tasks } = store.stored;
  const given = Object.entries(limits).filter(([, amount]) => amount !== undefined);
  run.allow = [...new Set([...run.allow, ...allow])];
  run.limits = { ...run.limits, ...Object.fromEntries(given) };
  run.caps = { ...run.caps, ...Object.fromEntries(given) };
  await store.saveRun();
  if (allow.length + given.length > 0)
    await store.tell(undefined, 'terms_changed', "The run's terms were changed.", {
      allow,
      limits,
    });
  const reopened = tasks.filter((it) => {
    const setback = setbackOf(it);
    const risks = setback && 'risks' in setback ? setback.risks : undefined;
    return setback && (risks?.every((risk) => run.allow.includes(risk)) ?? retry);
  });
  for (const it of retry ? reopened : []) startAfresh(it);
  await reopen(store, reopened);
}

/** An agent may stop or pause a run, and end a pause of its own. */
function requireRight(stored: StoredRun, asked: Request, by: Caller): void {
  const { status, caps } = stored.run;
  if (by === 'user' || asked.kind === 'stop' || asked.kind === 'pause') return;
  const remedy = 'Ask the user to run the command in their own terminal.';
  if (asked.kind !== 'resume') {
    const message = "That reaches the run as the user's own decision, so an agent cannot send it.";
    throw stoppedByRule('user_only', message, remedy);
  }
  const raised = limitNames.find((name) => (asked.limits?.[name] ?? 0) > caps[name]);
  if (raised) {
    const message = `Only the user may raise the limit of ${formatLimit(raised, caps[raised])}.`;
    throw stoppedByRule('user_only', message, remedy);
  }
  if (status.kind === 'paused' && status.by === 'agent' && !asked.allow?.length && !asked.retry)
    return;
  throw stoppedByRule(
    'user_only',
    `An agent cannot resume this run. ${describeRun(stored)}`,
    remedy,
  );
}

export function refuseIfCleaned({ id, cleanedAt }: Run): void {
  if (!cleanedAt) return;
  const message = `${id} has been cleaned up, so it has no branch to go on with.`;
  throw badInput(
    'run_cleaned',
    message,
    'Start a new run. It skips the tasks that you have merged.',
  );
}

export function requireFolder({ id }: Run, folder: string): string {
  if (existsSync(folder)) return folder;
  const remedy = 'Put it back first. If it was a linked worktree, add one there again.';
  throw badInput('no_folder', `${id} was started in ${folder}, which is gone.`, remedy);
}

/** `isRunning`: this is the run's own process. */
async function apply(kit: Kit, store: RunStore, asked: Request, by: Caller, isRunning: boolean) {
  const { stored } = store;
  const { status } = stored.run;
  const hasEnded = endOf(stored.run) !== undefined;
  requireRight(stored, asked, by);
  if (asked.kind !== 'stop') refuseIfCleaned(stored.run);
  switch (asked.kind) {
    case 'stop': {
      const why = { cause: asked.all ? 'stop_all' : 'command', by } as const;
      if (!hasEnded) await store.setStatus({ kind: 'stopped', at: kit.now().toISOString(), why });
      return;
    }
    case 'pause':
      // A run with no process is at rest already, and what it waits for must stay readable.
      if (isRunning && !hasEnded && (status.kind !== 'paused' || by === 'user'))
        await store.setStatus({ kind: 'paused', by });
      return;
    case 'resume':
      await changeTerms(store, asked);
      if (isRunning && !hasEnded && status.kind !== 'running')
        await store.setStatus({ kind: 'running' });
      return;
    case 'note':
      if (asked.task === undefined) return sayToAll(store, asked.text);
  }
  // The user may have taken the task's commit off the branch. The run is copied, because only a
  // resume may move its `head`.
  if (!isRunning) await readBranch(kit, { ...stored, run: { ...stored.run } });
  const named = taskNumbered(stored, asked.task);
  switch (asked.kind) {
    case 'note':
      if (!isUnfinished(named)) throw unfit(named, 'no worker would read a note');
      return say(store, named, { text: asked.text });
    case 'drop':
      if (!isUnfinished(named)) throw unfit(named, 'this run has nothing of it to drop');
      return store.setTask(named, 'dropped');
    case 'answer':
      if (!setbackOf(named)) throw unfit(named, 'it waits for no answer');
      return answer(store, named, asked.text);
    case 'retry':
      if (!canReopen(named)) throw unfit(named, 'there is nothing to try again');
      startAfresh(named);
      return reopen(store, [named]);
    case 'redo': {
      if (canReopen(named) || (isUnfinished(named) && named.status.kind !== 'carried'))
        return answer(store, named, asked.text);
      const about = `This changes the work of task ${named.id}: ${named.title}`;
      await addTask(store, `${asked.text}\n\n${about}`, 'user');
    }
  }
}

/** An expected error is stored as the reply. */
async function reply(kit: Kit, id: string, name: string, work: Promise<Rewritten | undefined>) {
  const reply = await work.then(
    (rewritten) => ({ rewritten }),
    (error: unknown) => {
      if (!isAdvisorError(error)) throw error;
      const { code, message, remedy, exitCode } = error;
      return { refusal: { code, message, remedy, exitCode } };
    },
  );
  await requestsOf(id).update(kit, name, (now) => now && { ...now, reply });
}

const waitingRequests = async (kit: Kit, { stored }: RunStore) =>
  (await requestsOf(stored.run.id).list(kit)).filter(({ reply }) => !reply);

/** Applies the requests that wait, oldest first. */
export async function takeRequests(kit: Kit, store: RunStore, isRunning: boolean): Promise<void> {
  for (const { name, request, by } of await waitingRequests(kit, store)) {
    if (request.kind === 'rewrite') continue;
    const applied = apply(kit, store, request, by, isRunning).then(() => undefined);
    await reply(kit, store.stored.run.id, name, applied);
  }
}

type Rewriter = (asked: Rewrite, store: RunStore) => Promise<Rewritten>;

/** Apart from the other requests, which must not wait for its checks. */
export async function takeRewrites(kit: Kit, store: RunStore, rewrite: Rewriter): Promise<void> {
  for (const { name, request } of await waitingRequests(kit, store)) {
    // What a killed command asked for must not happen days later, at a resume.
    if (request.kind === 'rewrite' && isProcessRunning(request.asker))
      await reply(kit, store.stored.run.id, name, rewrite(request, store));
  }
}

export async function readRun(kit: Kit, id: string): Promise<StoredRun> {
  const run = await runs.read(kit, id);
  if (run) return readTasks(kit, run);
  throw badInput('no_run', `No run is called ${oneLine(id, 100)}.`, 'See `advisor status`.');
}

/** `atRest` takes the request where the run has no process. */
async function send(
  kit: Kit,
  id: string,
  asked: StoredRequest,
  atRest: (store: RunStore) => Promise<void>,
): Promise<Rewritten | undefined> {
  const requests = requestsOf(id);
  const name = `${kit.now().getTime()}-${randomUUID()}`;
  await requests.update(kit, name, () => ({ name, request: asked, by: kit.caller }));
  const waitMs = asked.kind === 'rewrite' ? Number.POSITIVE_INFINITY : replyWaitMs;
  for (const deadline = performance.now() + waitMs; performance.now() < deadline; ) {
    const lock = await tryLock(kit, runLock(id));
    try {
      if (lock) await atRest(openStore(kit, await readRun(kit, id)));
    } finally {
      await lock?.release();
    }
    const reply = (await requests.read(kit, name))?.reply;
    if (reply) {
      await requests.remove(kit, name);
      if (reply.refusal) throw new AdvisorError(reply.refusal, reply.refusal.exitCode);
      return reply.rewritten;
    }
    await sleep(50, undefined, { signal: kit.signal });
  }
  throw stoppedByRule(
    'busy',
    `${id} has not answered. It takes your request as soon as it can.`,
    'If its process is suspended, bring it back with `fg`, or end it.',
  );
}

/** Returns once the request has been applied, and throws its refusal. It starts no worker. */
export async function controlRun(kit: Kit, id: string, asked: Request): Promise<void> {
  await send(kit, id, asked, (store) => takeRequests(kit, store, false));
}

/** The run's own process makes the rewrite if there is one, and `rewrite` if not. */
export async function rewriteRun(kit: Kit, id: string, asked: Rewrite, rewrite: Rewriter) {
  const request = { kind: 'rewrite', ...asked, asker: identifyProcess() } as const;
  return rewritten.parse(
    await send(kit, id, request, (store) => takeRewrites(kit, store, rewrite)),
  );
}

export const viewOfId = async (kit: Kit, id: string) => viewOfRun(kit, await findRun(kit, id));

/** This repository's runs that have yet to be cleaned up, oldest first. */
export const runsWithBranch = async (kit: Kit): Promise<Run[]> =>
  (await listRuns(kit)).filter(
    (it) => ownsBranch(it) && projectRoot(it.cwd) === projectRoot(kit.cwd),
  );

/** The named run, else this repository's latest. Without `latest`, one that has work left comes first. */
export async function findRun(kit: Kit, name?: string, { latest = false } = {}): Promise<Run> {
  const all = await listRuns(kit);
  const root = projectRoot(kit.cwd);
  const inRepository = all.filter(
    (it) => !isRefused(it) && sharedGitFolder(projectRoot(it.cwd)) === sharedGitFolder(root),
  );
  // Worktrees may have a run each, so another one's counts only where this one has none.
  const own = inRepository.filter((it) => projectRoot(it.cwd) === root);
  const isHere = (it: Run) => (own.length > 0 ? own : inRepository).includes(it);
  const isNamed = (it: Run) =>
    it.id === name || it.id === `run-${name}` || (it.branch === name && isHere(it));
  const newestFirst = all.filter(name ? isNamed : isHere).reverse();
  for (const run of latest ? [] : newestFirst.filter(({ cleanedAt }) => !cleanedAt)) {
    if (!endOf(run) || (await readTasks(kit, run)).tasks.some(isUnfinished)) return run;
  }
  if (newestFirst[0]) return newestFirst[0];
  const known = all.filter(isHere).slice(-5);
  throw badInput(
    'no_run',
    name ? `No run is called ${oneLine(name, 100)}.` : 'This repository has no run.',
    known.length > 0
      ? `Name one of these: ${known.map(({ id }) => id).join(', ')}.`
      : 'Start one with `advisor run --tasks FILE`.',
  );
}
