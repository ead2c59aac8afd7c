// Runs a run's checks on a clean checkout of a commit, and tells a flaky failure from a real one.
import { join } from 'node:path';
import { keepEnds, oneLine } from '@advisor-kit/core';
import { writePrivateFile } from '../system/files.js';
import { checkLine, type FailedCheck } from '../workspace/check-result.js';
import { runCommands } from '../workspace/checks.js';
import { cleanOutput } from '../workspace/tool-calls.js';
import { type Job, type RunContext, slotEnv } from './context.js';
import { type CheckRun, logFolder, type Run, type Task } from './state.js';

export interface CommitCheck {
  commit: string;
  /** With it, a command that has passed on this tree is not run again. */
  tree?: string;
  commands: readonly string[];
  slot: number;
  stage?: CheckRun['stage'];
  /** A failure would be no surprise, so it is neither tried again nor journalled. */
  mayFail?: boolean;
  signal?: AbortSignal;
}

/** With a job, the result is stored with its attempt. */
type CheckContext = RunContext & Partial<Pick<Job, 'task' | 'attempt'>>;

const shownOutput = 1500;

/** For an error's message. */
export const withOutput = (sentence: string, { output }: FailedCheck): string =>
  `${sentence}\n${keepEnds(output, shownOutput)}`.trim();

/** A command from a task list may run only in the sandbox, unless the user has given it too. */
export const needsSandbox = ({ sandbox, checks }: Run, { check }: Task): boolean =>
  !sandbox && check !== undefined && !checks.includes(check);

/** The user's checks, and then those of the tasks' own that may run. */
export function commandsFor(run: Run, tasks: readonly Task[]): string[] {
  const own = tasks.flatMap((task) => (!needsSandbox(run, task) && task.check) || []);
  return [...new Set([...run.checks, ...own])];
}

export const notYetPassed = (
  { passed }: RunContext,
  { tree, commands }: Pick<CommitCheck, 'tree' | 'commands'>,
) => commands.filter((command) => !passed.has(`${tree} ${command}`));

async function checkOnce(
  context: CheckContext,
  request: CommitCheck,
  log: string[],
  isJournalled: boolean,
) {
  const { kit, settings, run, task, attempt } = context;
  const { commit, tree, commands, slot, signal } = request;
  const journal = { mode: 'lead', run: run.id, task: task?.id, attempt: attempt?.number } as const;
  let timedOut = false;
  const failure = await context.checkouts.use(commit, (at) =>
    runCommands(
      kit,
      settings,
      {
        commands,
        journal: isJournalled ? journal : undefined,
        async runCheck(script, timeoutMs) {
          const result = await at.run(script, timeoutMs, slotEnv(run, slot), signal);
          timedOut = result.ending === 'timeout';
          if (!attempt || !(result.stdout || result.stderr)) return result;
          const shown = { ...result, stdout: `$ ${script}\n${result.stdout}` };
          log.push(await cleanOutput({ ...kit, cwd: at.root }, settings, shown));
          return result;
        },
      },
      tree,
    ),
  );
  kit.signal.throwIfAborted();
  return { failure, timedOut };
}

async function reportFlaky(
  { store, run, task }: CheckContext,
  failure: FailedCheck,
): Promise<void> {
  const { command, summary, output } = failure;
  if (!run.flaky.some((it) => it.command === command)) run.flaky.push({ command, summary });
  await store.saveRun();
  const text = `${checkLine(failure)}, and then passed on the same commit, so it is flaky.`;
  await store.tell(task, 'check_flaky', text, { command, output });
}

/** Returns the first failure. One that a second try on the same commit does not repeat is flaky. */
export async function checkCommit(
  context: CheckContext,
  given: CommitCheck,
): Promise<FailedCheck | undefined> {
  const { kit, run, task, attempt } = context;
  const request = { ...given, commands: notYetPassed(context, given) };
  const { commit, tree, commands, stage = 'work', mayFail, signal } = request;
  if (commands.length === 0) return undefined;
  const [at, started] = [kit.now().toISOString(), performance.now()];
  const log: string[] = [];
  const first = await checkOnce(context, request, log, !mayFail);
  // A second try after a timeout would keep the worker waiting for as long again.
  const isRetried = first.failure && !first.timedOut && !mayFail && !signal?.aborted;
  const { failure } = isRetried ? await checkOnce(context, request, log, false) : first;
  if (signal?.aborted) return failure;
  if (first.failure && !failure) await reportFlaky(context, first.failure);
  if (tree && !failure) for (const command of commands) context.passed.add(`${tree} ${command}`);
  if (!task || !attempt) return failure;

  const name = `${task.id}-${attempt.number}-${attempt.checks.length + 1}.log`;
  if (log.length > 0) await writePrivateFile(join(logFolder(kit, run.id), name), log.join('\n\n'));
  const passed = first.failure ? 'flaky' : 'passed';
  attempt.checks.push({
    at,
    stage,
    commit,
    result: failure ? 'failed' : passed,
    durationMs: Math.round(performance.now() - started),
    failed: first.failure && {
      command: oneLine(first.failure.command, 200),
      summary: first.failure.summary,
    },
    log: log.length > 0 ? name : undefined,
  });
  return failure;
}

/** The user's checks on a commit of the branch. They do not run again on one that the run landed. */
export async function checkBranchCommit(context: RunContext, commit: string, slot = 1) {
  const { run, repo } = context;
  const tree = await repo.git.line(['rev-parse', `${commit}^{tree}`]);
  return checkCommit(context, { commit, tree, commands: run.checks, slot });
}
