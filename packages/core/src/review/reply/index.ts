import { reviewRules } from '../../generated/review.js';
import {
  bySeverity,
  isSameNote,
  type Note,
  needsConfirmation,
  noteIdPattern,
  type RaisedNote,
} from '../../notes.js';
import { answerIn } from '../../reply.js';
import { keepEnds, oneLine, plainText } from '../../text.js';
import { addsNothing, reportsSetback, saysAllClear } from './all-clear.js';
import { type JsonReading, notesIn, readJson } from './json.js';
import { readTagged } from './tagged.js';
import { patterns } from './vocabulary.js';

export interface Reply {
  notes: RaisedNote[];
  /** Why the reply is not a whole review. Silence means something only without a flaw. */
  flaw?: { code: 'empty_reply' | 'unreadable_reply' | 'cut_off' | 'not_read'; message: string };
}

const { limits } = reviewRules;
const fenceLine = /^(?:```|~~~)\w*$/m;
const noteId = new RegExp(noteIdPattern, 'i');

/** A lone code block with no note around it holds the review itself. */
function unwrapped(text: string): string {
  const parts = text.split(fenceLine);
  const isWrapper = parts.length === 3 && readTagged(text).notes.length === 0;
  return isWrapper ? parts.join('\n---\n').replace(/^\s*---\s*/, '') : text;
}

/** Whichever form the reply takes first counts, since a note may quote the other form. */
function readForm(text: string): JsonReading & { structured: boolean; outside?: string } {
  const body = unwrapped(text);
  const json = readJson(body);
  const startsAsJson = /^(```\w*\s*)?(\{|\[\s*[{"\]])/.test(body);
  const tagged = readTagged(json && startsAsJson ? json.prose : body);
  if (json && startsAsJson) {
    return { ...json, notes: [...json.notes, ...tagged.notes], structured: true };
  }
  const tagsAreInJson = json && readTagged(json.prose).notes.length === 0;
  if (json && (tagged.notes.length === 0 || tagsAreInJson)) return { ...json, structured: true };
  const structured =
    !tagged.notes.every(raisesNothing) || (tagged.notes.length > 0 && addsNothing(tagged.prose));
  return { ...tagged, malformed: false, structured };
}

const isBare = (text: string) => text.length < 80 && patterns.bareNote.test(text);

function raisesNothing({ text }: RaisedNote): boolean {
  const [first = '', ...others] = text.split(/[.;] /);
  const rest = others.join('. ');
  return (
    (patterns.emptyNote.test(first) && (isBare(rest) || addsNothing(rest))) ||
    patterns.withdrawn.test(text)
  );
}

// Only in the first person: "Cannot read the file when …" may well be a finding.
const admitsNotReading = ({ text }: RaisedNote) =>
  /^I\b/.test(text) && patterns.couldNotRead.test(text.slice(0, 80));

const bounded = ({ severity, text, file, quote, line, repeats }: RaisedNote): RaisedNote => ({
  severity,
  text: keepEnds(plainText(text), limits.noteText),
  file: file && oneLine(file, 300),
  quote: quote && plainText(quote).slice(0, limits.quote),
  line,
  repeats: noteId.exec(repeats ?? '')?.[0].toLowerCase(),
});

function mostSerious(notes: RaisedNote[]): RaisedNote[] {
  const kept = new Set(notes.toSorted(bySeverity).slice(0, limits.notesPerReview));
  return notes.filter((note) => kept.has(note));
}

/** The notes that another kind of reply carries in a field, held to the limits of a review's. */
export const readNotes = (value: unknown): RaisedNote[] =>
  mostSerious(
    notesIn([value ?? []].flat())
      .flatMap((note) => (note ? bounded(note) : []))
      .filter(
        (note) => (note.repeats || (note.text && !isBare(note.text))) && !raisesNothing(note),
      ),
  );

/** The advisor's field decides. Only a reply without it is judged by the words around its JSON. */
function admissionIn(form: ReturnType<typeof readForm>): string | undefined {
  const { readAll, unreviewed, notes, prose, outside = '' } = form;
  if (unreviewed && !patterns.emptyNote.test(unreviewed)) return unreviewed;
  if (readAll === false) return 'it gave no reason';
  if (patterns.couldNotRead.test(prose)) return prose;
  const isSilent = !readAll && notes.length === 0 && !form.answers;
  return isSilent && reportsSetback(outside) ? outside : notes.find(admitsNotReading)?.text;
}

function read(reply: string, known: readonly { id: string }[]) {
  const { text, unfinished } = answerIn(reply.slice(0, limits.reply));
  const form = readForm(text);
  const all = form.notes.map(bounded);
  const citesNothing = ({ text, repeats }: RaisedNote) =>
    (!text || isBare(text)) && !known.some(({ id }) => id === repeats);
  const raised = all.filter(
    (note) => !raisesNothing(note) && !admitsNotReading(note) && !citesNothing(note),
  );
  const notes = mostSerious(raised);

  function findFlaw(): Reply['flaw'] {
    const admission = admissionIn(form);
    if (admission) {
      const message = `The advisor could not read its input: "${oneLine(admission, 200)}"`;
      return { code: 'not_read', message };
    }
    if (unfinished || form.cutOff || reply.length > limits.reply || notes.length < raised.length) {
      return { code: 'cut_off', message: "The advisor's reply was cut off." };
    }
    if (!text) return { code: 'empty_reply', message: "The advisor's reply was empty." };
    const isReview = !form.malformed && (form.structured || saysAllClear(text));
    return isReview && !all.some(citesNothing) ? undefined : notAReview(text);
  }
  return { notes, flaw: findFlaw(), answers: form.answers, isSilent: form.notes.length === 0 };
}

const notAReview = (text: string): Reply['flaw'] => ({
  code: 'unreadable_reply',
  message: `The advisor's reply is not a review: "${oneLine(text, 200)}"`,
});

/** Reads the JSON that was asked for, or tagged text however a model dresses it. */
export function readReply(reply: string, known: readonly { id: string }[] = []): Reply {
  const { notes, answers, isSilent, ...found } = read(reply, known);
  const flaw = found.flaw ?? (answers?.length && isSilent ? notAReview(reply) : undefined);
  return flaw ? { notes, flaw } : { notes };
}

/**
 * Whether each shown note stands. One that the reply leaves in doubt is missing from `stands`.
 * A reply in the form of a review answers by what it raises again.
 */
export function readSecondLook(reply: string, shown: readonly Note[]) {
  const { notes, answers, flaw } = read(reply, shown);
  const [only] = notes;
  // Asked about one note and told to raise nothing else, a model that raises one means that one.
  const rewords = ({ file }: Note) =>
    shown.length === 1 &&
    notes.length === 1 &&
    only !== undefined &&
    needsConfirmation(only.severity) &&
    (!file || !only.file || file === only.file);
  const hasStranger = notes.some(
    (raised) =>
      needsConfirmation(raised.severity) && !shown.some((note) => isSameNote(note, raised)),
  );
  const stands = new Map<string, boolean>();
  for (const note of shown) {
    const answer = answers?.findLast(({ id }) => id === note.id);
    const isRaised = !answer && (notes.some((it) => isSameNote(note, it)) || rewords(note));
    if (answer?.stands || isRaised) stands.set(note.id, true);
    else if (!flaw && (answer || (!answers && !hasStranger))) stands.set(note.id, false);
  }
  const open = shown.filter(({ id }) => !stands.has(id)).map(({ id }) => id);
  const message = `The advisor gave no answer for ${open.join(', ')}.`;
  return { stands, flaw: open.length > 0 ? (flaw ?? { code: 'unanswered', message }) : undefined };
}
