// `advisor review run`: one review, now, whose notes go to whoever asked.
import { addUsage, noUsage, oneLine, type Problem } from '@advisor-kit/core';
import { isDismissed, type Note, reviewsAreSuspended, withState } from '@advisor-kit/core/notes';
import type { Choice, Worker } from '@advisor-kit/core/pairing';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { loadSettings } from '../system/settings.js';
import type { Omission } from '../workspace/changed-files.js';
import { showChangeInParts } from '../workspace/show-change.js';
import { type ChangedCode, changedCode, type NumberedLine } from './locate.js';
import {
  outcomeOf,
  type ReviewContext,
  type ReviewResult,
  review,
  withGuidance,
} from './review.js';
import {
  newReviewState,
  readReviewState,
  reviewRunId,
  reviewScope,
  type StateUpdate,
  standAloneReviews,
  updateReviewState,
  worktreeOf,
} from './state.js';
import { readSubject, type Source, type Subject } from './subject.js';
import { readTranscript } from './transcript.js';
import { turnWork, type Work } from './turn.js';

export interface ReviewRequest extends Source {
  transcript?: string;
  /** Keeps notes from one request to the next, where a concern waits for its confirmation. */
  session?: string;
  /** A gate rests on the result, so a session too confirms at once, and reports a note each time. */
  gate?: boolean;
  choice?: Choice;
  worker?: Worker;
}

export interface RequestedReview extends ReviewResult {
  omitted: Omission[];
  /** What was reviewed, in words. */
  subject?: string;
  parts?: number;
  /** `code` is the lines around a note. */
  notes: (Note & { code?: NumberedLine[] })[];
}

/** The work, in parts that each fit one call. */
export interface Material extends Pick<Subject, 'id' | 'title'> {
  parts: (Work & { paths?: string[] })[];
  omitted: Omission[];
  /** Why there are no parts. */
  problem?: Problem;
  code?: ChangedCode;
}

const suspended: Problem = {
  code: 'review_suspended',
  message: `${reviewRules.offVariable} is set.`,
  remedy: 'Unset it to review.',
};

export async function materialOf(
  kit: Kit,
  settings: Settings,
  subject: Subject,
): Promise<Material> {
  const { id, title, opening, change } = subject;
  const size = {
    maxLength: settings['review.partSize'],
    maxParts: reviewRules.onRequest.limits.parts,
  };
  const shown = await showChangeInParts(kit, change, size);
  const { omitted, gaps } = shown.at(-1) ?? shown[0];
  if (!shown[0].patch) {
    const problem = {
      code: gaps.length > 0 ? 'nothing_readable' : 'nothing_to_review',
      message: `There is nothing ${omitted.length > 0 ? 'that the advisor could read' : 'to review'} in ${title}.`,
      remedy: 'To review the last commit, run `advisor review --commit HEAD`.',
    };
    return { id, title, parts: [], omitted, problem };
  }
  const parts = shown.map(({ text, gaps, paths }, at) => {
    const { part } = reviewRules.onRequest.openings;
    const place = shown.length > 1 ? `\n\nThis is part ${at + 1} of ${shown.length}. ${part}` : '';
    return { text: `${opening}\n${text}${place}`, gaps, paths };
  });
  return { id, title, parts, omitted, code: changedCode(kit, settings, subject) };
}

async function gather(kit: Kit, settings: Settings, request: ReviewRequest): Promise<Material> {
  const { transcript } = request;
  if (transcript === undefined) {
    return materialOf(kit, settings, await readSubject(kit, settings, request));
  }
  const work = await turnWork(kit, settings, await readTranscript(kit, transcript));
  const id = oneLine(transcript, 200);
  return { id, title: `the last turn of ${id}`, parts: [work], omitted: [] };
}

export function inMemory(kit: Kit, notes: Note[] = []): ReviewContext['change'] {
  let state = { ...newReviewState(kit, { host: 'command', session: '' }), notes };
  return async (change: StateUpdate) => {
    state = await change(state);
    return state;
  };
}

/** A reply that was no review spoils one part. Any other failure would come back in the next. */
const spoilsOnePart = /^(left_out|not_read|cut_off|\w+_reply|tool_limit)$/;

/** Reviews each part in turn. Printing a note is its delivery. */
export async function reviewMaterial(
  reviewing: Omit<ReviewContext, 'job'>,
  { id, parts, code }: Material,
  worker: Worker = {},
): Promise<ReviewResult> {
  const { kit, change } = reviewing;
  const snapshot = { id, at: kit.now().toISOString() };
  const results: ReviewResult[] = [];
  for (const { paths = [], ...work } of parts) {
    const place = parts.length > 1 ? `Part ${results.length + 1} of ${parts.length}: ` : '';
    const result = await review({
      ...reviewing,
      kit: { ...kit, progress: (text) => kit.progress(place + text) },
      job: { snapshot, work, worker, starts: 1 },
      code,
      // Silence about a file that a part does not hold resolves nothing.
      covers: ({ file = '' }) => parts.length === 1 || paths.includes(file),
    });
    const problem = result.problem && { ...result.problem };
    if (problem && problem.code !== 'left_out') problem.message = place + problem.message;
    results.push({ ...result, problem });
    if (problem && !spoilsOnePart.test(problem.code)) break;
  }

  const latest = new Map(results.flatMap(({ notes }) => notes.map((note) => [note.id, note])));
  const ids = [...latest.values()].filter(({ state }) => state === 'pending').map((it) => it.id);
  const notes = withState([...latest.values()], ids, 'delivered');
  await change((state) => ({
    ...state,
    lastTurnAt: snapshot.at,
    notes: withState(state.notes, ids, 'delivered'),
    last: undefined,
  }));

  const failures = results.flatMap(({ problem }) => problem ?? []);
  const problem = failures.findLast(({ code }) => code !== 'left_out') ?? failures[0];
  const skipped = parts.length - results.length;
  if (problem && skipped > 0) problem.message += ` The other ${skipped} were not started.`;
  const sawNothing = results.every(({ outcome }) => outcome === 'not_reviewed');
  return {
    outcome: sawNothing ? 'not_reviewed' : problem ? 'partial' : outcomeOf(notes),
    notes,
    problem,
    unconfirmed: results.find((it) => it.unconfirmed)?.unconfirmed,
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    usage: {
      ...results.reduce((sum, { usage }) => addUsage(sum, usage), noUsage),
      model: results.at(-1)?.usage.model ?? '',
      durationMs: results.reduce((sum, { usage }) => sum + usage.durationMs, 0),
    },
  };
}

type Start = (keeping: Pick<ReviewContext, 'change' | 'run' | 'atOnce'>) => Promise<ReviewResult>;

/** Starts from the user's dismissals alone, and keeps its notes only so that they can be dismissed. */
async function standAlone(kit: Kit, start: Start, run?: string): Promise<ReviewResult> {
  const printed = standAloneReviews(reviewScope(kit.cwd));
  const dismissed = (await readReviewState(kit, printed))?.notes.filter(isDismissed);
  const result = await start({ change: inMemory(kit, dismissed), run, atOnce: true });
  if (result.notes.length === 0) return result;
  await updateReviewState(kit, printed, (state) => {
    const kept = state.notes.filter(isDismissed);
    const byId = new Map([...state.notes, ...result.notes].map((note) => [note.id, note]));
    for (const { id } of kept) byId.delete(id);
    const others = withState([...byId.values()], [...byId.keys()], 'delivered');
    const notes = [...kept, ...others.slice(-reviewRules.limits.keptNotes)];
    return { ...state, lastTurnAt: kit.now().toISOString(), notes };
  });
  return result;
}

async function inSession(kit: Kit, conversation: Conversation, gate: boolean, start: Start) {
  const change = (apply: StateUpdate) => updateReviewState(kit, conversation, apply);
  await change((state) => {
    const printed = state.notes.filter((note) => gate && note.state === 'delivered');
    if (printed.length === 0) return state;
    const ids = printed.map(({ id }) => id);
    return { ...state, notes: withState(state.notes, ids, 'held') };
  });
  return start({ change, run: reviewRunId(conversation), atOnce: gate });
}

export async function reviewOnRequest(kit: Kit, request: ReviewRequest): Promise<RequestedReview> {
  const { choice, worker, gate = false } = request;
  const settings = await withGuidance(kit, await loadSettings(kit));
  kit.progress('Reading the work');
  const material = await gather(kit, settings, request);
  const about = {
    omitted: material.omitted,
    subject: material.title,
    parts: material.parts.length,
  };

  // Two worktrees may both have a session called "main", and one's silence would resolve the
  // other's notes.
  const name = request.session ?? kit.now().toISOString();
  const session = {
    host: 'command',
    session: `${name}@${digest(worktreeOf(kit.cwd)).slice(0, 8)}`,
  };

  const problem = material.problem ?? (reviewsAreSuspended(kit.env) && suspended);
  if (problem) {
    const notes =
      (await readReviewState(kit, session))?.notes.filter((it) => it.state === 'held') ?? [];
    const usage = { ...noUsage, model: '', durationMs: 0 };
    return { outcome: 'not_reviewed', notes, problem, warnings: [], usage, ...about };
  }

  const start: Start = (keeping) =>
    reviewMaterial({ kit, settings, choice, ...keeping }, material, worker);
  const oneAtATime = { waitMs: settings['review.timeoutSeconds'] * 2000, signal: kit.signal };
  const result = await (request.session === undefined
    ? standAlone(kit, start, about.parts > 1 ? reviewRunId(session) : undefined)
    : withLock(kit, reviewRunId(session), () => inSession(kit, session, gate, start), oneAtATime));
  for (const warning of result.warnings) kit.warn(warning);

  const notes: RequestedReview['notes'] = [];
  for (const note of result.notes) {
    notes.push({ ...note, code: await material.code?.linesAround(note, 2) });
  }
  return { ...result, ...about, notes };
}
