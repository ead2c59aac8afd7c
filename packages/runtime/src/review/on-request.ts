// One review, now, whose notes go to whoever asked for it.
import { oneLine, type Problem } from '@advisor-kit/core';
import {
  isDismissed,
  isPending,
  isUnconfirmed,
  maxKeptNotes,
  type Note,
  reviewsAreSuspended,
  withState,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { loadSettings } from '../system/settings.js';
import type { Evidence, Omission } from '../workspace/changed-files.js';
import { showChangeInParts } from '../workspace/show-change.js';
import { describeSurroundings } from '../workspace/surroundings.js';
import { withGuidance } from './guidance.js';
import { reviewLimits } from './limits.js';
import { type ChangedCode, changedCode, type NumberedLine } from './locate.js';
import {
  noSecondLook,
  type ReviewContext,
  type ReviewOptions,
  type ReviewResult,
  review,
  totalUsage,
  verdictOf,
} from './review.js';
import {
  type NoteStore,
  notesOfState,
  readReviewState,
  reviewRunId,
  reviewScope,
  standAloneReviews,
  updateReviewState,
  worktreeOf,
} from './state.js';
import { readSubject, type Source, type Subject } from './subject.js';
import { readTranscript } from './transcript.js';
import { turnWork } from './turn.js';

export interface ReviewRequest extends Source, Pick<ReviewOptions, 'choice' | 'worker'> {
  transcript?: string;
  /** Keeps notes from one request to the next, where a concern waits for its confirmation. */
  session?: string;
  /** Set by `--fail-on`. Even a session then confirms concerns now, and reports a note every time. */
  gate?: boolean;
}

/** `code` is the lines around the note. */
export type NoteWithCode = Note & { code?: NumberedLine[] };

export type RequestedReview = ReviewResult & {
  omitted: Omission[];
  /** What was reviewed, in words. */
  subject: string;
  parts: number;
  notes: NoteWithCode[];
  /** What `kit.warn` was told while the advisor reviewed, such as that a second look failed. */
  warnings: string[];
};

/** The work, in parts that each fit one call. */
interface ReviewInput extends Pick<Subject, 'id' | 'title' | 'after'> {
  parts: (Evidence & { paths?: string[] })[];
  omitted: Omission[];
  /** Why there are no parts. */
  problem?: Problem;
  code?: ChangedCode;
}

type Context = Pick<ReviewContext, 'kit' | 'settings' | 'options' | 'confirmNow'>;

const maxParts = 50;

export const reviewSuspended: Problem = {
  code: 'review_suspended',
  message: `${reviewRules.offVariable} is set.`,
  remedy: 'Unset it to review.',
};

async function splitIntoParts(
  kit: Kit,
  settings: Settings,
  subject: Subject,
): Promise<ReviewInput> {
  const { id, title, opening, change, before, after } = subject;
  const shown = await showChangeInParts(kit, change, {
    maxLength: settings['review.partSize'],
    maxParts,
  });
  const { omitted, gaps } = shown.at(-1) ?? shown[0];
  if (!shown[0].patch) {
    const problem = {
      code: gaps.length > 0 ? 'nothing_readable' : 'nothing_to_review',
      message: `There is nothing ${omitted.length > 0 ? 'that the advisor could read' : 'to review'} in ${title}.`,
      remedy: 'To review the last commit, run `advisor review --commit HEAD`.',
    };
    return { id, title, parts: [], omitted, problem };
  }
  const parts: ReviewInput['parts'] = [];
  for (const { text, gaps, paths } of shown) {
    const own = { files: change.files.filter(({ path }) => paths.includes(path)) };
    const sections = [
      `${opening}\n${text}`,
      after && (await describeSurroundings(kit, settings, { change: own, before, after })),
      shown.length > 1 &&
        `This is part ${parts.length + 1} of ${shown.length}. ${reviewRules.onRequest.openings.part}`,
    ];
    parts.push({ text: sections.filter(Boolean).join('\n\n'), gaps, paths });
  }
  return { id, title, after, parts, omitted, code: changedCode(kit, settings, subject) };
}

async function readLastTurn(
  kit: Kit,
  settings: Settings,
  transcript: string,
): Promise<ReviewInput> {
  const work = await turnWork(kit, settings, await readTranscript(kit, transcript));
  const id = oneLine(transcript, 200);
  return { id, title: `the last turn of ${id}`, parts: [work], omitted: [] };
}

/** Parts are reviewed at the same time, so each update waits for the one before. */
function notesInMemory(initial: Note[] = []): NoteStore {
  let notes = Promise.resolve(initial);
  return (update) => {
    notes = notes.then(update);
    return notes;
  };
}

function notStarted(problem: Problem, notes: Note[] = []): ReviewResult {
  return { outcome: 'not_reviewed', problem, notes, usage: { ...totalUsage([]), model: '' } };
}

/** After these problems the next part is still reviewed. Any other would only happen again. */
const affectsOnePart = /^(left_out|not_read|cut_off|\w+_reply|tool_limit)$/;

/** Reviews several parts at once. The caller gets the confirmed notes, so they count as delivered. */
async function reviewParts(context: Context, input: ReviewInput, updateNotes: NoteStore) {
  const { kit } = context;
  const { id, parts, code, after } = input;
  const snapshot = { id, at: kit.now().toISOString() };
  const placeOf = (at: number) => (parts.length > 1 ? `Part ${at + 1} of ${parts.length}: ` : '');
  const results: ReviewResult[] = [];
  const waiting = [...parts.entries()];

  async function reviewWaitingParts(): Promise<void> {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [at, { paths = [], ...work }] = next;
      const result = await review({
        ...context,
        kit: { ...kit, progress: (text) => kit.progress(placeOf(at) + text) },
        ...{ work, snapshot, code, updateNotes, revision: after, requested: true },
        // Silence about a file that is in another part resolves nothing.
        covers: ({ file = '' }) => parts.length === 1 || paths.includes(file),
      });
      results[at] = result;
      if (result.problem && !affectsOnePart.test(result.problem.code)) waiting.length = 0;
    }
  }
  await Promise.all(Array.from({ length: reviewRules.onRequest.partsAtOnce }, reviewWaitingParts));

  const problems = results.flatMap(({ problem }, at) => (problem ? { problem, at } : []));
  // What was left out is about the whole change, and matters less than a part that failed.
  const failed =
    problems.find((it) => !affectsOnePart.test(it.problem.code)) ??
    problems.find((it) => it.problem.code !== 'left_out');
  const skipped = parts.length - results.length;
  const rest = skipped > 0 ? ` The other ${skipped} were not started.` : '';
  const problem = failed
    ? { ...failed.problem, message: placeOf(failed.at) + failed.problem.message + rest }
    : problems[0]?.problem;

  const ids = [...new Set(results.flatMap(({ notes }) => notes.map((note) => note.id)))];
  const all = await updateNotes((notes) =>
    withState(notes, 'delivered', (it) => isPending(it) && ids.includes(it.id)),
  );
  // The store is bounded, and a review of many parts may raise more notes than it keeps.
  const raised = withState(
    results.flatMap(({ notes }) => notes),
    'delivered',
    isPending,
  );
  const notes = [...new Map([...raised, ...all].map((note) => [note.id, note])).values()].filter(
    (note) => ids.includes(note.id),
  );

  const reviewedSome = results.some(({ outcome }) => outcome !== 'not_reviewed');
  const { unconfirmed } = results.find((it) => it.unconfirmed) ?? {};
  const usages = results.map(({ usage }) => usage);
  const usage = { ...totalUsage(usages), model: usages.at(-1)?.model ?? '' };
  return { ...verdictOf(notes, reviewedSome, problem), notes, unconfirmed, usage };
}

/** Reviews a change and confirms its serious notes at once. It reads and stores no review state. */
export async function reviewChange(
  kit: Kit,
  settings: Settings,
  subject: Subject,
  options: ReviewOptions,
): Promise<ReviewResult> {
  const input = await splitIntoParts(kit, settings, subject);
  if (input.problem) return notStarted(input.problem);
  return reviewParts({ kit, settings, options, confirmNow: true }, input, notesInMemory());
}

/**
 * Of earlier notes, this review knows only those that the user dismissed. It stores its own notes
 * only so that `advisor review accept` and `reject` can find them.
 */
async function reviewWithoutSession(context: Context, input: ReviewInput) {
  const { kit } = context;
  const kept = standAloneReviews(reviewScope(kit.cwd));
  const updateNotes = notesInMemory((await readReviewState(kit, kept))?.notes.filter(isDismissed));
  const result = await reviewParts({ ...context, confirmNow: true }, input, updateNotes);
  if (result.notes.length === 0) return result;
  await updateReviewState(kit, kept, (state) => {
    const dismissed = state.notes.filter(isDismissed);
    const byId = new Map([...state.notes, ...result.notes].map((note) => [note.id, note]));
    for (const { id } of dismissed) byId.delete(id);
    const others = withState([...byId.values()].slice(-maxKeptNotes), 'delivered', () => true);
    return { ...state, lastTurnAt: kit.now().toISOString(), notes: [...dismissed, ...others] };
  });
  return result;
}

async function reviewInSession(context: Context, input: ReviewInput, session: Conversation) {
  const { kit, confirmNow } = context;
  await updateReviewState(kit, session, (state) => ({
    ...state,
    lastTurnAt: kit.now().toISOString(),
    // A gate must fail again on a note that it has printed before, if that still applies.
    notes: confirmNow
      ? withState(state.notes, 'held', (it) => it.state === 'delivered')
      : state.notes,
  }));
  const updateNotes = notesOfState((change) => updateReviewState(kit, session, change));
  return reviewParts(context, input, updateNotes);
}

export async function reviewOnRequest(kit: Kit, request: ReviewRequest): Promise<RequestedReview> {
  const { choice, worker, gate, transcript } = request;
  const settings = await withGuidance(kit, await loadSettings(kit));
  kit.progress('Reading the work');
  const input =
    transcript === undefined
      ? await splitIntoParts(kit, settings, await readSubject(kit, settings, request))
      : await readLastTurn(kit, settings, transcript);
  const { omitted, title, parts } = input;
  const warnings: string[] = [];
  const about = { omitted, subject: title, parts: parts.length, warnings };

  // The name includes the worktree. Two worktrees may both have a session called "main", and a
  // clean review in one must not resolve the notes of the other.
  const name = request.session ?? kit.now().toISOString();
  const session = {
    host: 'command',
    session: `${name}@${digest(worktreeOf(kit.cwd)).slice(0, 8)}`,
  };

  const problem = input.problem ?? (reviewsAreSuspended(kit.env) && reviewSuspended);
  if (problem) {
    const notes = (await readReviewState(kit, session))?.notes.filter(isUnconfirmed);
    return { ...notStarted(problem, notes), ...about };
  }

  const run = reviewRunId(session);
  const hasOwnBudget = request.session !== undefined || parts.length > 1;
  const options: ReviewOptions = {
    mode: 'review',
    run: hasOwnBudget ? run : undefined,
    choice,
    worker,
  };
  function warn(text: string): void {
    warnings.push(text);
    kit.warn(text);
  }
  const context = { kit: { ...kit, warn }, settings, options, confirmNow: gate };
  // The review that holds the lock may make two calls: a first look and a second one.
  const lockOptions = {
    waitMs: reviewLimits(settings, Infinity).timeoutMs * 2,
    signal: kit.signal,
  };
  const result = await (request.session === undefined
    ? reviewWithoutSession(context, input)
    : withLock(kit, run, () => reviewInSession(context, input, session), lockOptions));
  if (result.unconfirmed) warn(`${noSecondLook}: ${result.unconfirmed.message}`);

  const notes: NoteWithCode[] = [];
  for (const note of result.notes) {
    notes.push({ ...note, code: await input.code?.linesAround(note, 2) });
  }
  return { ...result, ...about, notes };
}
