import { bySeverity, isHeldAtFirst, reviewRules } from './rules.js';
import type { Severity } from './schema.js';

/** A note as the advisor wrote it. `text` may be empty when it `repeats` another. */
export interface RaisedNote {
  severity: Severity;
  text: string;
  file?: string;
  quote?: string;
  repeats?: string;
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
}

export const noteIdPattern = 'n-[0-9a-f]{6}';

export const isOpen = ({ state }: Note): boolean => state === 'held' || state === 'pending';

const filler = new RegExp(reviewRules.reading.filler, 'giu');

/** Words and operators in their order. Anything looser merges "too short" with "too long". */
export function normalisedWords(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replace(filler, ' ');
  return (plain.match(/[\p{L}\p{M}\p{N}]+|!=+|[<>=+&|%]+|-(?=\d)/gu) ?? [plain.trim()]).join(' ');
}

function findSame(notes: readonly Note[], raised: RaisedNote): Note | undefined {
  const cited = notes.find(({ id }) => id === raised.repeats);
  const words = normalisedWords(cited?.text ?? raised.text);
  const hasSameWords = ({ text, file }: Note) =>
    (!file || !raised.file || file === raised.file) && normalisedWords(text) === words;
  // A delivered nit that turns out to be serious is news to the worker.
  const isOutgrown = ({ state, severity }: Note) =>
    state === 'delivered' && !isHeldAtFirst(severity) && isHeldAtFirst(raised.severity);
  const current = notes.filter((note) => !raised.text || !isOutgrown(note));
  return current.find((note) => note === cited) ?? current.findLast(hasSameWords);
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
  newId(): string;
}

export interface Applied {
  notes: Note[];
  /** The ids that the review raised or resolved, in the advisor's order. */
  touched: string[];
}

function afterRaising(known: Note | undefined, raised: RaisedNote, review: Review) {
  const { severity, text, file = known?.file, quote = known?.quote } = raised;
  const seen = { file, quote, snapshot: review.snapshot };
  if (known?.state === 'held') {
    const worst = bySeverity(known, raised) < 0 ? known.severity : severity;
    return { ...known, ...seen, severity: worst, state: 'pending' } satisfies Note;
  }
  if (known && known.state !== 'resolved') return known;
  const state = isHeldAtFirst(severity) ? 'held' : 'pending';
  const note = { id: known?.id ?? review.newId(), severity, text: known?.text ?? text };
  return note.text ? ({ ...note, ...seen, state } satisfies Note) : undefined;
}

/** Hold and reconfirm: what one reply does to a conversation's notes. */
export function applyReview(before: readonly Note[], review: Review): Applied {
  const notes = new Map(before.map((note) => [note.id, note]));
  const touched = new Set<string>();

  for (const raised of review.raised) {
    const known = findSame([...notes.values()], raised);
    // Saying a thing twice in one reply does not confirm it.
    if (known && touched.has(known.id)) continue;
    const isJudged = known ? review.shown.includes(known.id) : raised.severity === 'blocker';
    if (review.secondLook && !isJudged) continue;
    const note = afterRaising(known, raised, review);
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
  const rank = ({ state }: Note) => forgottenFirst.indexOf(state);
  const forgotten = notes.toSorted((a, b) => rank(a) - rank(b) || bySeverity(b, a));
  const gone = new Set(forgotten.slice(0, excess));
  return notes.filter((note) => !gone.has(note));
}

export const withState = (
  notes: readonly Note[],
  ids: readonly string[],
  state: Note['state'],
): Note[] => notes.map((note) => (ids.includes(note.id) ? { ...note, state } : note));
