// What a run says before its first task and after its last.
import { formatSpend, formatSpendCost, oneLine, plural, type Spend } from '@advisor-kit/core';
import { formatCaps } from '@advisor-kit/core/budget';
import { shellWord } from '@advisor-kit/core/launch';
import { formatLimits, isUnfinished, type Lead, noteLine } from '@advisor-kit/core/lead';
import type { Pairing } from '@advisor-kit/core/models';
import type { RunLead, TaskOutcome } from '@advisor-kit/core/run';
import type { Terms } from '@advisor-kit/runtime/advisor';
import { suggestionsFor } from '@advisor-kit/runtime/headless';
import { wrapAnsi } from 'fast-wrap-ansi';

export interface Outcome extends Pick<Lead, 'id' | 'state' | 'reason' | 'checks' | 'startCommit'> {
  /** Of a hold. */
  cause?: string;
  branch: string;
  worktree: string;
  tasks: TaskOutcome[];
  spend: Spend;
}

/** In a terminal, what does not fit goes on under the text's own start. A pipe gets one line. */
export function hanging(
  indent: number,
  text: string,
  { isTTY, columns }: NodeJS.WriteStream = process.stdout,
): string {
  if (!isTTY || columns - indent < 30) return text;
  return wrapAnsi(text, columns - indent).replaceAll('\n', `\n${' '.repeat(indent)}`);
}

const labelled = (rows: [string, (string | false | undefined)[]][], fit = hanging) =>
  rows.flatMap(([label, lines]) =>
    lines
      .flatMap((line) => line || [])
      .map((line, at) => `${(at === 0 ? label : '').padEnd(9)}${fit(9, line)}`),
  );

function checkLines({ checks, cwd, run }: RunLead): string[] {
  if (checks.length > 0) {
    const red = run.redStart ? ['They fail now, so the first task must make them pass.'] : [];
    return [...checks.map((check) => oneLine(check, 200)), ...red];
  }
  const suggested = suggestionsFor(cwd)?.check ?? 'COMMAND';
  return [`None, so every task will be unchecked. To have them checked: --check "${suggested}"`];
}

export function renderStart(
  lead: RunLead,
  worker: { name: string; mayDo: string[]; payer?: string },
  advisor: Pairing & Terms,
  notices: string[],
): string {
  const { id, run, allow, tasks } = lead;
  const models = run.models.length > 0 ? ` on ${run.models.join(', then ')}` : '';
  const rows = labelled([
    ['Branch', [`${run.branch}, from ${run.head.slice(0, 7)}, in ${run.worktree}`]],
    [
      'Worker',
      [
        `${worker.name}${models}${worker.payer ? `, paid by ${worker.payer}` : ''}`,
        ...worker.mayDo,
        `The guard holds destructive commands${allow.length > 0 ? `, except: ${allow.join(', ')}` : ''}. Nothing is pushed.`,
      ],
    ],
    [
      'Advisor',
      [
        `${advisor.model} via ${advisor.via}, paid by ${advisor.payer}`,
        advisor.fallback && advisor.reason,
        ...advisor.capNotes,
      ],
    ],
    ['Checks', checkLines(lead)],
    [
      'Caps',
      [
        `${formatLimits(lead.caps)}, for worker and advisor together`,
        `For the advisor in a day, all modes: ${formatCaps(advisor.dayCaps)}`,
      ],
    ],
    ['Note', notices],
  ]);
  const what = lead.taskFile
    ? `${plural(tasks.filter(isUnfinished).length, 'task')} from ${lead.taskFile}`
    : oneLine(lead.goal, 200);
  return [`${id}: ${what}`, ...rows, ''].join('\n');
}

function taskLines(task: TaskOutcome, width: number): string[] {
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
    ...(task.notes ?? []).map(
      (it) =>
        isFinished && it.fate === 'open' && it.severity !== 'nit' && `Still open, ${noteLine(it)}`,
    ),
    ...(task.accepted ?? []).map((it) => `Accepted: ${it.flag}. ${it.reason}`),
    ...(task.gaps ?? []).map((gap) => isFinished && `Not shown to the advisor: ${gap}`),
  ];
  return [
    `${String(id).padStart(width)}  ${state.padEnd(9)}  ${oneLine(title, 70)}${said ? ` (${said})` : ''}`,
    ...details.flatMap((line) =>
      line ? `${' '.repeat(width + 13)}${hanging(width + 13, oneLine(line, 600))}` : [],
    ),
  ];
}

export function renderOutcome({ id, state, reason, cause, branch, tasks, spend }: Outcome): string {
  const having = (wanted: TaskOutcome['state']) => tasks.filter((it) => it.state === wanted);
  const counts = (['done', 'unchanged', 'parked', 'open'] as const)
    .filter((it) => it === 'done' || having(it).length > 0)
    .map((it) => `${having(it).length} ${it}`);
  const width = Math.max(1, ...tasks.map((it) => String(it.id).length));
  const parked = having('parked');
  const asking = parked.find((it) => it.cause === 'question');
  const hasFailures = parked.some((it) => it.cause !== 'question' && it.cause !== 'risk');
  // Commands are copied, so they stay in one piece.
  const next = labelled(
    [
      ['Read', [`advisor report ${id}`]],
      ['Merge', [having('done').length > 0 && `git merge ${shellWord(branch)}`]],
      ['Answer', [asking && `advisor lead answer "…" --lead ${id} --task ${asking.id}`]],
      [
        'Go on',
        [
          state !== 'done' &&
            (asking || !hasFailures || cause !== 'parked') &&
            `advisor run --resume ${id}`,
        ],
      ],
      ['Retry', [hasFailures && `advisor run --resume ${id} --retry`]],
    ],
    (_, command) => command,
  );
  return [
    '',
    ...tasks.flatMap((task) => taskLines(task, width)),
    '',
    `${id}: ${counts.join(', ')}. Spent ${formatSpend(spend)}.`,
    ...(cause === 'parked' ? [] : [hanging(0, reason)]),
    ...next,
  ].join('\n');
}
