// What is stored for reviews: where they are on, and each conversation's notes and queue.
import { basename, dirname, join } from 'node:path';
import { stoppedByRule } from '@advisor-kit/core';
import { type Note, noteKey, noteSchema, type RaisedNote } from '@advisor-kit/core/notes';
import { backendIds } from '@advisor-kit/core/pairing';
import { type Conversation, conversationId } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { migrations } from '../system/migrations/reviews.js';
import { addNotices } from '../system/notices.js';
import { projectRoot, realPath, sharedGitFolder } from '../system/project.js';
import { snapshotSchema, workerLocationSchema } from '../workspace/changed-files.js';

const reviewSwitch = z.object({
  scope: z.string(),
  since: z.string(),
  choice: z.object({
    via: z.enum(backendIds).optional(),
    model: z.string().optional(),
    effort: z.string().optional(),
    baseUrl: z.string().optional(),
  }),
});

export type ReviewSwitch = z.infer<typeof reviewSwitch>;

/** A file exists for each scope where review is on, so an empty folder means that it is off. */
export const reviewSwitches = defineDocuments({
  name: 'review-on',
  version: 1,
  schema: reviewSwitch,
});

export const worktreeOf = (cwd: string): string => projectRoot(realPath(cwd));

/** The repository's main folder, which all its worktrees share; outside git, the folder itself. */
export function reviewScope(cwd: string): string {
  const root = worktreeOf(cwd);
  const shared = sharedGitFolder(root);
  if (shared === realPath(join(root, '.git'))) return root;
  // A bare repository has no main folder.
  return basename(shared) === '.git' ? dirname(shared) : shared;
}

/** Whether review is on. A scope is the repository of `kit.cwd`, or a name such as a profile's. */
export const reviewIsOn = async (kit: Kit, scope = reviewScope(kit.cwd)): Promise<boolean> =>
  (await reviewSwitches.read(kit, scope)) !== undefined;

/** Only for the user: where a hook sees them type the command, pass `caller: 'user'`. */
export async function turnReviewOn(
  kit: Kit,
  { scope = reviewScope(kit.cwd), choice = {} }: Partial<Omit<ReviewSwitch, 'since'>> = {},
): Promise<ReviewSwitch> {
  if (kit.caller !== 'user') {
    throw stoppedByRule(
      'user_only',
      "Reviewing every turn spends money, so only the user may turn it on, and this command comes from an agent's shell.",
      'Ask the user to run `advisor review on` in their own terminal, in this repository.',
    );
  }
  return reviewSwitches.update(kit, scope, () => ({
    scope,
    since: kit.now().toISOString(),
    choice,
  }));
}

/** The files at one moment. */
const baseline = z.object({ at: z.string(), files: snapshotSchema });

/** A turn that waits for its review, already redacted and cut to size. */
const job = z.object({
  snapshot: noteSchema.shape.snapshot,
  work: z.object({ text: z.string(), gaps: z.array(z.string()) }),
  worker: z.object({
    model: z.string().optional(),
    effort: z.string().optional(),
    family: z.string().optional(),
  }),
  /** How often its review has been started. */
  starts: z.number(),
  /** Where its change starts. */
  from: baseline.optional(),
});

const state = z.object({
  conversation: z.object({ host: z.string(), session: z.string() }),
  /** The switch that governs it. Empty for `review run`. */
  scope: z.string(),
  cwd: z.string(),
  lastTurnAt: z.string(),
  notes: z.array(noteSchema),
  running: job.optional(),
  waiting: job.optional(),
  recentTurns: z.array(z.string()),
  place: workerLocationSchema.optional(),
  /** The start of the turn under way, or else the end of the last. */
  baseline: baseline.optional(),
  /** A turn or its background work may be changing files, so the baseline must not move. */
  working: z.boolean().optional(),
  /** The start of the oldest change that has had no review. The next review takes it in. */
  owed: baseline.optional(),
  /** Turns that advice has started since the user's last own turn. */
  rounds: z.number(),
  adviceStartedTurn: z.boolean(),
  interrupted: z.boolean(),
  /** For the user. Storing the state moves them to the conversation's queue of notices. */
  notices: z.array(z.string()),
  /** Lasting causes, such as a quota outage, that the user has been told of. */
  told: z.array(z.string()),
  last: z
    .discriminatedUnion('outcome', [
      z.object({
        outcome: z.enum(['clean', 'findings']),
        at: z.string(),
        reason: z.never().optional(),
      }),
      z.object({
        outcome: z.enum(['partial', 'not_reviewed']),
        at: z.string(),
        reason: z.string(),
      }),
    ])
    .optional(),
});

export type Baseline = z.infer<typeof baseline>;
export type ReviewJob = z.infer<typeof job>;
export type ReviewState = z.infer<typeof state>;

export const reviewStates = defineDocuments({
  name: 'reviews',
  version: 2,
  migrations,
  schema: state,
});

const newReviewState = (kit: Kit, conversation: Conversation): ReviewState => ({
  conversation,
  scope: '',
  cwd: kit.cwd,
  lastTurnAt: kit.now().toISOString(),
  notes: [],
  recentTurns: [],
  rounds: 0,
  adviceStartedTurn: false,
  interrupted: false,
  notices: [],
  told: [],
});

/** Where the notes of a repository's stand-alone reviews are kept, with its rejections. */
export const standAloneReviews = (scope: string): Conversation => ({
  host: 'printed',
  session: scope,
});
export const isStandAlone = ({ host }: Conversation): boolean => host === 'printed';

/** Names the conversation in the budget and the journal, and its reviewer's lock. */
export const reviewRunId = (conversation: Conversation): string =>
  `review:${conversationId(conversation)}`;

/** Changes whenever notes become pending. Missing before the first turn. */
export const reviewStatePath = (kit: Pick<Kit, 'home'>, conversation: Conversation): string =>
  reviewStates.path(kit, conversationId(conversation));

export const readReviewState = (kit: Kit, conversation: Conversation) =>
  reviewStates.read(kit, conversationId(conversation));

export type StateUpdate = (state: ReviewState) => ReviewState | Promise<ReviewState>;

/** Returning the same state writes nothing, and creates no file. */
export async function updateReviewState(kit: Kit, conversation: Conversation, change: StateUpdate) {
  const fresh = newReviewState(kit, conversation);
  const stored = await reviewStates.update(kit, conversationId(conversation), async (current) => {
    const next = await change(current ?? fresh);
    if (next.notices.length === 0) return next === (current ?? fresh) ? current : next;
    // The result of `review run` itself tells what its notices would.
    if (next.scope !== '') await addNotices(kit, conversation, next.notices);
    return { ...next, notices: [] };
  });
  return stored ?? fresh;
}

/** Changes a review's notes wherever they are kept, and returns them as they then stand. */
export type NoteStore = (update: (notes: Note[]) => Note[] | Promise<Note[]>) => Promise<Note[]>;

/** The notes in the state that `updateState` changes. */
export const notesOfState =
  (updateState: (change: StateUpdate) => Promise<ReviewState>): NoteStore =>
  async (update) => {
    const stored = await updateState(async (current) => {
      const notes = await update(current.notes);
      return notes === current.notes ? current : { ...current, notes };
    });
    return stored.notes;
  };

/** The same note gets the same id in every run. A second note on the same code gets the next. */
export function newNoteId(raised: RaisedNote, taken: readonly Note[]): string {
  for (let count = 0; ; count++) {
    const id = `n-${digest(`${count} ${noteKey(raised)}`).slice(0, 6)}`;
    if (!taken.some((note) => note.id === id)) return id;
  }
}

/** Keeps a change that got no review for the next one. */
export function withUnreviewedChange(
  current: ReviewState,
  from: Baseline | undefined,
): ReviewState {
  return !from || (current.owed && current.owed.at <= from.at)
    ? current
    : { ...current, owed: from };
}

const rememberedCauses = 20;

/** Adds something for the user to see. With a `cause`, only if they have not been told of it. */
export function withNotice(current: ReviewState, text: string, cause?: string): ReviewState {
  if (cause && current.told.includes(cause)) return current;
  return {
    ...current,
    notices: [...current.notices, text],
    told: cause ? [...current.told, cause].slice(-rememberedCauses) : current.told,
  };
}
