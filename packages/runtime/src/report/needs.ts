import { formatLocalTime, oneLine, plural, shellWord } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/rules/report';
import type { BlockedCommand } from '../guard/state.js';
import type { Plan } from '../hierarchy/ledger.js';
import { viewOf } from '../hierarchy/view.js';
import { noteLine } from '../lead/finishing.js';
import type { LeadView } from '../lead/view.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import type { Need, Report } from './report.js';
import { enterProject } from './run.js';
import type { Scope } from './scope.js';

/** What the lead last wrote to the journal. */
type LastEntry = { at: string; event: string; text: string } | undefined;

type Parked = LeadView['tasks'][number];

const resumeCommand = ({ id, run }: LeadView) =>
  `advisor ${run ? 'run --resume' : 'lead resume'} ${id}`;

function commandFor(lead: LeadView, { id, cause, risks }: Parked, isAlone: boolean) {
  if (lead.run && risks) return [resumeCommand(lead), ...risks.map(shellWord)].join(' --allow ');
  if (lead.endedAt) return undefined;
  if (!isAlone || (lead.run && cause !== 'question')) return `${resumeCommand(lead)} --retry`;
  return `advisor lead answer 'YOUR ANSWER' --task ${id} --lead ${lead.id}`;
}

/** Tasks that failed in the same way are one entry. */
function parkedTasks(lead: LeadView): Need[] {
  const groups = new Map<string | number, [Parked, ...Parked[]]>();
  for (const task of lead.tasks.filter(({ state }) => state === 'parked')) {
    const group = groups.get(task.failure ?? task.id);
    if (group) group.push(task);
    else groups.set(task.failure ?? task.id, [task]);
  }
  return [...groups.values()].map((group) => {
    const [first] = group;
    const isAlone = group.length === 1;
    const blocks = group.flatMap((it) => it.blocks ?? []);
    const behind = lead.tasks
      .filter((it) => it.blocked && blocks.includes(it.id))
      .map((it) => it.id);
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
      command: commandFor(lead, first, isAlone),
    };
  });
}

/** What a run committed and the user should still look at. */
function doubtsOf({ tasks }: LeadView): Need[] {
  const done = tasks.filter(({ commit }) => commit);
  const unchecked = done.filter(({ checked }) => !checked).length;
  const text = `No check was run on ${plural(unchecked, 'commit')}. The run had no --check.`;
  return [
    ...done.flatMap(({ id, title, notes = [] }) =>
      notes
        .filter(({ fate, severity }) => fate === 'open' && severity !== 'nit')
        .map((note) => ({
          about: `task ${id}`,
          text: `It was committed with an open ${noteLine(note)}`,
          details: [`Task: ${title}`],
        })),
    ),
    ...(unchecked > 0 ? [{ about: 'unchecked', text }] : []),
  ];
}

function waitForUser(lead: LeadView): Need {
  const { id, state, hold, reason } = lead;
  // No command can answer a dialog.
  if (state === 'held' && hold?.cause === 'dialog') return { about: state, text: reason };
  const isQuestion = state === 'held' && hold?.cause === 'advisor';
  const command = isQuestion
    ? `advisor lead answer 'YOUR ANSWER' --lead ${id}`
    : resumeCommand(lead);
  const needsFlags = /advisor (lead |run --)resume --/.test(reason);
  return { about: state, text: reason, command: needsFlags && !isQuestion ? undefined : command };
}

const isLongAgo = (at: string, now: Date) =>
  now.getTime() - Date.parse(at) >= reportRules.quietMinutes * 60_000;

function leftUndone({ state, tasks }: LeadView): Need[] {
  const undone = tasks.filter((it) => it.state === 'active' || it.state === 'open');
  if (undone.length === 0) return [];
  const ids = oneLine(undone.map(({ id }) => id).join(', '), 200);
  return [{ about: state, text: `It ended with ${plural(undone.length, 'task')} to do: ${ids}` }];
}

function standstill(lead: LeadView, last: LastEntry, now: Date): Need[] {
  const lastSign = last?.at ?? lead.startedAt;
  const { state, hold } = lead;
  const command = resumeCommand(lead);
  if (lead.endedAt) return leftUndone(lead);
  // Parked tasks speak for themselves, and a timed hold lifts by itself while its driver lives.
  if (state === 'held' && hold?.cause === 'parked') return [];
  const isTold = ({ state: its, failure, question }: Parked) =>
    its === 'parked' && failure && question && lead.reason.includes(question);
  if (lead.run && hold?.cause === 'same_failure' && lead.tasks.some(isTold)) return [];
  if (state === 'paused' || (state === 'held' && !hold?.until)) return [waitForUser(lead)];
  const since = formatLocalTime(lastSign);
  if (lead.unattended) {
    const text = `The ${lead.run ? "run's process" : "lead's supervisor"} is not running, so nothing moves. Its last record is from ${since}.`;
    return [{ about: 'stalled', text, command }];
  }
  if (lead.withoutWaiter && hold?.until) {
    const text = `${lead.reason} Nothing is running that could wake its worker then.`;
    return [{ about: 'stalled', text, command }];
  }
  if (last?.event === 'stalled') {
    return [{ about: 'stalled', text: last.text, command }];
  }
  if (!isLongAgo(hold?.until ?? lastSign, now)) return [];
  const text = `The lead has recorded nothing since ${since}. The worker may be in a long turn, or its conversation may be closed.`;
  return [{ about: 'silent', text, command: 'advisor status' }];
}

export const needsOfLead = (lead: LeadView, last: LastEntry, now: Date): Need[] => [
  ...parkedTasks(lead),
  ...standstill(lead, last, now),
  ...doubtsOf(lead),
  ...lead.testFlags.map((text) => ({ about: 'tests', text })),
];

export const needsOfOtherLead = ({ id, state, goal, tasks, unattended }: LeadView): Need[] =>
  unattended ||
  state === 'held' ||
  state === 'paused' ||
  (state === 'leading' && tasks.some((it) => it.state === 'parked'))
    ? [
        {
          about: id,
          text: `This lead is waiting: ${oneLine(goal, 120)}`,
          command: `advisor report --run ${id}`,
        },
      ]
    : [];

export function needsOfPlan(kit: Kit, plan: Plan): Need[] {
  const { state, tasks, dispatch, checks } = viewOf(plan);
  // A plan's id means something only in its own project.
  const enter = enterProject(kit, plan.project);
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

export const needsOfNotes = (notes: Report['notes']): Need[] =>
  notes
    .filter(({ severity }) => severity === 'blocker')
    .map(({ id, text, file }) => ({
      about: 'blocker',
      text,
      details: [[`Review note ${id}`, file].filter(Boolean).join(' · ')],
    }));

export const needsOfHolds = (
  holds: readonly BlockedCommand[],
  { lead, project, from }: Scope,
): Need[] =>
  holds
    .filter((it) => it.state === 'held' && it.at >= from)
    .filter((it) => (lead ? it.lead === lead.id : !project || projectRoot(it.cwd) === project))
    .map(({ id, command, reason }) => ({
      about: 'guard',
      text: `A command was held: ${reason}`,
      details: [`Command: ${command}`],
      command: `advisor guard allow ${id}`,
    }));
