import * as z from 'zod';
import { labelled } from './advisor.js';
import { reviewRules } from './generated/review.js';
import type { Severity } from './schemas/review.js';
import { keepEnds, oneLine, plainText } from './text.js';

export type { Severity };

/** Most serious first. */
export const severities: Severity[] = reviewRules.severities.map(({ name }) => name);

export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  severities.indexOf(a.severity) - severities.indexOf(b.severity);

export const needsConfirmation = (severity: Severity): boolean =>
  reviewRules.severities.some(({ name, held }) => name === severity && held);

export const reviewsAreSuspended = (env: Record<string, string | undefined>): boolean =>
  !/^(0|false|)$/i.test(env[reviewRules.offVariable]?.trim() ?? '');

// What the advisor is asked for. The reader takes more, since not every server obeys a schema.

export const raisedNoteSchema = z.object({
  severity: z.enum(severities),
  text: z.string(),
  file: z.string().optional(),
  quote: z.string().optional(),
  line: z.int().optional(),
  repeats: z.string().optional(),
});

export const reviewReplySchema = z.object({
  notes: z.array(raisedNoteSchema),
  readAll: z.boolean(),
  unreviewed: z.string().optional(),
});

/** The reason comes first, so that a model that writes in order has thought before it answers. */
export const secondLookSchema = (ids: readonly string[]) =>
  z.object({
    answers: z.array(z.object({ id: z.enum(ids), reason: z.string(), stands: z.boolean() })),
  });

/** A note as the advisor wrote it. `text` may be empty when it `repeats` another. */
export interface RaisedNote {
  severity: Severity;
  text: string;
  file?: string;
  quote?: string;
  /** As raised, the model's guess. Once stored, where code found the quote. */
  line?: number;
  repeats?: string;
  /** Set by code: its file or its quote exists nowhere. Such a note is shown, and closed. */
  unfounded?: boolean;
}

export const noteStates = ['held', 'pending', 'delivered', 'resolved', 'rejected'] as const;

/** The work that a review saw: a turn's id or a diff's base, and when it was read. */
export interface ReviewedWork {
  id: string;
  at: string;
}

export interface Note extends Omit<RaisedNote, 'repeats'> {
  id: string;
  /** `pending` is ready for the worker, and waits only for a safe moment. */
  state: (typeof noteStates)[number];
  snapshot: ReviewedWork;
  /** Resolved by the user's word, and so never raised again. */
  accepted?: boolean;
}

export const noteIdPattern = 'n-[0-9a-f]{6}';

const maxNotesPerReply = 30;
export const maxNoteLength = 1500;
const maxQuoteLength = 600;

/** The notes of one reply, cut to size. Where there are too many, the most serious stay. */
export function readNotes(notes: readonly RaisedNote[] = []): RaisedNote[] {
  const kept = new Set(notes.toSorted(bySeverity).slice(0, maxNotesPerReply));
  return notes
    .filter((note) => kept.has(note))
    .map(({ severity, text, file, quote, line, repeats }) => ({
      severity,
      text: keepEnds(text.trim(), maxNoteLength),
      file: oneLine(file ?? '', 300) || undefined,
      quote: quote?.trim().slice(0, maxQuoteLength) || undefined,
      line: line || undefined,
      repeats: repeats?.toLowerCase().match(noteIdPattern)?.[0],
    }));
}

export const isOpen = ({ state }: Note): boolean => state === 'held' || state === 'pending';

export const isDismissed = ({ state, accepted }: Note): boolean =>
  state === 'rejected' || accepted === true;

const filler = new RegExp(reviewRules.reading.filler, 'giu');

/** Words and operators in their order. Anything looser merges "too short" with "too long". */
export function normalisedWords(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replace(filler, ' ');
  return (plain.match(/[\p{L}\p{M}\p{N}]+|!=+|[<>=+&|%]+|-(?=\d)/gu) ?? [plain.trim()]).join(' ');
}

/** What a note's id is made from. Models reword from run to run, and the quoted code stays. */
export const noteKey = ({ file, quote, text }: RaisedNote): string =>
  `${file ?? ''}\n${normalisedWords(quote ?? text)}`;

const inSameFile = (a: RaisedNote, b: RaisedNote) => !a.file || !b.file || a.file === b.file;

/** By its id, its words or, since models reword, the code that a serious note quotes. */
export const isSameNote = (note: Note, raised: RaisedNote): boolean =>
  note.id === raised.repeats ||
  (inSameFile(note, raised) &&
    (normalisedWords(note.text) === normalisedWords(raised.text) ||
      (Boolean(note.quote) && note.quote === raised.quote && needsConfirmation(raised.severity))));

function findSame(notes: readonly Note[], raised: RaisedNote, awaited: readonly string[]) {
  const cited = notes.find(({ id }) => id === raised.repeats);
  const words = normalisedWords(cited?.text ?? raised.text);
  const hasSameWords = (note: Note) =>
    inSameFile(note, raised) && normalisedWords(note.text) === words;
  // A delivered nit that turns out to be serious is news to the worker.
  const isOutgrown = ({ state, severity }: Note) =>
    state === 'delivered' && !needsConfirmation(severity) && needsConfirmation(raised.severity);
  // A graver note on the code of a dismissed one may be another fault.
  const isAwaited = (note: Note) =>
    awaited.includes(note.id) && (!isDismissed(note) || bySeverity(note, raised) <= 0);
  const current = notes.filter((note) => !raised.text || !isOutgrown(note));
  return (
    current.find((note) => note === cited) ??
    current.findLast(hasSameWords) ??
    current.find((note) => isAwaited(note) && isSameNote(note, raised))
  );
}

export interface ReviewReply {
  raised: readonly RaisedNote[];
  /** The held notes that the advisor was shown. */
  shown: readonly string[];
  /** Only a review that saw everything and answered in full resolves by silence. */
  complete: boolean;
  /** A second look judges the blockers that it was shown, and confirms nothing else. */
  secondLook: boolean;
  snapshot: ReviewedWork;
  /** An id for the note that none of `taken` has. */
  newId(raised: RaisedNote, taken: readonly Note[]): string;
}

export interface Applied {
  notes: Note[];
  /** The ids that the review raised or resolved, in the advisor's order. */
  touched: string[];
}

function afterRaising(
  known: Note | undefined,
  raised: RaisedNote,
  review: ReviewReply,
  all: Note[],
) {
  const { severity, text, unfounded } = raised;
  const isPlaced = known && !known.unfounded && (unfounded || !(raised.file ?? raised.quote));
  const { file = known?.file, quote = known?.quote, line } = isPlaced ? known : raised;
  const seen = { file, quote, line, snapshot: review.snapshot };
  if (known?.state === 'held') {
    const worst = bySeverity(known, raised) < 0 ? known.severity : severity;
    return { ...known, ...seen, severity: worst, state: 'pending' } satisfies Note;
  }
  if (known && (known.state !== 'resolved' || known.accepted)) return known;
  if (!known && !text) return undefined;
  const id = known?.id ?? review.newId(raised, all);
  const note = { id, severity, text: known?.text ?? text, ...seen };
  if (unfounded) return { ...note, state: 'resolved', unfounded } satisfies Note;
  return { ...note, state: needsConfirmation(severity) ? 'held' : 'pending' } satisfies Note;
}

/** Hold and reconfirm: what one reply does to a conversation's notes. */
export function applyReview(before: readonly Note[], review: ReviewReply): Applied {
  const notes = new Map(before.map((note) => [note.id, note]));
  const touched = new Set<string>();
  // The user's word on a note holds for any wording of it.
  const dismissed = before.filter(isDismissed).map(({ id }) => id);
  const awaited = () => [...review.shown, ...dismissed].filter((id) => !touched.has(id));

  for (const raised of review.raised) {
    const known = findSame([...notes.values()], raised, awaited());
    // Saying a thing twice in one reply does not confirm it.
    if (known && touched.has(known.id)) continue;
    const isJudged = known ? review.shown.includes(known.id) : raised.severity === 'blocker';
    if (review.secondLook && !isJudged) continue;
    const note = afterRaising(known, raised, review, [...notes.values()]);
    if (!note) continue;
    notes.set(note.id, note);
    touched.add(note.id);
  }

  for (const id of review.complete ? review.shown : []) {
    const note = notes.get(id);
    if (note?.state !== 'held' || touched.has(id)) continue;
    notes.set(id, { ...note, state: 'resolved' });
    touched.add(id);
  }
  return { notes: withinLimit([...notes.values()]), touched: [...touched] };
}

const forgottenFirst: Note['state'][] = ['resolved', 'delivered', 'pending', 'held', 'rejected'];

function withinLimit(notes: Note[]): Note[] {
  const excess = Math.max(0, notes.length - reviewRules.limits.keptNotes);
  const rank = ({ state, accepted }: Note) => forgottenFirst.indexOf(accepted ? 'rejected' : state);
  const forgotten = notes.toSorted((a, b) => rank(a) - rank(b) || bySeverity(b, a));
  const gone = new Set(forgotten.slice(0, excess));
  return notes.filter((note) => !gone.has(note));
}

export const withState = (
  notes: readonly Note[],
  ids: readonly string[],
  state: Note['state'],
): Note[] => notes.map((note) => (ids.includes(note.id) ? { ...note, state } : note));

/** One note for any reader. Later lines are indented, so that its text cannot pose as a note. */
export function describeNote({ id, severity, text, file, line }: Note): string {
  const place = file ? `\nFile: ${oneLine(file, 300)}${line ? `:${line}` : ''}` : '';
  const body = `${plainText(text)}${place}`.replaceAll('\n', '\n  ');
  return `- [${severity.toUpperCase()}] (${id}) ${body}`;
}

export const noteHeadline = (note: Note): string =>
  describeNote({ ...note, text: oneLine(note.text, 300), file: undefined });

const opening = labelled(reviewRules.headings.advice);
const roomForRest = 80;

/** The pending notes that fit in one message, blockers first. The others stay for the next. */
export function adviceMessage(notes: readonly Note[]): { text: string; ids: string[] } | undefined {
  const pending = notes.filter(({ state }) => state === 'pending').sort(bySeverity);
  const ids: string[] = [];
  let text = opening;
  for (const note of pending) {
    const longer = `${text}\n${describeNote(note)}`;
    if (ids.length > 0 && longer.length > reviewRules.limits.message - roomForRest) break;
    text = longer;
    ids.push(note.id);
  }
  const rest = pending.length - ids.length;
  if (rest > 0) text += `\n\n${rest} more will follow in a later message.`;
  return ids.length > 0 ? { text, ids } : undefined;
}

const groupOf = ({ state, unfounded, accepted }: Note) =>
  accepted ? 'accepted' : unfounded && state === 'resolved' ? 'unfounded' : state;

const stateHeadings: Record<ReturnType<typeof groupOf>, string> = {
  delivered: 'Notes:',
  pending: 'Waiting for delivery:',
  held: 'Held until a later review confirms it:',
  unfounded: 'Unfounded, since the file or the code that it names exists nowhere:',
  resolved: 'Resolved:',
  accepted: 'Raised again, but accepted by the user:',
  rejected: 'Raised again, but rejected by the user:',
};

/** For the user: notes under a heading for each state, the most serious first. */
export const describeNotesByState = (notes: readonly Note[], describe = describeNote): string =>
  Object.entries(stateHeadings)
    .flatMap(([state, heading]) => {
      const group = notes.filter((note) => groupOf(note) === state).sort(bySeverity);
      return group.length > 0 ? [heading, ...group.map(describe)] : [];
    })
    .join('\n');
