import { bySeverity, isHeldAtFirst, reviewRules } from './rules.js';
import type { Severity } from './schema.js';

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
export interface Snapshot {
  id: string;
  at: string;
}

export interface Note extends Omit<RaisedNote, 'repeats'> {
  id: string;
  /** `pending` is ready for the worker, and waits only for a safe moment. */
  state: (typeof noteStates)[number];
  snapshot: Snapshot;
  /** Resolved by the user's word, and so never raised again. */
  accepted?: boolean;
}

export const noteIdPattern = 'n-[0-9a-f]{6}';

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
      (Boolean(note.quote) && note.quote === raised.quote && isHeldAtFirst(raised.severity))));

function findSame(notes: readonly Note[], raised: RaisedNote, awaited: readonly string[]) {
  const cited = notes.find(({ id }) => id === raised.repeats);
  const words = normalisedWords(cited?.text ?? raised.text);
  const hasSameWords = (note: Note) =>
    inSameFile(note, raised) && normalisedWords(note.text) === words;
  // A delivered nit that turns out to be serious is news to the worker.
  const isOutgrown = ({ state, severity }: Note) =>
    state === 'delivered' && !isHeldAtFirst(severity) && isHeldAtFirst(raised.severity);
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

export interface Review {
  raised: readonly RaisedNote[];
  /** The held notes that the advisor was shown. */
  shown: readonly string[];
  /** Only a review that saw everything and answered in full resolves by silence. */
  complete: boolean;
  /** A second look judges the blockers that it was shown, and confirms nothing else. */
  secondLook: boolean;
  snapshot: Snapshot;
  /** An id for the note that none of `taken` has. */
  newId(raised: RaisedNote, taken: readonly Note[]): string;
}

export interface Applied {
  notes: Note[];
  /** The ids that the review raised or resolved, in the advisor's order. */
  touched: string[];
}

function afterRaising(known: Note | undefined, raised: RaisedNote, review: Review, all: Note[]) {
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
  return { ...note, state: isHeldAtFirst(severity) ? 'held' : 'pending' } satisfies Note;
}

/** Hold and reconfirm: what one reply does to a conversation's notes. */
export function applyReview(before: readonly Note[], review: Review): Applied {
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
