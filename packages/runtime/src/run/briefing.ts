// What a worker is told at the start of its conversation. The advisor reads the same of the task.
import { oneLine } from '@advisor-kit/core';
import { runRules } from '@advisor-kit/core/rules/run';
import { taskBrief, taskName } from '../tasks/task.js';
import type { Job } from './context.js';
import type { Run, StoredRun, Task } from './state.js';
import { consultBrief } from './supervise.js';
import { describeSetback } from './wording.js';

const { say } = runRules;
const earlierTasksShown = 8;

export const bullets = (lines: readonly string[]): string =>
  lines.map((it) => `- ${it}`).join('\n');
export const section = (title: string, body: string | undefined): string[] =>
  body ? [`${title}\n${body}`] : [];

export const goalSections = ({ goal, constraints, notes }: Run): string[] => [
  `The user's goal:\n${goal}`,
  ...section("The user's constraints:", bullets(constraints)),
  ...section("The user's own notes for every task:", bullets(notes)),
];

export const isWholeGoal = ({ run }: StoredRun, task: Task): boolean =>
  run.sources.length === 0 && task.id === 1 && task.title === oneLine(run.goal, 200);

export function taskSections({ tasks, context }: StoredRun, task: Task): [string, ...string[]] {
  const listed = tasks.filter(({ removed }) => !removed);
  return [
    taskBrief({ tasks: listed, context }, task),
    ...task.answers.map(({ question, text }) =>
      question
        ? `This task waited for the user: ${question}\nThe user's own answer: ${text}`
        : `The user's own note on this task: ${text}`,
    ),
  ];
}

/** All that a new worker learns of the tasks before its own. */
function earlierSections({ tasks }: StoredRun, own: Task): string[] {
  const ended = tasks
    .flatMap((task) => {
      const attempt = task.attempts.at(-1);
      return task !== own && attempt?.endedAt ? { task, ...attempt, at: attempt.endedAt } : [];
    })
    .sort((a, b) => (a.at < b.at ? -1 : 1));
  const lines = ended.slice(-earlierTasksShown).flatMap(({ task, files }) => {
    const name = `${taskName(task)}, ${oneLine(task.title, 100)}:`;
    if (task.status.kind === 'parked') return `${name} not done, and none of its work is here.`;
    const isHere = task.status.kind === 'done' || task.status.kind === 'carried';
    return isHere ? `${name} done, in ${oneLine(files.join(', '), 160)}` : [];
  });
  const learned = [...new Set(ended.flatMap((it) => it.learned ?? []))];
  return [
    ...section('The latest tasks before yours:', bullets(lines)),
    ...section(
      'What earlier work has shown of this project:',
      bullets(learned.slice(-earlierTasksShown)),
    ),
  ];
}

export function briefing({ stored, run, task, attempt }: Job): string[] {
  const [brief, ...answers] = taskSections(stored, task);
  const last = task.attempts.at(-2);
  const checks = run.checks.map((check) => `\`${oneLine(check, 300)}\``).join(', ');
  const kept = attempt.commit
    ? say.kept
    : last?.commit && `${say.keptAt} \`git show ${last.commit}\``;
  return [
    ...goalSections(run),
    isWholeGoal(stored, task) ? say.goalIsTask : brief,
    ...answers,
    ...earlierSections(stored, task),
    last?.setback && `An earlier try at this task did not finish. ${describeSetback(last.setback)}`,
    kept,
    attempt.carries && say.carried,
    checks && `These must pass afterwards: ${checks}`,
    run.setup && `${say.setup} \`${oneLine(run.setup, 300)}\``,
    say.place,
    consultBrief,
    say.oneTask,
  ].flatMap((paragraph) => paragraph || []);
}
