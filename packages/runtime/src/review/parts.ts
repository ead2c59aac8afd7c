// Splits a change into parts that each fit one call, and reviews them at the same time.
import { fenced, type Problem } from '@advisor-kit/core';
import { isPending, type Note, withState } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import type { Evidence, Omission } from '../workspace/changed-files.js';
import { showChangeInParts } from '../workspace/show-change.js';
import { describeSurroundings } from '../workspace/surroundings.js';
import { type ChangedCode, changedCode } from './locate.js';
import {
  type ReviewContext,
  type ReviewOptions,
  type ReviewResult,
  review,
  totalUsage,
  verdictOf,
} from './review.js';
import type { NoteStore } from './state.js';
import type { Subject } from './subject.js';

/** The work, in parts that each fit one call. */
export interface ReviewInput extends Pick<Subject, 'id' | 'title' | 'after'> {
  parts: (Evidence & { paths?: string[] })[];
  /** The files that the parts show. */
  paths: string[];
  omitted: Omission[];
  /** Why there are no parts. */
  problem?: Problem;
  code?: ChangedCode;
}

export type PartsContext = Pick<ReviewContext, 'kit' | 'settings' | 'options' | 'confirmNow'>;

const maxParts = 50;
const { openings, partsAtOnce } = reviewRules.onRequest;

export const focusSection = (focus?: string) => focus && `${openings.focus}\n${fenced(focus)}`;

/** A `gate` fails on whatever is left out, so it does not pay for several parts to learn that. */
export async function splitIntoParts(
  kit: Kit,
  settings: Settings,
  subject: Subject,
  { focus, gate }: { focus?: string; gate?: boolean } = {},
): Promise<ReviewInput> {
  const { id, title, opening, change, before, after } = subject;
  const maxLength = settings['review.partSize'];
  const shown = await showChangeInParts(kit, change, { maxLength, maxParts });
  const { omitted, gaps } = shown.at(-1) ?? shown[0];
  const refused = (problem: Problem) => ({ id, title, parts: [], paths: [], omitted, problem });
  if (!shown[0].patch) {
    return refused({
      code: gaps.length > 0 ? 'nothing_readable' : 'nothing_to_review',
      message: `There is nothing ${omitted.length > 0 ? 'that the advisor could read' : 'to review'} in ${title}.`,
      remedy: 'To review the last commit, run `advisor review --commit HEAD`.',
    });
  }
  if (gate && gaps.length > 0 && shown.length > 1) {
    return refused({
      code: 'left_out',
      message: `Nothing was spent, since the gate would fail on what is left out: ${gaps.join('; ')}.`,
      remedy: 'Narrow the review with --path or --exclude, or run it without --fail-on.',
    });
  }

  const parts: ReviewInput['parts'] = [];
  for (const { text, gaps, paths } of shown) {
    const own = { files: change.files.filter(({ path }) => paths.includes(path)) };
    const sections = [
      `${opening}\n${text}`,
      after && (await describeSurroundings(kit, settings, { change: own, before, after })),
      focusSection(focus),
      shown.length > 1 && `This is part ${parts.length + 1} of ${shown.length}. ${openings.part}`,
    ];
    parts.push({ text: sections.filter(Boolean).join('\n\n'), gaps, paths });
  }
  const paths = [...new Set(shown.flatMap((part) => part.paths))];
  return { id, title, after, parts, paths, omitted, code: changedCode(kit, settings, subject) };
}

/** Parts are reviewed at the same time, so each update waits for the one before. */
export function notesInMemory(initial: Note[] = []): NoteStore {
  let notes = Promise.resolve(initial);
  return (update) => {
    notes = notes.then(update);
    return notes;
  };
}

export function notStarted(problem: Problem, notes: Note[] = []): ReviewResult {
  return { outcome: 'not_reviewed', problem, notes, usage: { ...totalUsage([]), model: '' } };
}

/** After these problems the next part is still reviewed. Any other would only happen again. */
const affectsOnePart = /^(left_out|not_read|cut_off|\w+_reply|tool_limit)$/;

/** Reviews several parts at once. The caller gets the confirmed notes, so they count as delivered. */
export async function reviewParts(
  context: PartsContext,
  input: ReviewInput,
  updateNotes: NoteStore,
) {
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
  await Promise.all(Array.from({ length: partsAtOnce }, reviewWaitingParts));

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
