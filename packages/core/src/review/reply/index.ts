import { keepEnds, oneLine, plainText } from '../../text.js';
import { noteIdPattern, type RaisedNote } from '../notes.js';
import { bySeverity, reviewRules } from '../rules.js';
import { addsNothing, saysAllClear } from './all-clear.js';
import { type JsonReading, readJson } from './json.js';
import { readTagged } from './tagged.js';
import { patterns } from './vocabulary.js';

export interface Reply {
  notes: RaisedNote[];
  /** Why the reply is not a whole review. Silence means something only without a flaw. */
  flaw?: { code: 'empty_reply' | 'unreadable_reply' | 'cut_off' | 'not_read'; message: string };
}

const { limits, reading } = reviewRules;
const thinkingTag = `(?:${reading.thinkingTags.join('|')})>`;
const thinkingStart = new RegExp(`^[ \\t]{0,8}<${thinkingTag}`, 'im');
const thinkingEnd = new RegExp(`(?<!\`)</${thinkingTag}(?!\`)`, 'i');
const loneThinkingEnd = new RegExp(`^</${thinkingTag}|</${thinkingTag}$`, 'im');
const fenceLine = /^(?:```|~~~)\w*$/m;
const noteId = new RegExp(noteIdPattern, 'i');

/** Some servers drop the opening tag, so a closing one alone also ends the thinking. */
function withoutThinking(reply: string): { text: string; unfinished: boolean } {
  let text = '';
  let rest = reply;
  const lone = thinkingStart.test(rest) ? null : loneThinkingEnd.exec(rest);
  if (lone) rest = rest.slice(lone.index + lone[0].length);
  for (let start = thinkingStart.exec(rest); start; start = thinkingStart.exec(rest)) {
    text += rest.slice(0, start.index);
    const end = thinkingEnd.exec(rest.slice(start.index));
    if (!end) return { text: text.trim(), unfinished: true };
    rest = rest.slice(start.index + end.index + end[0].length);
  }
  return { text: (text + rest).trim(), unfinished: false };
}

/** A lone code block with no note around it holds the review itself. */
function unwrapped(text: string): string {
  const parts = text.split(fenceLine);
  const isWrapper = parts.length === 3 && readTagged(text).notes.length === 0;
  return isWrapper ? parts.join('\n---\n').replace(/^\s*---\s*/, '') : text;
}

/** Whichever form the reply takes first counts, since a note may quote the other form. */
function readForm(text: string): JsonReading & { structured: boolean } {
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

const bounded = ({ severity, text, file, quote, repeats }: RaisedNote): RaisedNote => ({
  severity,
  text: keepEnds(plainText(text), limits.noteText),
  file: file && oneLine(file, 300),
  quote: quote && plainText(quote).slice(0, limits.quote),
  repeats: noteId.exec(repeats ?? '')?.[0].toLowerCase(),
});

function mostSerious(notes: RaisedNote[]): RaisedNote[] {
  const kept = new Set(notes.toSorted(bySeverity).slice(0, limits.notesPerReview));
  return notes.filter((note) => kept.has(note));
}

/** Reads the JSON that was asked for, or tagged text however a model dresses it. */
export function readReply(reply: string, known: readonly { id: string }[] = []): Reply {
  const { text, unfinished } = withoutThinking(plainText(reply.slice(0, limits.reply)));
  const form = readForm(text);
  const all = form.notes.map(bounded);
  const citesNothing = ({ text, repeats }: RaisedNote) =>
    (!text || isBare(text)) && !known.some(({ id }) => id === repeats);
  const raised = all.filter(
    (note) => !raisesNothing(note) && !admitsNotReading(note) && !citesNothing(note),
  );
  const notes = mostSerious(raised);
  const flawed = (code: NonNullable<Reply['flaw']>['code'], message: string): Reply => ({
    notes,
    flaw: { code, message },
  });

  const admission =
    form.unreviewed ??
    all.find(admitsNotReading)?.text ??
    (patterns.couldNotRead.test(form.prose) ? form.prose : undefined);
  if (admission) {
    return flawed('not_read', `The advisor could not read its input: "${oneLine(admission, 200)}"`);
  }
  if (unfinished || form.cutOff || reply.length > limits.reply || notes.length < raised.length) {
    return flawed('cut_off', "The advisor's reply was cut off.");
  }
  if (!text) return flawed('empty_reply', "The advisor's reply was empty.");
  if (form.malformed || all.some(citesNothing) || !(form.structured || saysAllClear(text))) {
    const message = `The advisor's reply is not a review: "${oneLine(text, 200)}"`;
    return flawed('unreadable_reply', message);
  }
  return { notes };
}
