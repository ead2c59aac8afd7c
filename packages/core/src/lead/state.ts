// What is stored of a conversation. The lead and the outbox share one document, so that a step and
// the message that it sends are written together or not at all.
import * as z from 'zod';
import { backendIds } from '../models/vendors.js';
import { raisedNoteSchema } from '../review/reply/shapes.js';
import type { HoldCause } from './hold-causes.js';
import { actionNames } from './rules.js';
import { checkOutcome, runRecord, taskRecord } from './task-record.js';

/** The kind of driver that supervises a terminal pane, in the word that 0.1.0 stored for it. */
export const paneDriver = 'herdr';

const text = z.string();
const maybeText = text.optional();
const texts = z.array(text);
const count = z.number();
const maybeCount = count.optional();

const turn = z.object({
  id: text,
  startedBy: z.enum(['user', 'kit', 'host']),
  prompt: text,
  reply: text,
  toolCalls: z.array(
    z.object({ name: text, input: text, result: text, failed: z.boolean().optional() }),
  ),
  toolCallsUnknown: z.boolean().optional(),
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
  blocks: z.array(count).optional(),
  /** As in a review, so that one call both judges and reviews. */
  notes: z.array(raisedNoteSchema.extend({ unfounded: z.boolean().optional() })).optional(),
  /** The kind of irreversible step that the verdict would set off. */
  risk: maybeText,
  /** The weakened-test flags that the task really calls for. */
  accepts: z.array(z.object({ flag: text, reason: text })).optional(),
  /** For the commit of a run's task. */
  subject: maybeText,
});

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
  dependsOn: z.array(count).optional(),
  /** `active`: the worker has it. `ticked`: crossed off in the file, not by the lead. */
  state: z.enum(['open', 'active', 'parked', 'finished', 'ticked', 'removed']),
  question: maybeText,
  /** The tasks that wait while this one is parked. */
  blocks: z.array(count).optional(),
  /** The risks that parked it. */
  risks: texts.optional(),
  answer: maybeText,
  failedChecks: maybeCount,
  /** Whether check commands passed when it was finished. */
  checked: z.boolean().optional(),
  ...taskRecord,
});

const hold = z.object({
  /** Made as a `HoldCause`. Programs written for 0.1.0 may store any word. */
  cause: text,
  reason: text,
  /** Set where the hold lifts by itself. */
  until: maybeText,
  risks: texts.optional(),
  byDriver: z.boolean().optional(),
});

const limits = z.object({ turns: count, hours: count, tokens: count, dollars: count });

export const snapshotSchema = z.object({ root: text, tree: text, commit: maybeText });
export const placeSchema = z.object({ start: text, folder: text, byEdits: z.boolean().optional() });

const lead = z.object({
  id: text,
  cwd: text,
  goal: text,
  constraints: texts,
  allow: texts,
  checks: texts,
  taskFile: maybeText,
  /** From flags. The config supplies the rest, as it stands at each step. */
  limits: limits.partial(),
  /** The limits in force at the last step, so that a view need not read the config. */
  caps: limits,
  choice: z.object({
    via: z.enum(backendIds).optional(),
    model: maybeText,
    effort: maybeText,
    baseUrl: maybeText,
  }),
  worker: z.object({ model: maybeText, effort: maybeText, family: maybeText }),
  driver: z.object({
    kind: z.enum(['hooks', paneDriver, 'stdio', 'headless']),
    record: z.record(text, z.unknown()).optional(),
  }),
  run: runRecord.optional(),
  startedAt: text,
  startCommit: maybeText,
  place: placeSchema.optional(),
  /** The files as they were when the task in hand, or else the lead, began. */
  taskBase: snapshotSchema.optional(),
  /** How the checks last ended, in words for the advisor. */
  lastCheck: maybeText,
  endedAt: maybeText,

  state: z.enum(['leading', 'held', 'paused', 'done', 'stopped']),
  reason: text,
  hold: hold.optional(),
  pausedBy: z.enum(['user', 'agent']).optional(),
  /** Raised whenever a step under way loses its ground. */
  epoch: count,
  /** The turn that awaits a step. Its verdict is kept, so that no crash pays for it twice. */
  open: z
    .object({
      turn,
      newTools: z.boolean(),
      checks: checkOutcome.optional(),
      verdict: verdict.optional(),
      /** What changed and was not shown with it. */
      gaps: texts.optional(),
      flagged: z.boolean().optional(),
    })
    .optional(),
  /** Why the guard has given up on the turn under way. */
  guarded: z.object({ reason: text, risk: text }).optional(),
  /** The last turn that was weighed for progress. */
  weighed: maybeText,
  advisor: z.object({ via: text, model: text, fallback: z.boolean() }).optional(),

  /** Messages that were handed to the worker. */
  turns: count,
  stalledTurns: count,
  retries: count,
  failedChecks: count,
  tree: maybeText,
  checkedTree: maybeText,
  seenTools: texts,
  /** What the advisor has said since the tree last changed. */
  said: texts,
  /** The worker's answers of "nothing left", in a row. */
  nothingLeft: texts,
  testFlags: texts,
  /** The latest tasks that failed in one way, with no pass since. */
  failing: z.object({ mark: text, tasks: z.array(count) }).optional(),
  tasks: z.array(task),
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
  answered: z.boolean().optional(),
});

export const leadSchema = lead;
export const conversationSchema = z.object({
  conversation: z.object({ host: text, session: text }),
  lead: lead.optional(),
  /** The newest message. An older one can never be sent. */
  message: message.optional(),
  /** The newest message that may have reached the worker, if that is an older one. */
  previous: message.optional(),
  messages: count,
  seenTurns: texts,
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
