// What a lead stores of the work on a task, and what `advisor run` adds to a lead.
import * as z from 'zod';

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
