import { explained, isAdvisorError } from '../errors.js';

/** What the lead's own rules hold for. */
type RuleCause =
  | 'advisor'
  | 'bad_verdict'
  | 'check_failed'
  | 'check_unstable'
  | 'damaged_state'
  | 'guard'
  | 'limit'
  | 'no_progress'
  | 'parked'
  | 'repeating'
  | 'risk'
  | 'same_failure'
  | 'task_file'
  | 'undelivered'
  | 'worker_error'
  | 'worker_quota';

/** What only a driver can see of its worker. */
type DriverCause =
  | 'blocked'
  | 'closed'
  | 'dialog'
  | 'draft'
  | 'gone'
  | 'no_reply'
  | 'refused'
  | 'scrolled'
  | 'status'
  | 'unrecognised'
  | 'wake_failed';

/** A failure, under its own code. Only `failureCause` makes one, so a misspelt cause is an error. */
type FailureCause = string & { readonly failure: true };

/** Closed for our own code. A user's driver may hold for any cause. @publishedAs string */
export type HoldCause = RuleCause | DriverCause | 'advisor_quota' | FailureCause;

export const failureCause = (code: string): HoldCause => code as FailureCause;

/** The hold for an error. One that is not ours gets this code and heading. */
export const faultHold = (error: unknown, code: string, heading: string) => ({
  cause: failureCause(isAdvisorError(error) ? error.code : code),
  reason: isAdvisorError(error) ? explained(error) : `${heading}: ${explained(error)}`,
});
