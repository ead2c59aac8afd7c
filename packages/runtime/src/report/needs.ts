import { formatLocalTime, oneLine, plural, shellWord } from '@advisor-kit/core';
import type { BlockedCommand } from '../guard/state.js';
import type { Plan } from '../hierarchy/ledger.js';
import { viewOf } from '../hierarchy/view.js';
import type { LeadView } from '../lead/view.js';
import { doubtsOf, type RunView } from '../run/view.js';
import type { JournalEntry } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { waitsForUser } from './run.js';

/** One entry of "Needs you". */
export interface Need {
  about: string;
  text: string;
  details?: string[];
  command?: string;
  /** The tasks that it is about. */
  tasks?: string[];
}

type Owner = LeadView | RunView;
type Parked = Owner['tasks'][number];

/** A lead or a plan that has recorded nothing for this long needs a look. */
const quietMinutes = 45;

/** Tasks that failed in the same way are one entry. */
function parkedTasks<Task extends Parked>(
  tasks: Task[],
  commandFor: (task: Task, isAlone: boolean) => string | undefined,
): Need[] {
  const groups = new Map<string | number, [Task, ...Task[]]>();
  for (const task of tasks.filter(({ state }) => state === 'parked')) {
    const group = groups.get(task.failure ?? task.id);
    if (group) group.push(task);
    else groups.set(task.failure ?? task.id, [task]);
  }
  return [...groups.values()].map((group) => {
    const [first] = group;
    const isAlone = group.length === 1;
    const blocks = group.flatMap((it) => it.blocks ?? []);
    const behind = tasks.filter((it) => it.blocked && blocks.includes(it.id)).map((it) => it.id);
    const text = first.question ?? 'It was parked without a question.';
    return {
      about: isAlone ? `task ${first.id}` : `${group.length} tasks`,
      text: isAlone ? text : `They failed in the same way, so the cause is likely one. ${text}`,
      details: [
        ...group.map(({ id, title }) => `Task${isAlone ? '' : ` ${id}`}: ${title}`),
        ...(behind.length > 0
          ? [`Waiting behind ${isAlone ? 'it' : 'them'}: ${behind.join(', ')}`]
          : []),
      ],
      command: commandFor(first, isAlone),
      tasks: group.map(({ id }) => String(id)),
    };
  });
}

/** The command that ends a wait for the user, where there is one to paste. */
function commandToContinue(lead: LeadView): string | undefined {
  const { cause, risks = [] } = (lead.state === 'held' && lead.hold) || {};
  // No command can answer a dialog, and only the user knows a new limit.
  if (cause === 'dialog' || cause === 'limit') return undefined;
  if (cause === 'advisor') return `advisor lead answer 'YOUR ANSWER' --lead ${lead.id}`;
  const resume = `advisor lead resume ${lead.id}`;
  return cause === 'same_failure'
    ? `${resume} --retry`
    : [resume, ...risks.map(shellWord)].join(' --allow ');
}

const isLongAgo = (at: string, now: Date) =>
  now.getTime() - Date.parse(at) >= quietMinutes * 60_000;

function leftUndone({ state, tasks }: { state: string; tasks: Parked[] }): Need[] {
  const undone = tasks.filter((it) => it.state === 'active' || it.state === 'open');
  if (undone.length === 0) return [];
  const ids = oneLine(undone.map(({ id }) => id).join(', '), 200);
  return [{ about: state, text: `It ended with ${plural(undone.length, 'task')} to do: ${ids}` }];
}

/** Why the lead does not move, if it does not. `last` is its newest entry in the journal. */
function standstill(lead: LeadView, last: JournalEntry | undefined, now: Date): Need[] {
  const { state, hold, reason } = lead;
  if (lead.endedAt) return leftUndone(lead);
  // Parked tasks have entries of their own.
  if (state === 'held' && hold?.cause === 'parked') return [];
  if (waitsForUser(lead)) return [{ about: state, text: reason, command: commandToContinue(lead) }];

  const stalled = (text: string) => [
    { about: 'stalled', text, command: `advisor lead resume ${lead.id}` },
  ];
  const lastSign = last?.at ?? lead.startedAt;
  const since = formatLocalTime(lastSign);
  if (lead.unattended) {
    return stalled(
      `The lead's supervisor is not running, so nothing moves. Its last record is from ${since}.`,
    );
  }
  if (lead.withoutWaiter && hold?.until)
    return stalled(`${reason} Nothing is running that could wake its worker then.`);
  if (last?.event === 'stalled') return stalled(last.text);
  if (!isLongAgo(hold?.until ?? lastSign, now)) return [];
  const text = `The lead has recorded nothing since ${since}. The worker may be in a long turn, or its conversation may be closed.`;
  return [{ about: 'silent', text, command: 'advisor status' }];
}

const needsOfTests = ({ testFlags }: Owner) => testFlags.map((text) => ({ about: 'tests', text }));

export function needsOfLead(lead: LeadView, last: JournalEntry | undefined, now: Date): Need[] {
  function commandFor({ id }: Parked, isAlone: boolean) {
    if (lead.endedAt) return undefined;
    if (!isAlone) return `advisor lead resume ${lead.id} --retry`;
    return `advisor lead answer 'YOUR ANSWER' --task ${id} --lead ${lead.id}`;
  }
  const skipped = lead.tasks.filter((task) => task.skipped);
  const text = `Someone ticked or deleted ${plural(skipped.length, 'task')} in the file, so nothing has checked that work.`;
  const details = skipped.slice(0, 5).map(({ id, title }) => `Task ${id}: ${oneLine(title, 120)}`);
  return [
    ...parkedTasks(lead.tasks, commandFor),
    ...(skipped.length > 0 ? [{ about: 'skipped', text, details }] : []),
    ...standstill(lead, last, now),
    ...needsOfTests(lead),
  ];
}

function standstillOfRun(run: RunView): Need[] {
  const { id, state, hold, reason } = run;
  const command = `advisor run --resume ${id}`;
  if (run.endedAt) return leftUndone(run);
  if (run.unattended)
    return [
      { about: 'stalled', text: "The run's process is not running, so nothing moves.", command },
    ];
  // Parked tasks have entries of their own, which also cover a failure that they share.
  const isTold =
    (hold?.cause === 'parked' || hold?.tasks) && run.tasks.some((it) => it.state === 'parked');
  if (!waitsForUser(run) || isTold) return [];
  // Only the user knows a new limit.
  return [{ about: state, text: reason, command: hold?.cause === 'limit' ? undefined : command }];
}

export function needsOfRun(run: RunView): Need[] {
  const unchecked = run.tasks.filter(
    ({ commit, earlier, checked }) => commit && !earlier && !checked,
  );
  const changed = unchecked.filter(({ formerChecks = run.checks }) => formerChecks.length > 0);
  const ids = oneLine(changed.map(({ id }) => id).join(', '), 200);
  const why = ids ? `Changed outside the run: ${ids}` : 'The run had no --check.';
  const text = `No check has passed on the commits of ${plural(unchecked.length, 'task')}. ${why}`;
  const command = run.checks.length > 0 ? `advisor run rebase --run ${run.id}` : undefined;
  return [
    // It comes first, as a long list is cut.
    ...standstillOfRun(run),
    ...parkedTasks(run.tasks, (it, isAlone) => (isAlone || it.risks ? it.command : run.next.retry)),
    ...doubtsOf(run),
    ...(unchecked.length > 0 ? [{ about: 'unchecked', text, command }] : []),
    ...needsOfTests(run),
  ];
}

export function needsOfOtherLead({ id, state, goal, tasks, unattended, endedAt }: Owner): Need[] {
  const isMoving = state === 'leading' && !unattended && !tasks.some((it) => it.state === 'parked');
  if (endedAt || isMoving) return [];
  const text = `It is waiting: ${oneLine(goal, 120)}`;
  return [{ about: id, text, command: `advisor report --run ${id}` }];
}

export function needsOfPlan(kit: Kit, plan: Plan): Need[] {
  const { state, tasks, dispatch, checks } = viewOf(plan);
  // A plan's id means something only in its own project.
  const enter = projectRoot(kit.cwd) === plan.project ? '' : `cd ${shellWord(plan.project)} && `;
  const commandOf = (words: string) => `${enter}advisor plan ${words} --plan ${shellWord(plan.id)}`;
  const escalations = tasks
    .filter((task) => task.state === 'escalated')
    .map(({ id, title, note }) => ({
      about: 'plan task',
      text: note,
      details: [`Task ${id}: ${title}`],
      command: commandOf(`answer ${shellWord(id)} 'YOUR ANSWER'`),
    }));
  if (state === 'needs_user' && escalations.length === 0) {
    const text = `Every task reported done, but ${checks?.failure ?? 'the checks did not end'}.`;
    return [{ about: 'plan checks', text, command: commandOf('status') }];
  }
  if (state !== 'running' || !isLongAgo(plan.updatedAt, kit.now())) return escalations;
  const out = oneLine(dispatch.map(({ task }) => task).join(', '), 200);
  const text = `No executor has reported since ${formatLocalTime(plan.updatedAt)}. Still out: ${out}`;
  return [...escalations, { about: 'silent plan', text, command: commandOf('status') }];
}

export const needOfBlocker = ({
  id,
  text,
  file,
}: {
  id: string;
  text: string;
  file?: string;
}): Need => ({
  about: 'blocker',
  text,
  details: [`Review note ${id}${file ? ` · ${file}` : ''}`],
});

export const needOfBlockedCommand = ({ id, command, reason }: BlockedCommand): Need => ({
  about: 'guard',
  text: `A command was blocked: ${reason}`,
  details: [`Command: ${command}`],
  command: `advisor guard allow ${id}`,
});
