// One review, now, whose notes go to whoever asked for it.
import { oneLine, type Problem } from '@advisor-kit/core';
import { isUnconfirmed, type Note, reviewsAreSuspended, withState } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { loadSettings } from '../system/settings.js';
import type { Omission, Snapshot } from '../workspace/changed-files.js';
import { openRevision } from '../workspace/revision.js';
import { commitSnapshot, isInRepository, withOpenRepositories } from '../workspace/snapshot.js';
import { readRejections, withRejections } from './decisions.js';
import { filesOfBase, withGuidance } from './guidance.js';
import { reviewLimits } from './limits.js';
import type { NumberedLine } from './locate.js';
import {
  focusSection,
  notStarted,
  type PartsContext,
  type ReviewInput,
  reviewParts,
  splitIntoParts,
} from './parts.js';
import { noSecondLook, type ReviewOptions, type ReviewResult } from './review.js';
import { listNotes, reviewAlone } from './stand-alone.js';
import {
  notesOfState,
  readReviewState,
  reviewRunId,
  updateReviewState,
  worktreeOf,
} from './state.js';
import { readSubject, type Source, type Subject } from './subject.js';

export interface ReviewRequest extends Source, Pick<ReviewOptions, 'choice' | 'worker'> {
  transcript?: string;
  /** Keeps notes from one request to the next, where a concern waits for its confirmation. */
  session?: string;
  /** Set by `--fail-on`. Even a session then confirms concerns now, and reports a note every time. */
  gate?: boolean;
  /** What the user wants the advisor to look hardest at. */
  focus?: string;
  /** Asks the advisor even if it has reviewed just this before. */
  fresh?: boolean;
}

/** `code` is the lines around the note. */
export type NoteWithCode = Note & { code?: NumberedLine[] };

export type RequestedReview = ReviewResult & {
  omitted: Omission[];
  /** What was reviewed, in words. */
  subject: string;
  parts: number;
  /** The changed files that the advisor was shown. */
  paths: string[];
  notes: NoteWithCode[];
  /** What `kit.warn` was told while the advisor reviewed, such as that a second look failed. */
  warnings: string[];
  /** When the advisor gave this result, if it is an earlier one of the same work. */
  reusedFrom?: string;
};

export const reviewSuspended: Problem = {
  code: 'review_suspended',
  message: `${reviewRules.offVariable} is set.`,
  remedy: 'Unset it to review.',
};

async function readLastTurn(
  kit: Kit,
  settings: Settings,
  { transcript = '', focus }: ReviewRequest,
): Promise<ReviewInput> {
  const { readTranscript } = await import('./transcript.js');
  const { turnWork } = await import('./turn.js');
  const work = await turnWork(kit, settings, await readTranscript(kit, transcript));
  const text = [work.text, focusSection(focus)].filter(Boolean).join('\n\n');
  const id = oneLine(transcript, 200);
  const parts = [{ ...work, text }];
  return { id, title: `the last turn of ${id}`, parts, paths: [], omitted: [] };
}

async function reviewInSession(
  context: PartsContext,
  input: ReviewInput,
  session: Conversation,
  rejections: Note[],
) {
  const { kit, confirmNow } = context;
  // A gate must fail again on a note that it has printed before, if that still applies.
  const isRechecked = ({ state, accepted }: Note) =>
    accepted || (confirmNow && state === 'delivered');
  await updateReviewState(kit, session, (state) => ({
    ...state,
    lastTurnAt: kit.now().toISOString(),
    notes: withState(state.notes, 'held', (note) => Boolean(isRechecked(note))),
  }));
  const stored = notesOfState((change) => updateReviewState(kit, session, change));
  return reviewParts(context, input, withRejections(stored, rejections));
}

/** The commit whose guidance and rejections count. For a patch or a transcript, that is HEAD. */
async function baseOf(kit: Kit, subject?: Subject): Promise<Snapshot | undefined> {
  if (subject?.after) return subject.base ?? subject.before;
  return isInRepository(kit) ? commitSnapshot(kit, 'HEAD') : undefined;
}

/** Without a `subject`, the request names a transcript. `isApart`: the user's files are not this work. */
export async function reviewSubject(
  kit: Kit,
  loaded: Settings,
  request: ReviewRequest,
  { subject, isApart }: { subject?: Subject; isApart?: boolean },
): Promise<RequestedReview> {
  const { choice, worker, gate, fresh } = request;
  const input = subject
    ? await splitIntoParts(kit, loaded, subject, request)
    : await readLastTurn(kit, loaded, request);
  const { omitted, title, parts, paths } = input;
  const warnings: string[] = [];
  const about = { omitted, subject: title, parts: parts.length, paths, warnings };
  function warn(text: string): void {
    warnings.push(text);
    kit.warn(text);
  }

  // The name includes the worktree. Two worktrees may both have a session called "main", and a
  // clean review in one must not resolve the notes of the other.
  const name = request.session ?? kit.now().toISOString();
  const session = {
    host: 'command',
    session: `${name}@${digest(worktreeOf(kit.cwd)).slice(0, 8)}`,
  };

  const run = reviewRunId(session);
  const hasOwnBudget = request.session !== undefined || parts.length > 1;
  const options = { mode: 'review' as const, run: hasOwnBudget ? run : undefined, choice, worker };
  const base = await baseOf(kit, subject);
  const files = gate
    ? filesOfBase(kit, base && (await openRevision(kit, loaded, base)))
    : undefined;
  const settings = await withGuidance(kit, loaded, files);
  // The advisor takes minutes, so a new `env` ends what `withOpenRepositories` remembers.
  const context = {
    kit: { ...kit, warn, env: { ...kit.env } },
    settings,
    options,
    confirmNow: gate,
  };
  const rejections = await readRejections(kit, base?.commit);

  async function outcome(): Promise<ReviewResult> {
    const problem = input.problem ?? (reviewsAreSuspended(kit.env) && reviewSuspended);
    if (problem) {
      return notStarted(
        problem,
        (await readReviewState(kit, session))?.notes.filter(isUnconfirmed),
      );
    }
    if (request.session === undefined) return reviewAlone(context, input, { rejections, fresh });
    // The review that holds the lock may make two calls: a first look and a second one.
    const waitMs = reviewLimits(settings, Number.POSITIVE_INFINITY).timeoutMs * 2;
    const inSession = () => reviewInSession(context, input, session, rejections);
    return withLock(kit, run, inSession, { waitMs, signal: kit.signal });
  }

  const result = await outcome();
  if (result.unconfirmed) warn(`${noSecondLook}: ${result.unconfirmed.message}`);
  if (request.session === undefined) {
    await (isApart
      ? listNotes(
          context,
          { parts: [], paths: [] },
          { notes: result.notes.filter(({ state }) => state !== 'resolved') },
        )
      : listNotes(context, input, result));
  }
  const notes: NoteWithCode[] = [];
  for (const note of result.notes) {
    notes.push({ ...note, code: await input.code?.linesAround(note, 2) });
  }
  return { ...result, ...about, notes };
}

export async function reviewOnRequest(
  caller: Kit,
  request: ReviewRequest,
): Promise<RequestedReview> {
  const kit = withOpenRepositories(caller);
  const settings = await loadSettings(kit);
  kit.progress('Reading the work');
  const subject =
    request.transcript === undefined ? await readSubject(kit, settings, request) : undefined;
  return reviewSubject(kit, settings, request, { subject });
}
