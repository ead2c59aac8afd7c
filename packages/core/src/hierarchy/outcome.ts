import { badInput, stoppedByRule } from '../errors.js';
import { plural } from '../text.js';
import type { StatusReport } from './read-status.js';
import { hierarchyRules } from './rules.js';
import type { Round } from './schema.js';
import type { Task } from './task.js';

export const noRounds: Task['rounds'] = { blocked: 0, context: 0, fix: 0 };

export interface Outcome extends StatusReport {
  /** The master's judgment that a concern affects correctness. */
  fix?: boolean;
}

const escalations: Record<Round, string> = {
  blocked: 'Blocked again',
  context: 'Still lacks context',
  fix: 'A concern outlasted its fix-ups',
};

function anotherRound(task: Task, round: Round, detail: string): Task {
  const { limit, tier = task.tier, instruction } = hierarchyRules.rounds[round];
  if (task.rounds[round] >= limit) {
    return { ...task, state: 'escalated', note: `${escalations[round]}: ${detail}` };
  }
  const rounds = { ...task.rounds, [round]: task.rounds[round] + 1 };
  const briefing = [...task.briefing, `${instruction}: ${detail}`];
  return { ...task, state: 'waiting', tier, rounds, briefing };
}

/** What a running task becomes when its executor reports. */
export function afterOutcome(task: Task, { status, detail, summary, fix }: Outcome): Task {
  const reason = detail || summary || 'no reason was given';
  if (status === 'BLOCKED') return anotherRound(task, 'blocked', reason);
  if (status === 'NEEDS_CONTEXT') return anotherRound(task, 'context', reason);
  if (fix) return anotherRound(task, 'fix', reason);
  if (status === 'DONE') return { ...task, state: 'done', note: detail || summary };
  return { ...task, state: 'done', note: summary, concerns: [...task.concerns, reason] };
}

export interface Answer {
  text: string;
  /** The user settled the task some other way, so it needs no executor. */
  done?: boolean;
  byAgent: boolean;
}

/** What an escalated task becomes once the user has spoken. */
export function afterAnswer(task: Task, { text, done, byAgent }: Answer): Task {
  if (task.state !== 'escalated') {
    throw badInput(
      'not_escalated',
      `Task "${task.id}" is ${task.state}, so it waits for no answer.`,
      'See `advisor plan status`.',
    );
  }
  if (done) return { ...task, state: 'done', note: `Closed on the user's word: ${text}` };
  if (byAgent && task.answers >= hierarchyRules.answers) {
    throw stoppedByRule(
      'answer_limit',
      `Task "${task.id}" has already had ${plural(task.answers, 'answer')} through an agent.`,
      'Ask the user to run `advisor plan answer` in their own terminal.',
    );
  }
  const answers = task.answers + Number(byAgent);
  const briefing = [...task.briefing, task.note, `The user says: ${text}`];
  return { ...task, state: 'waiting', rounds: noRounds, answers, briefing, note: '' };
}
