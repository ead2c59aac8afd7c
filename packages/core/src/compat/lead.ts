// In 0.1.0 a step named its stored conversation `desk`, and a hold's cause was any word.
import * as inner from '../lead/index.js';

/** @deprecated Read a lead with `findLead`. */
export type Desk = inner.StoredConversation;
/** @deprecated Read a lead with `findLead`. */
export const deskSchema = inner.conversationSchema;

/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export interface Step {
  desk: Desk;
  now: Date;
  events: inner.LeadEvent[];
}
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export type LeadStep = Step & { lead: inner.Lead };

/** Both steps share the conversation and the events, so the caller sees every change. */
const onStep =
  <Args extends unknown[], Result>(decide: (step: inner.Step, ...args: Args) => Result) =>
  (step: Step, ...args: Args): Result =>
    decide({ ...step, stored: step.desk }, ...args);

const onLeadStep =
  <Args extends unknown[], Result>(decide: (step: inner.LeadStep, ...args: Args) => Result) =>
  (step: LeadStep, ...args: Args): Result =>
    decide({ ...step, stored: step.desk }, ...args);

/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export function withLead(step: Step): LeadStep | undefined {
  const { lead } = step.desk;
  return lead && inner.isActive(lead) ? { ...step, lead } : undefined;
}

/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const answer = onLeadStep(inner.answer);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const applyVerdict = onLeadStep(inner.applyVerdict);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const claim = onStep(inner.claim);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const driverHold = onLeadStep((step, why: Pick<inner.Hold, 'cause' | 'reason'>) =>
  inner.driverHold(step, why as inner.NewHold),
);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const driverRelease = onLeadStep((step, cause: string | undefined) =>
  inner.driverRelease(step, cause as inner.HoldCause),
);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const dropPending = onStep(inner.dropPending);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const end = onLeadStep(inner.end);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const enqueue = onStep(inner.enqueue);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const goOn = onLeadStep(inner.goOn);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const hasOutstanding = onLeadStep(inner.hasOutstanding);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const hold = onLeadStep((step, why: inner.Hold) => inner.hold(step, why as inner.NewHold));
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const holdAndRetry = onLeadStep((step, cause: string, what: string) =>
  inner.holdAndRetry(step, cause as inner.HoldCause, what),
);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const holdForQuota = onLeadStep(inner.holdForQuota);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const holdIfStalled = onLeadStep(inner.holdIfStalled);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const keepVerdict = onLeadStep(inner.keepVerdict);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const note = onStep(inner.note);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const onTurnEnd = onStep(inner.onTurnEnd);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const onTurnStart = onStep(inner.onTurnStart);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const pause = onLeadStep(inner.pause);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const promptWorker = onLeadStep(inner.promptWorker);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const remember = onLeadStep(inner.remember);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const resume = onLeadStep(inner.resume);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const settle = onStep(inner.settle);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const syncTasks = onLeadStep(inner.syncTasks);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const tell = onStep(inner.tell);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const wake = onLeadStep(inner.wake);
/** @deprecated Drive a lead through `@advisor-kit/runtime/lead`. */
export const weighProgress = onLeadStep(inner.weighProgress);
