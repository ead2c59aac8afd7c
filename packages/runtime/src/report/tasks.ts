// How each task went. Its state comes from the stored record, and the journal adds how it came about.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plural } from '@advisor-kit/core';
import type { LeadView } from '../lead/view.js';
import { type Attempt, logFolder } from '../run/state.js';
import type { RunTaskView, RunView } from '../run/view.js';
import { unlessMissing } from '../system/files.js';
import type { JournalEntry } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { errorPart } from '../workspace/failure-text.js';
import { detailOf, type TaskDetail } from './details.js';
import { select, spansOf, taskChanges } from './history.js';

type AnyTask = LeadView['tasks'][number] | RunTaskView;

export interface ReportTask {
  id: string;
  title: string;
  /** `checked` is the only state that says that the kit's own checks passed. */
  state: ReturnType<typeof stateOf> | 'unchanged' | 'earlier';
  remarks: string[];
  /** When a worker had it. */
  spans: { from: string; to: string; slot?: number; phases?: Attempt['phases'] }[];
  /** In a run, the tasks that it waits for. */
  needs?: string[];
  /** Only in a run. */
  work?: Awaited<ReturnType<typeof workOn>>;
  /** Only where the request asks for it. */
  detail?: TaskDetail;
}

const errorLines = 30;

function stateOf({ state, checked, blocked }: AnyTask, hasEnded: boolean) {
  if (state === 'active' && hasEnded) return 'unfinished';
  if (state === 'finished') return checked ? 'checked' : 'unchecked';
  return blocked ? 'blocked' : state;
}

const remarksOn = ({ question, answer, blocked }: AnyTask) =>
  [
    answer &&
      (question ? `You were asked: ${question} You answered: ${answer}` : `You said: ${answer}`),
    blocked && 'Waits for a parked task.',
  ].filter((remark) => typeof remark === 'string');

function entriesByTask(entries: JournalEntry[]) {
  const byTask = new Map<JournalEntry['task'], JournalEntry[]>();
  let active: JournalEntry['task'];
  for (const entry of entries) {
    if (entry.event === 'task_active') active = entry.task;
    // In 0.2.0, which had one task in hand, the guard and the watch named none.
    const task = entry.task ?? (entry.mode === 'lead' ? undefined : active);
    const own = byTask.get(task) ?? [];
    own.push(entry);
    byTask.set(task, own);
  }
  return ({ id }: AnyTask) => byTask.get(id) ?? [];
}

const spansIn = (entries: JournalEntry[], end: string) =>
  spansOf(select(entries, 'lead', ...taskChanges, 'task_removed'), ['task_active'], end).map(
    ({ from, to }) => ({ from, to }),
  );

export function tasksOfLead(lead: LeadView, entries: JournalEntry[], end: string): ReportTask[] {
  const entriesOf = entriesByTask(entries);
  return lead.tasks.map((task) => {
    const failures = select(entriesOf(task), 'lead', 'check_failed').length;
    const times = failures === 1 ? 'once' : plural(failures, 'time');
    const early = failures > 0 ? [`Called finished too early: the checks failed ${times}.`] : [];
    return {
      id: String(task.id),
      title: task.title,
      state: stateOf(task, lead.endedAt !== undefined),
      remarks: [...early, ...remarksOn(task)],
      spans: spansIn(entriesOf(task), end),
    };
  });
}

/** From the whole output of its last check, as the journal keeps only the two ends of a long one. */
async function errorOf(logs: string, { state, attempts }: RunTaskView) {
  const check = attempts.at(-1)?.checks.at(-1);
  if (state !== 'parked' || check?.result !== 'failed' || !check.log) return undefined;
  const output = await unlessMissing(readFile(join(logs, check.log), 'utf8'));
  return output && errorPart(output, errorLines);
}

/** What a run did for one task, over all its attempts. */
async function workOn(
  task: RunTaskView,
  entries: JournalEntry[],
  { logs, refs }: { logs: string; refs?: Map<string, string> },
) {
  const { commit, files = [], fileCount = 0, accepted = [], gaps = [], ignored = [] } = task;
  const { summary, reply, requirements = [], notes, spend } = task;
  const sentBack = select(entries, 'lead', 'task_returned')
    .flatMap(({ data }) => data.flags ?? [])
    .filter((flag) => !accepted.some((it) => it.flag === flag));
  const blocked = new Map(select(entries, 'guard', 'hold').map(({ data }) => [data.id, data]));
  const replies = select(entries, 'lead', 'turn').flatMap(({ data }) =>
    data.ending === 'finished' && data.reply ? data.reply : [],
  );
  const failed = select(entries, 'lead', 'check_failed').length;
  return {
    commit,
    subject: commit && select(entries, 'lead', 'task_committed').at(-1)?.data.subject,
    /** Where the last attempt that did not land is still kept. */
    ref: task.refs.findLast((ref) => refs?.has(ref)),
    /** Holds the files of its work that no commit can. */
    keptIn: task.keptIn,
    files: { items: files, total: fileCount },
    checks: { passed: task.checked === true, failed },
    /** How the task's own check ended before any work, if it has one. */
    checkBefore: task.attempts
      .flatMap(({ checks }) => checks)
      .findLast((it) => it.stage === 'before')?.result,
    /** Of a task that is parked for a check: the lines that say what failed. */
    error: await errorOf(logs, task),
    /** The advisor's reason for calling it finished. */
    summary,
    /** The worker's closing words. */
    reply,
    /** Those of its turns before that, which may hold a warning that it did not repeat. */
    earlierReplies: [...new Set(replies.slice(0, -1))].filter((it) => it !== reply).slice(0, 3),
    /** Why it is parked. */
    reason: task.state === 'parked' ? task.question : undefined,
    cause: task.cause,
    unmet: requirements.filter(({ met }) => !met),
    notes,
    /** `accepted` is the advisor's reason for letting a weakened test stand. */
    weakened: [
      ...[...new Set(sentBack)].map((flag) => ({ flag, accepted: undefined })),
      ...accepted.map(({ flag, reason }) => ({ flag, accepted: reason })),
    ],
    /** The commands that the guard blocked. */
    holds: [...blocked.values()].map(({ id, command, reason }) => ({ id, command, reason })),
    watch: [...new Set(select(entries, 'watch', 'note').map(({ text }) => text))],
    /** What changed and the advisor was not shown. */
    gaps,
    /** What the worker wrote and git ignores, so that no commit holds it. */
    ignored,
    spend,
  };
}

/** `refs` are those that git still has of the run. A task that `isOpen` gets its detail. */
export async function tasksOfRun(
  kit: Kit,
  run: RunView,
  entries: JournalEntry[],
  { to, refs, isOpen }: { to: string; refs?: Map<string, string>; isOpen(id: string): boolean },
): Promise<ReportTask[]> {
  const entriesOf = entriesByTask(entries);
  const logs = logFolder(kit, run.id);
  const blockers = run.tasks.filter(({ blocks }) => blocks?.length);
  const tasks: ReportTask[] = [];
  for (const task of run.tasks) {
    const { id, title, earlier, unchanged, attempts } = task;
    const state = stateOf(task, run.workers.length === 0);
    // 0.2.0 stored no times with a task.
    const spans = attempts.some(({ phases }) => phases.length > 0)
      ? attempts.map(({ startedAt, endedAt, slot, phases }) => ({
          from: startedAt,
          to: endedAt ?? to,
          slot,
          phases,
        }))
      : spansIn(entriesOf(task), to);
    tasks.push({
      id: String(id),
      title,
      state: earlier ? 'earlier' : unchanged ? 'unchanged' : state,
      remarks: [
        ...(task.formerChecks ? ["It landed before the run's checks were changed."] : []),
        ...remarksOn(task),
      ],
      spans,
      needs: [
        ...new Set([
          ...task.needs,
          ...blockers.filter((it) => it.blocks?.includes(id)).map((it) => it.id),
        ]),
      ].map(String),
      work: await workOn(task, entriesOf(task), { logs, refs }),
      detail: isOpen(String(id)) ? detailOf(task) : undefined,
    });
  }
  return tasks;
}
