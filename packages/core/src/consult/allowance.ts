import type { Problem } from '../errors.js';
import { plural } from '../text.js';
import { consultRules } from './rules.js';
import type { Moment } from './schema.js';

const { routine, extra } = consultRules.calls;

/** How many more calls a task may make: for any moment, and in all. */
export function callsLeft(used: readonly Moment[]): { routine: number; total: number } {
  const total = Math.max(0, routine + extra - used.length);
  const routineUsed = used.filter((moment) => moment !== 'recovery').length;
  return { routine: Math.min(total, Math.max(0, routine - routineUsed)), total };
}

/** Why the task may not consult at this moment, if it may not. */
export function refuseConsult(used: readonly Moment[], moment: Moment): Problem | undefined {
  const left = callsLeft(used);
  if (left.total === 0) {
    return {
      code: 'consult_limit',
      message: `This task has used all ${plural(routine + extra, 'consult')}.`,
      remedy: 'Go on without the advisor, and tell the user if that matters.',
    };
  }
  if (left.routine > 0 || moment === 'recovery') return undefined;
  return {
    code: 'consult_limit',
    message: `This task has used its ${plural(routine, 'routine consult')}.`,
    remedy:
      'Go on without the advisor. If errors repeat or new evidence contradicts the advice, ask with --moment recovery.',
  };
}

/** The moment of a consult that names none. */
export const defaultMoment = (used: readonly Moment[]): Moment =>
  used.length === 0 ? 'plan' : 'review';
