// What `advisor run` prints when it ends: the outcome as JSON, and as text.
import { exitCodes, formatCount, formatSpend, formatSpendCost, oneLine } from '@advisor-kit/core';
import { wrapAnsi } from 'fast-wrap-ansi';
import { countOutcomes, doubtsOf, outcomeOfTask, type RunView } from './view.js';

/** A longer list shows only the first few tasks that need the user, so that it fits a screen. */
export const listedTasks = { all: 25, needy: 4 };

/** In a terminal, what does not fit goes on under the text's own start. A pipe gets one line. */
export function hanging(
  indent: number,
  text: string,
  { isTTY, columns }: NodeJS.WriteStream = process.stdout,
): string {
  if (!isTTY || columns - indent < 30) return text;
  return wrapAnsi(text, columns - indent).replaceAll('\n', `\n${' '.repeat(indent)}`);
}

export const labelled = (rows: [string, (string | false | undefined)[]][], fit = hanging) =>
  rows.flatMap(([label, lines]) =>
    lines
      .flatMap((line) => line || [])
      .map((line, at) => `${(at === 0 ? label : '').padEnd(9)}${fit(9, line)}`),
  );

/** What `--json` prints. `cause` is that of a wait. */
export function outcomeOf(view: RunView) {
  const { id, state, reason, hold, run, startCommit, checks, spend, needsYou, next } = view;
  const { branch, worktree, sandbox, flaky, fromUncommitted } = run;
  const tasks = view.tasks.flatMap((task) => {
    const state = outcomeOfTask(task);
    if (!state) return [];
    const { id, title, commit, refs, files, checked, notes, accepted, gaps, spend, cause, keptIn } =
      task;
    const waits = task.blocked ? 'It waits for a parked task.' : undefined;
    const reason = state === 'parked' ? task.question : (task.summary ?? waits);
    const kept = { ref: refs.at(-1), keptIn, reason, cause };
    return { id, title, state, commit, ...kept, files, checked, notes, accepted, gaps, spend };
  });
  const facts = { id, state, reason, cause: hold?.cause, branch, worktree, startCommit, checks };
  const doubts = doubtsOf(view);
  return { ...facts, fromUncommitted, needsYou, sandbox, flaky, tasks, doubts, spend, next };
}

/** `running`: another process has the run, and goes on with it. */
export type RunOutcome = ReturnType<typeof outcomeOf> & { running?: true };

export const exitCodeOf = ({ needsYou, running }: RunOutcome) =>
  needsYou && !running ? exitCodes.stoppedByRule : exitCodes.done;

function taskLines(task: RunOutcome['tasks'][number], width: number): string[] {
  const { id, title, state, commit, ref, reason, spend } = task;
  const facts = [
    commit?.slice(0, 7),
    state === 'done' && !task.checked && 'unchecked',
    spend && spend.dollars > 0 && formatSpendCost(spend),
  ];
  const said = facts.filter(Boolean).join(', ');
  const isFinished = state === 'done' || state === 'unchanged';
  const details = [
    state !== 'done' && reason,
    !isFinished && ref && `Its work: git show ${ref}`,
    task.keptIn && `What no commit can hold is in ${task.keptIn}`,
    ...(task.accepted ?? []).map((it) => isFinished && `Accepted: ${it.flag}. ${it.reason}`),
    ...(task.gaps ?? []).map((gap) => isFinished && `Not shown to the advisor: ${gap}`),
  ];
  return [
    `${String(id).padStart(width)}  ${state.padEnd(9)}  ${oneLine(title, 70)}${said ? ` (${said})` : ''}`,
    ...details.flatMap((line) =>
      line ? `${' '.repeat(width + 13)}${hanging(width + 13, oneLine(line, 600))}` : [],
    ),
  ];
}

function nextLines({ id, next, fromUncommitted }: RunOutcome): string[] {
  const asPatch = 'You had uncommitted work, so this adds the fixes to your files as a patch.';
  const rows: Parameters<typeof labelled>[0] = [
    ['Read', [`advisor report ${id}`, 'advisor ui']],
    ['Merge', [next.merge, next.merge && fromUncommitted && asPatch]],
    ['Answer', [next.answer]],
    ['Go on', [next.resume]],
    ['Retry', [next.retry]],
  ];
  // Commands are copied, so they stay in one piece.
  return labelled(rows, (_, command) => command);
}

export function renderOutcome(outcome: RunOutcome): string {
  const { id, reason, cause, tasks, doubts, flaky, spend } = outcome;
  if (outcome.running) {
    const commands = labelled([
      ['See', ['advisor status']],
      ['Follow', [`advisor log --follow --run ${id}`]],
      ['Stop', [`advisor lead stop ${id}`]],
    ]);
    return [`${id} goes on in the background.`, ...commands].join('\n');
  }
  const isLong = tasks.length > listedTasks.all;
  const firstFew = <T>(all: T[]) => (isLong ? all.slice(0, listedTasks.needy) : all);
  const listed = firstFew(tasks.filter(({ state }) => !isLong || state === 'parked'));
  const width = Math.max(1, ...listed.map((it) => String(it.id).length));
  const unlisted = formatCount(tasks.length - listed.length);
  const shown = firstFew(doubts);
  const counts = countOutcomes(tasks.map(({ state }) => state));
  return [
    '',
    ...listed.flatMap((task) => taskLines(task, width)),
    ...(isLong ? [`${unlisted} tasks are not listed: advisor report ${id} --out night.md`] : []),
    '',
    hanging(0, `${id}: ${counts.join(', ')}. Spent ${formatSpend(spend)}.`),
    ...(cause === 'parked' ? [] : [hanging(0, reason)]),
    ...labelled([
      [
        'Look at',
        [
          ...shown.map(({ about, text }) => oneLine(`${about}: ${text}`, 600)),
          doubts.length > shown.length && `and ${doubts.length - shown.length} more`,
        ],
      ],
      ['Flaky', [...new Set(flaky.map(({ command }) => oneLine(command, 200)))]],
    ]),
    ...nextLines(outcome),
  ].join('\n');
}

/** What `run clean` removes. */
export interface Leftover {
  kind: 'branch' | 'ref' | 'folder';
  name: string;
  commit?: string;
  /** What would be lost with it. */
  holds?: string;
}

export const leftoverLine = ({ name, commit, holds }: Leftover): string =>
  `  ${name}${commit ? ` (${commit.slice(0, 7)})` : ''}${holds ? `: ${holds}` : ''}`;
