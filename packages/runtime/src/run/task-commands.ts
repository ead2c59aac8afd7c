// The commands that act on one task of a run, whether that still runs or has ended.
import { exitCodes } from '@advisor-kit/core';
import * as z from 'zod';
import { text } from '../lead/flags.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { describeRewrite, dropCommit, whichRun } from './branch-commands.js';
import type { Request } from './controls.js';
import { exitCodeOf, outcomeOf, type RunOutcome, renderOutcome } from './summary.js';

const task = z.int().positive().describe("the task's number");
const words = text(8000);

async function send(kit: Kit, name: string | undefined, request: Request) {
  const { controlRun, findRun } = await import('./controls.js');
  const { isAlive, viewOfRun } = await import('./view.js');
  const { id } = await findRun(kit, name, { latest: true });
  await controlRun(kit, id, request);
  const view = await viewOfRun(kit, await findRun(kit, id));
  return { view, isRunning: await isAlive(kit, id) };
}

/** `isTaken` is false when the run has ended, and must be started again for the request's work. */
export async function sendWork(kit: Kit, name: string | undefined, request: Request) {
  const { view, isRunning } = await send(kit, name, request);
  if (isRunning && (view.state === 'leading' || view.state === 'paused' || view.hold?.until))
    return { view, isTaken: true };
  const { untilEnded } = await import('./view.js');
  // A run that has just found nothing to do is on its way out, and will not see the request's work.
  await untilEnded(kit, view.id);
  return { view, isTaken: false };
}

/** A run that has ended is started again, and followed to its end. */
async function sendAndWork(kit: Kit, name: string | undefined, request: Request) {
  const { view, isTaken } = await sendWork(kit, name, request);
  if (isTaken) return { ...outcomeOf(view), running: true as const };
  const { runInTerminal } = await import('./terminal.js');
  return runInTerminal(kit, { resume: true, id: view.id });
}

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
    summary: 'Give a parked task a fresh try',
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
      `${task ? `Task ${task}'s worker` : 'Every worker'} gets your note at its next turn.${running ? '' : ` The run has ended. To go on: advisor run --resume ${id}`}`,
  }),
  defineOperation({
    command: 'run drop',
    summary: 'Give up a task, or take its commit off the branch. A ref keeps its work',
    input: z.object({ task, ...whichRun }),
    positionals: ['task'],
    async run({ run, task }, kit) {
      const { findRun } = await import('./controls.js');
      const { viewOfRun } = await import('./view.js');
      const { id } = await findRun(kit, run, { latest: true });
      const look = async () => viewOfRun(kit, await findRun(kit, id));
      const { tasks, checks } = await look();
      const hasLanded = tasks.some((it) => it.id === task && it.commit && !it.earlier);
      const rewritten = hasLanded ? await dropCommit(kit, id, task) : undefined;
      if (!rewritten) await send(kit, id, { kind: 'drop', task });
      return { ...outcomeOf(await look()), task, rewritten, checked: checks.length > 0 };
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
    exitCode: () => exitCodes.done,
  }),
];
