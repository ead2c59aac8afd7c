// What is stored of a conversation. The lead and the outbox share one document, so that a step and
// the message that it sends are written together or not at all.
//
// A state stores its cause, and wording.ts makes the sentence. A `text` or `detail` here holds the
// words of someone else: a model, a driver, an error or the user.
import { raisedNoteSchema } from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import * as z from 'zod';
import { listedTask } from '../tasks/schemas.js';
import { snapshotSchema, workerLocationSchema } from '../workspace/changed-files.js';
import { checkResultSchema } from '../workspace/check-result.js';
import {
  advisorFields,
  caller,
  cause,
  check,
  count,
  limitName,
  maybeCount,
  maybeFlag,
  maybeText,
  risk,
  statedSetback,
  taskIds,
  text,
  texts,
  timedWait,
} from './shared-state.js';

/** The kind of driver that supervises a terminal pane. */
export const paneDriver = 'herdr';

const actions = { ...leadRules.actions, ...leadRules.listActions };
export const actionNames = Object.keys(actions) as (keyof typeof actions)[];

const limits = z.record(limitName, count);
const note = z.object({ severity: text, text, file: maybeText, line: maybeCount });

const turn = z.object({
  id: text,
  startedBy: z.enum(['user', 'kit', 'host']),
  prompt: text,
  reply: text,
  toolCalls: z.array(z.object({ name: text, input: text, result: text, failed: maybeFlag })),
  toolCallsUnknown: maybeFlag,
  ending: z.enum(['finished', 'interrupted', 'usage_limit', 'error']),
  resetsAt: maybeText,
  suggestion: maybeText,
  background: texts.optional(),
  context: z.object({ used: count, window: maybeCount }).optional(),
});

const verdict = z.object({
  action: z.enum(actionNames),
  text: maybeText,
  reason: text,
  task: maybeCount,
  blocks: taskIds.optional(),
  /** What a trigger word sets off, spelled out. */
  approves: maybeText,
  /** As in a review, so that one call both judges and reviews. */
  notes: z.array(raisedNoteSchema.extend({ unfounded: maybeFlag })).optional(),
  /** The kind of irreversible step that the verdict would set off, or `none`. */
  risk: maybeText,
});

/** Why a try at a task ended without finishing it. Equal failures have the same `mark`. */
const setback = z.discriminatedUnion('cause', [
  risk,
  statedSetback,
  cause('checks', { check, attempts: count, mark: text }),
  cause('blocker', { note }),
]);

const task = z.object({
  /** Given at first sight, so that it survives edits to the file. */
  id: count,
  title: text,
  /** The headings and items above it. */
  under: texts,
  details: text,
  parent: maybeCount,
  /** The file's own number for it. */
  label: maybeText,
  /** The tasks that the file says must come first. */
  dependsOn: taskIds.optional(),
  listed: listedTask
    .pick({
      context: true,
      criteria: true,
      files: true,
      check: true,

      author: true,
    })
    .optional(),
  status: z.discriminatedUnion('kind', [
    /** `active`: the worker has it. `ticked`: crossed off in the file, not by the lead. */
    z.object({ kind: z.enum(['open', 'active', 'finished', 'ticked', 'removed']) }),
    z.object({ kind: z.literal('parked'), setback }),
  ]),
  /** It was ticked or deleted in the file before it was finished. The worker may have done that. */
  skipped: maybeFlag,
  /** Its text matches a risk pattern, and the advisor or the user has let it go ahead. */
  riskCleared: maybeFlag,
  /** The user's answers, oldest first, each with the question as the user read it. */
  answers: z.array(z.object({ question: text, text })).optional(),
  failedChecks: maybeCount,
  /** How often the advisor's notes sent this try back. */
  rounds: maybeCount,
  /** `sent`: it went back to the worker. `open`: the advisor's last verdict still raised it. */
  notes: z.array(note.extend({ fate: z.enum(['sent', 'open']) })).optional(),
  /** Whether check commands passed when it was finished. */
  checked: maybeFlag,
  /** The advisor's reason for calling it finished. */
  summary: maybeText,
  /** It is finished, and no file changed for it. */
  unchanged: maybeFlag,
  /** What changed for it and the advisor was not shown. */
  gaps: texts.optional(),
});

const wait = z.discriminatedUnion('cause', [
  ...timedWait.options,
  cause('damaged_state', { until: text }),
  risk,
  /** The advisor's question, the guard's finding or an error, under its documented code. */
  cause('stated', { code: text, text, until: maybeText, risks: texts.optional() }),
  /** Something that only the driver can see, such as a draft or a dialog. */
  cause('driver', { code: text, text }),
  cause('retries_used', { code: text, detail: text, tries: count }),
  cause('limit', { limit: limitName, amount: count }),
  cause('parked', {}),
  cause('no_progress', { turns: count }),
  cause('repeating', { text }),
  cause('undelivered', { detail: maybeText }),
  cause('check_failed', { check, attempts: count }),
  cause('check_unstable', { check }),
  cause('inherited_failure', { tasks: taskIds, check }),
]);

const stated = cause('stated', { text });

const activity = z.discriminatedUnion('cause', [
  stated,
  cause('started', {}),
  cause('judging', {}),
  cause('checking_risk', { task: count }),
  cause('handed_out', { task: count }),
  cause('check_failed', { check }),
  cause('returned', { task: count, note: note.optional() }),
  cause('resumed', {
    by: z.enum(['command', 'answer', 'time', 'task_file', 'tasks', 'turn', 'delivery', 'driver']),
  }),
]);

const pauseCause = z.discriminatedUnion('cause', [
  stated,
  cause('command', { by: caller }),
  cause('interrupted', {}),
]);

const ending = z.discriminatedUnion('cause', [
  stated,
  cause('command', { by: caller }),
  cause('stop_all', { by: caller }),
  cause('nothing_left', { answers: texts, checked: z.boolean() }),
  cause('list_finished', {}),
]);

const status = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('leading'), activity }),
  z.object({ kind: z.literal('waiting'), wait }),
  /** `wait` is what the lead waited for when it was paused. */
  z.object({ kind: z.literal('paused'), by: caller, why: pauseCause, wait: wait.optional() }),
  z.object({ kind: z.enum(['done', 'stopped']), at: text, why: ending }),
]);

/** What tells a worker that gets on from one that goes round in circles. */
const progress = z.object({
  stalledTurns: count,
  /** Failures in a row that the lead waited out. */
  retries: count,
  /** Of the goal. A task has its own count. */
  failedChecks: count,
  tree: maybeText,
  /** The last turn that was counted toward a stall. */
  countedTurn: maybeText,
  seenTools: texts,
  /** What the advisor has said since the tree last changed. */
  advice: texts,
  /** The worker's answers of "nothing left", in a row. */
  nothingLeft: texts,
  /** The latest tasks that failed in one way, with no pass since. */
  failing: z.object({ mark: text, tasks: taskIds }).optional(),
});

export const leadSchema = z.object({
  id: text,
  cwd: text,
  goal: text,
  constraints: texts,
  allow: texts,
  checks: texts,
  /** The first source, and those that follow it. */
  taskFile: maybeText,
  moreTaskFiles: texts.optional(),
  taskContext: texts.optional(),
  /** From flags. The config supplies the rest, as it stands at each step. */
  limits: z.partialRecord(limitName, count.optional()),
  /** The limits and the patterns in force, so that a view or a step need not read the config. */
  caps: limits,
  riskyPatterns: texts,
  ...advisorFields,
  worker: z.object({ model: maybeText, effort: maybeText, family: maybeText }),
  driver: z.object({
    kind: z.enum(['hooks', paneDriver, 'stdio']),
    record: z.record(text, z.unknown()).optional(),
  }),
  startedAt: text,
  startCommit: maybeText,
  place: workerLocationSchema.optional(),

  status,
  /** Incremented on pause, stop or a new turn, so that a step in flight can tell that it is stale. */
  epoch: count,
  /** The turn that awaits a step. Its verdict is kept, so that no crash pays for it twice. */
  openTurn: z
    .object({
      turn,
      newTools: z.boolean(),
      verdict: verdict.optional(),
      /** What changed and was not shown with it. */
      gaps: texts.optional(),
    })
    .optional(),
  /** The task that the advisor is asked about before it is handed out, and its message's opening. */
  riskCheck: z.object({ task: count, opening: maybeText }).optional(),
  /** Why the guard has given up on the turn under way. */
  guarded: z.object({ reason: text, risk: text }).optional(),

  /** Messages that were handed to the worker. */
  turns: count,
  progress,
  tasks: z.array(task),
  /** The files as they were when the active task, or else the lead, began. */
  taskBase: snapshotSchema.optional(),
  /** Without a task, the checks ran for the goal. */
  lastCheck: z.object({ task: maybeCount, result: checkResultSchema }).optional(),
  testFlags: texts,
  decisions: z.array(z.object({ at: text, action: text, text: maybeText, reason: text })),
});

const message = z.object({
  id: text,
  /** `suggestion`: accept the on-screen suggestion, if it still reads `text`. */
  kind: z.enum(['text', 'suggestion']),
  text,
  /** No label and no notes may join it. */
  bare: z.boolean(),
  from: z.enum(['lead', 'review']),
  state: z.enum(['pending', 'claimed', 'delivered', 'unconfirmed', 'dropped']),
  at: text,
  task: maybeCount,
  /** Review notes that joined it when it was claimed. */
  notes: z.object({ ids: texts, text }).optional(),
  claim: z.object({ pid: count, birth: text, at: text }).optional(),
  /** The turn that it started has ended, or the user has spoken since. */
  answered: maybeFlag,
});

export const conversationSchema = z.object({
  conversation: z.object({ host: text, session: text }),
  lead: leadSchema.optional(),
  /** The newest message. An older one can never be sent. */
  message: message.optional(),
  /** The newest message that may have reached the worker, if that is an older one. */
  previous: message.optional(),
  messages: count,
  seenTurns: texts,
  /** The last turn was cut short, so notes alone must not start another. */
  quiet: maybeFlag,
});

export type StoredConversation = z.infer<typeof conversationSchema>;
export type Lead = z.infer<typeof leadSchema>;
export type Message = z.infer<typeof message>;
export type Verdict = z.infer<typeof verdict>;
export type Task = z.infer<typeof task>;
export type Note = z.infer<typeof note>;
export type Setback = z.infer<typeof setback>;
export type Wait = z.infer<typeof wait>;
export type Activity = z.infer<typeof activity>;
export type PauseCause = z.infer<typeof pauseCause>;
export type Ending = z.infer<typeof ending>;
export type Limits = z.infer<typeof limits>;
export type Caller = z.infer<typeof caller>;
export type Driver = Lead['driver'];
