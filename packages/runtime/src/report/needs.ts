import { formatLocalTime, oneLine } from '@advisor-kit/core';
import { shellWord } from '@advisor-kit/core/launch';
import { reportRules } from '@advisor-kit/core/report';
import type { PlanView } from '../hierarchy/view.js';
import type { LeadView } from '../lead/index.js';
import type { Need, Report } from './report.js';

function parkedTasks({ id: lead, tasks, endedAt }: LeadView): Need[] {
  return tasks
    .filter(({ state }) => state === 'parked')
    .map(({ id, title, question, blocks = [] }) => {
      const behind = tasks.filter((it) => it.blocked && blocks.includes(it.id)).map((it) => it.id);
      return {
        about: `task ${id}`,
        text: question ?? 'It was parked without a question.',
        details: [title, ...(behind.length > 0 ? [`Waiting behind it: ${behind.join(', ')}`] : [])],
        command: endedAt
          ? undefined
          : `advisor lead answer 'YOUR ANSWER' --task ${id} --lead ${lead}`,
      };
    });
}

function waitForUser({ id, state, hold, reason }: LeadView): Need {
  const isQuestion = state === 'held' && hold?.cause === 'advisor';
  const command = `advisor lead ${isQuestion ? "answer 'YOUR ANSWER' --lead" : 'resume'} ${id}`;
  const needsFlags = /advisor lead resume --/.test(reason);
  return { about: state, text: reason, command: needsFlags && !isQuestion ? undefined : command };
}

function standstill(lead: LeadView, lastSign: string, now: Date): Need[] {
  const { state, hold } = lead;
  // Parked tasks speak for themselves, and a timed hold lifts by itself while its driver lives.
  if (lead.endedAt || (state === 'held' && hold?.cause === 'parked')) return [];
  if (state === 'paused' || (state === 'held' && !hold?.until)) return [waitForUser(lead)];
  const due = hold?.until ?? lastSign;
  if (now.getTime() - Date.parse(due) < reportRules.quietMinutes * 60_000) return [];
  const text = `The lead has recorded nothing since ${formatLocalTime(lastSign)}. Either the worker is in a long turn, or it or the lead's driver has died.`;
  return [{ about: 'silent', text, command: 'advisor status' }];
}

/** `lastSign` is when the lead last wrote to the journal. */
export const needsOfLead = (lead: LeadView, lastSign: string, now: Date): Need[] => [
  ...parkedTasks(lead),
  ...standstill(lead, lastSign, now),
  ...lead.testFlags.map((text) => ({ about: 'tests', text })),
];

export const needsOfOtherLead = ({ id, state, goal, tasks }: LeadView): Need[] =>
  state === 'held' ||
  state === 'paused' ||
  (state === 'leading' && tasks.some((it) => it.state === 'parked'))
    ? [
        {
          about: id,
          text: `This lead waits for you too: ${oneLine(goal, 120)}`,
          command: `advisor report --run ${id}`,
        },
      ]
    : [];

export const needsOfPlan = ({ plan, tasks }: PlanView): Need[] =>
  tasks
    .filter(({ state }) => state === 'escalated')
    .map(({ id, title, note }) => ({
      about: 'plan task',
      text: note,
      details: [`${id}: ${title}`],
      command: `advisor plan answer ${shellWord(id)} 'YOUR ANSWER' --plan ${shellWord(plan)}`,
    }));

export const needsOfNotes = (notes: Report['notes']): Need[] =>
  notes
    .filter(({ severity }) => severity === 'blocker')
    .map(({ id, text, file }) => ({
      about: 'blocker',
      text,
      details: [[`Review note ${id}`, file].filter(Boolean).join(' · ')],
    }));
