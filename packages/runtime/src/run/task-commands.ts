// The commands that act on one task of a run, whether that still runs or has ended.
import { AdvisorError, isAdvisorError } from '@advisor-kit/core';
import * as z from 'zod';
import { text } from '../lead/flags.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { describeRewrite, dropCommit, whichRun } from './branch-commands.js';
import type { Request } from './controls.js';
import { exitCodeOf, outcomeOf, type RunOutcome, renderOutcome } from './summary.js';
import { isAlive, untilEnded } from './view.js';

const task = z.int().positive().describe("the task's number");
const words = text(8000);

async function send(kit: Kit, name: string | undefined, request: Request) {
  const { controlRun, findRun, viewOfId } = await import('./controls.js');
  const { id } = await findRun(kit, name, { latest: true });
  await controlRun(kit, id, request);
  return { view: await viewOfId(kit, id), isRunning: await isAlive(kit, id) };
}

/** Where the run has ended, `restart` has the request's work done. */
export async function sendWork<T>(
  kit: Kit,
  name: string | undefined,
  request: Request,
  restart: (id: string) => Promise<T>,
) {
  const { view, isRunning } = await send(kit, name, request);
  if (isRunning && (view.state === 'leading' || view.state === 'paused' || view.hold?.until))
    return { ...outcomeOf(view), running: true as const };
  // A run that has just found nothing to do is on its way out, and will not see the request's work.
  await untilEnded(kit, view.id);
  return restart(view.id).catch((error: unknown) => {
    if (!isAdvisorError(error) || kit.signal.aborted) throw error;
    // To send it again would have the work done twice.
    const remedy = `${error.remedy} The run has your request, so go on with: advisor run --resume ${view.id}`;
    const { code, message, exitCode } = error;
    throw new AdvisorError({ code, message, remedy }, exitCode);
  });
}

const sendAndWork = (kit: Kit, name: string | undefined, request: Request) =>
  sendWork(kit, name, request, async (id) =>
    (await import('./terminal.js')).runInTerminal(kit, { resume: true, id }),
  );

export const describeNoted = (task?: number) =>
  `${task ? `Task ${task}'s worker` : 'Every worker'} gets your note at its next turn.`;

const asRun = {
  render: (outcome: RunOutcome) =>
    outcome.running ? `${outcome.id} has it. ${outcome.reason}` : renderOutcome(outcome),
  exitCode: exitCodeOf,
};

export const taskOperations = [
  defineOperation({
    command: 'run answer',
    summary: "Answer a parked task's question, and go on with it",
    input: z.object({ task, text: words.describe('your answer'), ...whichRun }),
    positionals: ['task', 'text'],
    run: ({ run, ...rest }, kit) => sendAndWork(kit, run, { kind: 'answer', ...rest }),
    ...asRun,
  }),
  defineOperation({
    command: 'run retry',
    summary: 'Give a parked or dropped task a fresh try',
    input: z.object({ task, ...whichRun }),
    positionals: ['task'],
    run: ({ run, task }, kit) => sendAndWork(kit, run, { kind: 'retry', task }),
    ...asRun,
  }),
  defineOperation({
    command: 'run redo',
    summary: "Ask for a change to a task's work; a finished task gets one more commit",
    input: z.object({ task, text: words.describe('what should be different'), ...whichRun }),
    positionals: ['task', 'text'],
    run: ({ run, ...rest }, kit) => sendAndWork(kit, run, { kind: 'redo', ...rest }),
    ...asRun,
  }),
  defineOperation({
    command: 'run note',
    summary: "Tell one task's worker something, or every worker",
    input: z.object({
      // Only an argument's place names it, so the one that may be left out is read here.
      words: z
        .array(words)
        .refine(
          (it) => it.length === 1 || (it.length === 2 && /^[1-9]\d{0,8}$/.test(it[0] ?? '')),
          'write [N] "TEXT", with the text in quotes',
        )
        .refine((it) => !/^\d+$/.test(it.join(' ')), 'the text is missing after the number')
        .describe("the task's number, if it is for one task, and then your note"),
      ...whichRun,
    }),
    positionals: ['words'],
    async run({ run, words }, kit) {
      const task = words.length === 2 ? Number(words[0]) : undefined;
      const text = words.at(-1) ?? '';
      const { view, isRunning } = await send(kit, run, { kind: 'note', task, text });
      return { id: view.id, task, running: isRunning };
    },
    render: ({ id, task, running }) =>
      `${describeNoted(task)}${running ? '' : ` The run has ended. To go on: advisor run --resume ${id}`}`,
  }),
  defineOperation({
    command: 'run drop',
    summary: 'Give up a task, or take its commit off the branch. A ref keeps its work',
    input: z.object({ task, ...whichRun }),
    positionals: ['task'],
    async run({ run, task }, kit) {
      const { controlRun, findRun, viewOfId } = await import('./controls.js');
      const { id } = await findRun(kit, run, { latest: true });
      const { tasks, checks } = await viewOfId(kit, id);
      const hasLanded = tasks.some((it) => it.id === task && it.commit && !it.earlier);
      const rewritten = hasLanded ? await dropCommit(kit, id, task) : undefined;
      if (!rewritten) await controlRun(kit, id, { kind: 'drop', task });
      return { ...outcomeOf(await viewOfId(kit, id)), task, rewritten, checked: checks.length > 0 };
    },
    render({ task, tasks, rewritten, checked }) {
      if (rewritten) {
        const others = rewritten.dropped.filter((id) => id !== task).join(', ');
        const shared = others && `, and so is all else in its commit: task ${others}`;
        return `Task ${task} is off the branch${shared}. ${describeRewrite(rewritten, checked)}`;
      }
      const ref = tasks.find(({ id }) => id === task)?.ref;
      return `Task ${task} is dropped.${ref ? ` Its work: git show ${ref}` : ''}`;
    },
  }),
];
