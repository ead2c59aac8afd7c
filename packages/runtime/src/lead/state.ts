import { describeError, isAdvisorError } from '@advisor-kit/core';
import { actionNames } from '@advisor-kit/core/lead/rules';
import { raisedNoteSchema } from '@advisor-kit/core/notes';
import { backendIds } from '@advisor-kit/core/pairing';
import * as z from 'zod';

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

export type HoldCause = RuleCause | DriverCause | 'advisor_quota' | FailureCause;

export const failureCause = (code: string): HoldCause => code as FailureCause;

/** The hold for an error. One that is not ours gets this code and heading. */
export const faultHold = (error: unknown, code: string, heading: string) => ({
  cause: failureCause(isAdvisorError(error) ? error.code : code),
  reason: isAdvisorError(error) ? describeError(error) : `${heading}: ${describeError(error)}`,
});

// What a lead stores of the work on a task, and what `advisor run` adds to a lead.

const text = z.string();
const maybeText = text.optional();
const texts = z.array(text);
const count = z.number();
const maybeCount = count.optional();

const usage = z.object({
  inputTokens: count,
  cachedInputTokens: count,
  outputTokens: count,
  costUsd: count.nullable(),
});

/** What came of the user's check commands. `unstable`: the tree kept changing under them. */
export const checkOutcome = z.union([
  z.object({ result: z.literal('passed'), tree: maybeText }),
  z.object({ result: z.enum(['failed', 'unstable']), command: text, summary: text, output: text }),
]);

const caught = z.object({
  severity: text,
  text,
  file: maybeText,
  line: maybeCount,
  /** `sent`: it went back to the worker. `open`: the advisor's last verdict still raised it. */
  fate: z.enum(['sent', 'open']),
});

export const taskRecord = {
  /** Why it is parked. All but the first two are failures, which a retry may cure. */
  cause: z.enum(['question', 'risk', 'checks', 'review', 'worker', 'commit', 'stalled']).optional(),
  /** Tasks that failed in the same way have the same mark. */
  failure: maybeText,
  /** What the user answered before it was parked again. */
  answers: texts.optional(),
  /** The advisor's reason for calling it finished. */
  summary: maybeText,
  /** It is finished, and no file changed for it. */
  unchanged: z.boolean().optional(),
  /** How often the advisor's notes sent this try back. */
  rounds: maybeCount,
  notes: z.array(caught).optional(),
  /** Tests that it weakened, and why the advisor let that stand. */
  accepted: z.array(z.object({ flag: text, reason: text })).optional(),
  /** What changed for it and the advisor was not shown. */
  gaps: texts.optional(),

  // The rest is set only in a run.
  commit: maybeText,
  /** Where the work of each try that was rolled back is kept, oldest first. */
  refs: texts.optional(),
  /** The files of its commit, or of its last try. A long list is cut, and `fileCount` is not. */
  files: texts.optional(),
  fileCount: maybeCount,
  /** Its place in the run's `models`. */
  model: maybeCount,
  /** Why its last try was given up. */
  lastTry: maybeText,
  /** Worker and advisor together, over all its tries. */
  spend: z.object({ calls: count, tokens: count, dollars: count, unpricedCalls: count }).optional(),
};

/** One try at one task: what the worktree holds beyond the last good commit. */
const work = z.object({
  task: count,
  turns: count,
  /** Turns in a row that ended in an error. */
  errors: count,
  /** The worker's own conversation, with the totals that it last reported. */
  session: maybeText,
  totals: usage.optional(),
  /** A follow-up that no finished turn has answered yet, so it is sent again. */
  unanswered: maybeText,
  /** The git tree that the last turn left, and its files that differ from the last good commit. */
  tree: maybeText,
  files: texts,
  fileCount: count,
  /** Changes that the turn made outside that tree. */
  gaps: texts.optional(),
  /** Their untracked paths, which stay a gap in the task's later turns. */
  leftOut: texts.optional(),
  /** Set once the task has passed, until the driver has made its commit. */
  passed: z.object({ subject: maybeText }).optional(),
});

export const runRecord = z.object({
  branch: text,
  /** The top of the run's own checkout, and the folder in it that stands for the lead's `cwd`. */
  worktree: text,
  folder: text,
  /** The last good commit. */
  head: text,
  setup: maybeText,
  /** Weakest first. Empty for the host's own choice. */
  models: texts,
  /** Making the checks pass is the job, so they may fail until the first commit. */
  redStart: z.boolean(),
  /** The setup has run, and the checks have been run once. */
  ready: z.boolean(),
  /** It did not start, and left no branch. */
  refused: z.boolean().optional(),
  /** The checks are run on the last good commit before the next task. */
  recheck: z.boolean().optional(),
  /** The user has been told that the worker goes on as paid extra usage. */
  overage: z.boolean().optional(),
  /** The start or the latest resume, from which its hours count. */
  since: text,
  work: work.optional(),
});

export type CheckOutcome = z.infer<typeof checkOutcome>;
export type Run = z.infer<typeof runRecord>;
export type Work = z.infer<typeof work>;

// What is stored of a conversation. The lead and the outbox share one document, so that a step and
// the message that it sends are written together or not at all.

/** The kind of driver that supervises a terminal pane, in the word that 0.1.0 stored for it. */
export const paneDriver = 'herdr';

const text2 = z.string();
const maybeText2 = text2.optional();
const texts2 = z.array(text2);
const count2 = z.number();
const maybeCount2 = count2.optional();

const turn = z.object({
  id: text2,
  startedBy: z.enum(['user', 'kit', 'host']),
  prompt: text2,
  reply: text2,
  toolCalls: z.array(
    z.object({ name: text2, input: text2, result: text2, failed: z.boolean().optional() }),
  ),
  toolCallsUnknown: z.boolean().optional(),
  ending: z.enum(['finished', 'interrupted', 'usage_limit', 'error']),
  resetsAt: maybeText2,
  suggestion: maybeText2,
  background: texts2.optional(),
  context: z.object({ used: count2, window: maybeCount2 }).optional(),
});

const verdict = z.object({
  action: z.enum(actionNames),
  text: maybeText2,
  reason: text2,
  task: maybeCount2,
  blocks: z.array(count2).optional(),
  /** As in a review, so that one call both judges and reviews. */
  notes: z.array(raisedNoteSchema.extend({ unfounded: z.boolean().optional() })).optional(),
  /** The kind of irreversible step that the verdict would set off. */
  risk: maybeText2,
  /** The weakened-test flags that the task really calls for. */
  accepts: z.array(z.object({ flag: text2, reason: text2 })).optional(),
  /** For the commit of a run's task. */
  subject: maybeText2,
});

const task = z.object({
  /** Given at first sight, so that it survives edits to the file. */
  id: count2,
  title: text2,
  /** The headings and items above it. */
  under: texts2,
  details: text2,
  parent: maybeCount2,
  /** The file's own number for it. */
  label: maybeText2,
  /** The tasks that the file says must come first. */
  dependsOn: z.array(count2).optional(),
  /** `active`: the worker has it. `ticked`: crossed off in the file, not by the lead. */
  state: z.enum(['open', 'active', 'parked', 'finished', 'ticked', 'removed']),
  question: maybeText2,
  /** The tasks that wait while this one is parked. */
  blocks: z.array(count2).optional(),
  /** The risks that parked it. */
  risks: texts2.optional(),
  answer: maybeText2,
  failedChecks: maybeCount2,
  /** Whether check commands passed when it was finished. */
  checked: z.boolean().optional(),
  ...taskRecord,
});

const hold = z.object({
  /** Made as a `HoldCause`. Programs written for 0.1.0 may store any word. */
  cause: text2,
  reason: text2,
  /** Set where the hold lifts by itself. */
  until: maybeText2,
  risks: texts2.optional(),
  byDriver: z.boolean().optional(),
});

const limits = z.object({ turns: count2, hours: count2, tokens: count2, dollars: count2 });

export const snapshotSchema = z.object({ root: text2, tree: text2, commit: maybeText2 });
export const placeSchema = z.object({
  start: text2,
  folder: text2,
  byEdits: z.boolean().optional(),
});

const lead = z.object({
  id: text2,
  cwd: text2,
  goal: text2,
  constraints: texts2,
  allow: texts2,
  checks: texts2,
  taskFile: maybeText2,
  /** From flags. The config supplies the rest, as it stands at each step. */
  limits: limits.partial(),
  /** The limits in force at the last step, so that a view need not read the config. */
  caps: limits,
  choice: z.object({
    via: z.enum(backendIds).optional(),
    model: maybeText2,
    effort: maybeText2,
    baseUrl: maybeText2,
  }),
  worker: z.object({ model: maybeText2, effort: maybeText2, family: maybeText2 }),
  driver: z.object({
    kind: z.enum(['hooks', paneDriver, 'stdio', 'headless']),
    record: z.record(text2, z.unknown()).optional(),
  }),
  run: runRecord.optional(),
  startedAt: text2,
  startCommit: maybeText2,
  place: placeSchema.optional(),
  /** The files as they were when the task in hand, or else the lead, began. */
  taskBase: snapshotSchema.optional(),
  /** How the checks last ended, in words for the advisor. */
  lastCheck: maybeText2,
  endedAt: maybeText2,

  state: z.enum(['leading', 'held', 'paused', 'done', 'stopped']),
  reason: text2,
  hold: hold.optional(),
  pausedBy: z.enum(['user', 'agent']).optional(),
  /** Raised whenever a step under way loses its ground. */
  epoch: count2,
  /** The turn that awaits a step. Its verdict is kept, so that no crash pays for it twice. */
  open: z
    .object({
      turn,
      newTools: z.boolean(),
      checks: checkOutcome.optional(),
      verdict: verdict.optional(),
      /** What changed and was not shown with it. */
      gaps: texts2.optional(),
      flagged: z.boolean().optional(),
    })
    .optional(),
  /** Why the guard has given up on the turn under way. */
  guarded: z.object({ reason: text2, risk: text2 }).optional(),
  /** The last turn that was weighed for progress. */
  weighed: maybeText2,
  advisor: z.object({ via: text2, model: text2, fallback: z.boolean() }).optional(),

  /** Messages that were handed to the worker. */
  turns: count2,
  stalledTurns: count2,
  retries: count2,
  failedChecks: count2,
  tree: maybeText2,
  checkedTree: maybeText2,
  seenTools: texts2,
  /** What the advisor has said since the tree last changed. */
  said: texts2,
  /** The worker's answers of "nothing left", in a row. */
  nothingLeft: texts2,
  testFlags: texts2,
  /** The latest tasks that failed in one way, with no pass since. */
  failing: z.object({ mark: text2, tasks: z.array(count2) }).optional(),
  tasks: z.array(task),
  decisions: z.array(z.object({ at: text2, action: text2, text: maybeText2, reason: text2 })),
});

const message = z.object({
  id: text2,
  /** `suggestion`: accept the on-screen suggestion, if it still reads `text2`. */
  kind: z.enum(['text', 'suggestion']),
  text: text2,
  /** No label and no notes may join it. */
  bare: z.boolean(),
  from: z.enum(['lead', 'review']),
  state: z.enum(['pending', 'claimed', 'delivered', 'unconfirmed', 'dropped']),
  at: text2,
  task: maybeCount2,
  /** Review notes that joined it when it was claimed. */
  notes: z.object({ ids: texts2, text: text2 }).optional(),
  claim: z.object({ pid: count2, birth: text2, at: text2 }).optional(),
  /** The turn that it started has ended, or the user has spoken since. */
  answered: z.boolean().optional(),
});

export const leadSchema = lead;
export const conversationSchema = z.object({
  conversation: z.object({ host: text2, session: text2 }),
  lead: lead.optional(),
  /** The newest message. An older one can never be sent. */
  message: message.optional(),
  /** The newest message that may have reached the worker, if that is an older one. */
  previous: message.optional(),
  messages: count2,
  seenTurns: texts2,
  /** The last turn was cut short, so notes alone must not start another. */
  quiet: z.boolean().optional(),
});

/** All that is stored of one conversation. */
export type StoredConversation = z.infer<typeof conversationSchema>;
export type Lead = z.infer<typeof lead>;
export type Message = z.infer<typeof message>;
export type Verdict = z.infer<typeof verdict>;
export type Task = z.infer<typeof task>;
export type Hold = z.infer<typeof hold>;
export type NewHold = Hold & { cause: HoldCause };
export type Limits = z.infer<typeof limits>;
export type Driver = Lead['driver'];
