// The notes that an advisor raises: their states, what a review does to them, and their wording.
import * as z from 'zod';
import { labelled } from './advisor.js';
import { reviewRules } from './generated/review.js';
import { keepEnds, oneLine, plainText } from './text.js';

/** Most serious first. */
export const severities = ['blocker', 'concern', 'nit'] as const;
export type Severity = (typeof severities)[number];

export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  severities.indexOf(a.severity) - severities.indexOf(b.severity);

/** A serious note reaches the worker only once the advisor has raised it twice. */
export const needsConfirmation = (severity: Severity): boolean => severity !== 'nit';

export const reviewsAreSuspended = (env: Record<string, string | undefined>): boolean =>
  !/^(0|false|)$/i.test(env[reviewRules.offVariable]?.trim() ?? '');

/** The part of a brief that says what a note is, and how to write one. */
export const noteBrief = [
  reviewRules.note,
  ...severities.map((name) => `- ${name}: ${reviewRules.severities[name]}`),
  reviewRules.noteFormat,
].join('\n');

/** A note as the advisor writes it. */
export const raisedNoteSchema = z.object({
  severity: z.enum(severities),
  /** May be empty when the note `repeats` another. */
  text: z.string(),
  /** The input, and the expected and the actual result. */
  trigger: z.string().optional(),
  file: z.string().optional(),
  quote: z.string().optional(),
  /** As raised, the model's guess. Once stored, where code found the quote. */
  line: z.int().optional(),
  repeats: z.string().optional(),
});

/** `unfounded` is set by code: the quoted code exists nowhere. The note is shown, and closed. */
export type RaisedNote = z.infer<typeof raisedNoteSchema> & { unfounded?: boolean };

export const noteSchema = z.object({
  id: z.string(),
  ...raisedNoteSchema.omit({ repeats: true }).shape,
  unfounded: z.boolean().optional(),
  /** The user knows of this fault. It fails no gate, and stays a finding until it is fixed. */
  accepted: z.boolean().optional(),
  /** Why the user rejected it. */
  reason: z.string().optional(),
  /** `held` means unconfirmed. `pending` is ready for the worker, and waits for a safe moment. */
  state: z.enum(['held', 'pending', 'delivered', 'resolved', 'rejected']),
  /** The work that the review saw: a turn's id or a diff's base, and when it was read. */
  snapshot: z.object({ id: z.string(), at: z.string() }),
});
export type Note = z.infer<typeof noteSchema>;

export const noteIdPattern = 'n-[0-9a-f]{6}';
/** In one conversation, beside those that the user has decided on. */
export const maxKeptNotes = 200;
const maxNotesPerReply = 30;
export const maxNoteLength = 1500;
const maxQuoteLength = 600;
const maxTriggerLength = 800;

/** The notes of one reply, cut to size. Where there are too many, the most serious stay. */
export function readNotes(notes: readonly RaisedNote[] = []): RaisedNote[] {
  const kept = new Set(notes.toSorted(bySeverity).slice(0, maxNotesPerReply));
  return notes
    .filter((note) => kept.has(note))
    .map(({ severity, text, trigger, file, quote, line, repeats }) => ({
      severity,
      text: keepEnds(text.trim(), maxNoteLength),
      trigger: keepEnds(trigger?.trim() ?? '', maxTriggerLength) || undefined,
      file: oneLine(file ?? '', 300) || undefined,
      quote: quote?.trim().slice(0, maxQuoteLength) || undefined,
      line: line || undefined,
      repeats: repeats?.toLowerCase().match(noteIdPattern)?.[0],
    }));
}

export const isUnconfirmed = ({ state }: Note): boolean => state === 'held';
export const isPending = ({ state }: Note): boolean => state === 'pending';
export const isOpen = (note: Note): boolean => isUnconfirmed(note) || isPending(note);

export const isRejected = ({ state }: Note): boolean => state === 'rejected';
export const isDecided = (note: Note): boolean => isRejected(note) || note.accepted === true;

/** Words and operators in their order. Anything looser merges "too short" with "too long". */
function normalisedWords(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase();
  return (plain.match(/[\p{L}\p{M}\p{N}]+|!=+|[<>=+&|%]+|-(?=\d)/gu) ?? [plain.trim()]).join(' ');
}

/** What a note's id is made from. Models reword from run to run, and the quoted code stays. */
export const noteKey = ({ file, quote, text }: RaisedNote): string =>
  `${file ?? ''}\n${normalisedWords(quote ?? text)}`;

export const inSameFile = (a: RaisedNote, b: RaisedNote) => !a.file || !b.file || a.file === b.file;

/** By its id, its words or, since models reword, the code that a serious note quotes. */
export const isSameNote = (note: Note, raised: RaisedNote): boolean =>
  note.id === raised.repeats ||
  (inSameFile(note, raised) &&
    (normalisedWords(note.text) === normalisedWords(raised.text) ||
      (Boolean(note.quote) && note.quote === raised.quote && needsConfirmation(raised.severity))));

/**
 * A decision covers one finding, and equal lines of code may hold different faults. So a decided note
 * is matched only by the advisor's word that it is the same, or by equal words about equal code.
 */
function findSame(notes: readonly Note[], raised: RaisedNote, expected: readonly string[]) {
  const isCited = (note: Note) =>
    note.id === raised.repeats && (!isDecided(note) || inSameFile(note, raised));
  const words = normalisedWords(notes.find(isCited)?.text ?? raised.text);
  const hasSameWords = (note: Note) =>
    inSameFile(note, raised) &&
    normalisedWords(note.text) === words &&
    (!isDecided(note) || !note.quote || !raised.quote || note.quote === raised.quote);
  // A delivered nit that turns out to be serious is news to the worker.
  const isSuperseded = ({ state, severity }: Note) =>
    state === 'delivered' && !needsConfirmation(severity) && needsConfirmation(raised.severity);
  const current = notes.filter((note) => !raised.text || !isSuperseded(note));
  return (
    current.find(isCited) ??
    current.findLast(hasSameWords) ??
    current.find((it) => expected.includes(it.id) && !isDecided(it) && isSameNote(it, raised))
  );
}

export interface ReviewReply {
  raised: readonly RaisedNote[];
  /** The unconfirmed notes that the advisor was shown. */
  shown: readonly string[];
  /** Only a review that saw everything and answered in full resolves by silence. */
  complete: boolean;
  snapshot: Note['snapshot'];
  /** An id for the note that none of `taken` has. */
  newId(raised: RaisedNote, taken: readonly Note[]): string;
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
  const trigger = raised.trigger ?? known?.trigger;
  const seen = { trigger, file, quote, line, snapshot: review.snapshot };
  if (known?.state === 'held') {
    const worst = bySeverity(known, raised) < 0 ? known.severity : severity;
    // Where only the quote is the same, this may be another fault, and its words must not be lost.
    const isSame = raised.repeats || normalisedWords(text) === normalisedWords(known.text);
    const words = isSame ? known.text : text;
    return { ...known, ...seen, text: words, severity: worst, state: 'pending' } satisfies Note;
  }
  if (known && known.state !== 'resolved') return known;
  if (!known && !text) return undefined;
  const id = known?.id ?? review.newId(raised, all);
  const note = { id, severity, text: known?.text ?? text, accepted: known?.accepted, ...seen };
  if (unfounded) return { ...note, state: 'resolved', unfounded } satisfies Note;
  return { ...note, state: needsConfirmation(severity) ? 'held' : 'pending' } satisfies Note;
}

/** What one reply does to the notes. `touched` has the ids that it raised or resolved. */
export function applyReview(before: readonly Note[], review: ReviewReply) {
  const notes = new Map(before.map((note) => [note.id, note]));
  const touched = new Set<string>();
  const expected = () => review.shown.filter((id) => !touched.has(id));

  // The most serious go first, so that a nit never stands in for a blocker with the same words.
  for (const raised of review.raised.toSorted(bySeverity)) {
    // In one reply, the same words about other code are a second fault.
    const isOther = ({ id, quote }: Note) =>
      touched.has(id) && id !== raised.repeats && quote && raised.quote && quote !== raised.quote;
    const candidates = [...notes.values()].filter((note) => !isOther(note));
    const known = findSame(candidates, raised, expected());
    // Saying a thing twice in one reply does not confirm it.
    if (known && touched.has(known.id)) continue;
    const note = afterRaising(known, raised, review, [...notes.values()]);
    if (!note) continue;
    notes.set(note.id, note);
    touched.add(note.id);
  }

  for (const id of review.complete ? review.shown : []) {
    const note = notes.get(id);
    // The user has said that an accepted note is right, so silence is not enough.
    if (note?.state !== 'held' || note.accepted || touched.has(id)) continue;
    notes.set(id, { ...note, state: 'resolved' });
    touched.add(id);
  }
  return { notes: withinLimit([...notes.values()]), touched: [...touched] };
}

const forgottenFirst: Note['state'][] = ['resolved', 'delivered', 'pending', 'held'];

/** What the user has decided is never forgotten. */
export function withinLimit(notes: Note[]): Note[] {
  const rank = ({ state }: Note) => forgottenFirst.indexOf(state);
  const forgotten = notes
    .filter((note) => !isDecided(note))
    .sort((a, b) => rank(a) - rank(b) || bySeverity(b, a));
  const excess = Math.max(0, forgotten.length - maxKeptNotes);
  const gone = new Set(forgotten.slice(0, excess));
  return notes.filter((note) => !gone.has(note));
}

/** Moves the chosen notes to `state`. Returns the same list when there are none, so nothing is stored. */
export const withState = (
  notes: Note[],
  state: Note['state'],
  isChosen: (note: Note) => boolean,
) =>
  notes.some(isChosen) ? notes.map((note) => (isChosen(note) ? { ...note, state } : note)) : notes;

export const textWithTrigger = ({ text, trigger }: Pick<Note, 'text' | 'trigger'>): string =>
  trigger ? `${text}\nTrigger: ${trigger}` : text;

/** One note for any reader. Later lines are indented, so that its text cannot pose as a note. */
export function describeNote(note: Note): string {
  const { id, severity, file, line } = note;
  const place = file ? `\nFile: ${oneLine(file, 300)}${line ? `:${line}` : ''}` : '';
  const reason = note.reason ? `\nRejected because: ${oneLine(note.reason)}` : '';
  const body = `${plainText(textWithTrigger(note))}${place}${reason}`.replaceAll('\n', '\n  ');
  return `- [${severity.toUpperCase()}] (${id}) ${body}`;
}

export const noteHeadline = (note: Note): string =>
  describeNote({ ...note, text: oneLine(note.text, 300), trigger: undefined, file: undefined });

const opening = labelled(reviewRules.headings.advice);
/** Hermes swaps a context above 10,000 characters for a pointer to a file. */
export const maxMessageLength = 6000;
const roomForRest = 80;

/** The pending notes that fit in one message, blockers first. The others stay for the next. */
export function adviceMessage(notes: readonly Note[]): { text: string; ids: string[] } | undefined {
  const pending = notes.filter(isPending).sort(bySeverity);
  const ids: string[] = [];
  let text = opening;
  for (const note of pending) {
    const longer = `${text}\n${describeNote(note)}`;
    if (ids.length > 0 && longer.length > maxMessageLength - roomForRest) break;
    text = longer;
    ids.push(note.id);
  }
  const rest = pending.length - ids.length;
  if (rest > 0) text += `\n\n${rest} more will follow in a later message.`;
  return ids.length > 0 ? { text, ids } : undefined;
}

const groupOf = ({ state, unfounded, accepted }: Note) =>
  accepted && state !== 'resolved'
    ? 'accepted'
    : unfounded && state === 'resolved'
      ? 'unfounded'
      : state;

const stateHeadings: Record<ReturnType<typeof groupOf>, string> = {
  delivered: 'Notes:',
  pending: 'Confirmed, and not yet with a worker:',
  accepted: 'Accepted by the user, and not fixed yet:',
  held: 'Unconfirmed until a later review raises it again:',
  unfounded: 'Unfounded, since the code that it quotes exists nowhere:',
  resolved: 'Fixed, or withdrawn by the advisor:',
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
