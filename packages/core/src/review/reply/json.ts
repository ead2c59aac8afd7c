import { reviewRules } from '../../generated/review.js';
import type { RaisedNote } from '../../notes.js';
import { type Fields, fieldsOf, firstText, flagOf, isNull, nextJson, textOf } from '../../reply.js';
import type { Severity } from '../../schemas/review.js';
import { readTagged } from './tagged.js';
import { severityNamed } from './vocabulary.js';

export interface JsonReading {
  notes: RaisedNote[];
  cutOff: boolean;
  /** Something stood where a note belongs and was not one. */
  malformed: boolean;
  /** The advisor's own word on whether it read all its input, and on why not. */
  readAll?: boolean;
  unreviewed?: string;
  /** A second look's answers: whether the note of each id stands. */
  answers?: { id: string; stands: boolean }[];
  /** What the reply says beside its notes. */
  prose: string;
}

const { listKeys, textKeys, severityKeys } = reviewRules.reading;
const deepest = 8;

function noteFrom(fields: Fields, implied?: Severity): RaisedNote | undefined {
  const named = severityKeys.map((key) => severityNamed(textOf(fields[key]) ?? '')).find(Boolean);
  const text = [fields.title, firstText(fields, textKeys), fields.fix, fields.suggestion]
    .map(textOf)
    .filter(Boolean)
    .join('\n');
  const repeats = textOf([fields.repeats].flat()[0]) ?? textOf(fields.id);
  if (!text && !repeats) return undefined;
  const given = [firstText(fields, ['file', 'path']), textOf(fields.quote)];
  const [file, quote] = given.map((it) => (isNull(it) ? undefined : it));
  const line = Number(/^\d{1,7}\b/.exec(`${fields.line}`)?.[0]) || undefined;
  // An unknown severity is held, so it neither interrupts the worker nor gets lost.
  return { severity: named ?? implied ?? 'concern', text, file, quote, line, repeats };
}

/** The notes of a JSON list. An item that is no note gives undefined. */
export const notesIn = (items: unknown[], implied?: Severity): (RaisedNote | undefined)[] =>
  items.flatMap((item) => {
    const text = textOf(item);
    const tagged = text ? readTagged(text).notes : [];
    return tagged.length > 0 ? tagged : [noteFrom(fieldsOf(item) ?? { text }, implied)];
  });

function addNotes(reading: JsonReading, items: unknown[], implied?: Severity): true {
  for (const note of notesIn(items, implied)) {
    if (note) reading.notes.push(note);
    else reading.malformed = true;
  }
  return true;
}

function addAnswers(reading: JsonReading, items: unknown[]): true {
  reading.answers ??= [];
  for (const fields of items.map(fieldsOf)) {
    const [id, stands] = [textOf(fields?.id), flagOf(fields?.stands)];
    if (id && stands !== undefined) reading.answers.push({ id: id.toLowerCase(), stands });
  }
  return true;
}

/** Adds what the value holds, and says whether it was a review at all. */
function collect(reading: JsonReading, value: unknown, depth = 0): boolean {
  const fields = fieldsOf(value);
  if (Array.isArray(value) || (fields && ('severity' in fields || 'repeats' in fields))) {
    return addNotes(reading, [value].flat());
  }
  if (!fields || depth > deepest) return false;
  let found = false;
  for (const [key, inner] of Object.entries(fields)) {
    const implied = severityNamed(key);
    if (Array.isArray(inner) && (implied || listKeys.includes(key))) {
      found = addNotes(reading, inner, implied);
    } else if (Array.isArray(inner) && key === 'answers') found = addAnswers(reading, inner);
    else if (/^read_?all$/.test(key)) reading.readAll ??= flagOf(inner);
    else if (key === 'unreviewed' || key === 'error') {
      reading.unreviewed ??= inner === true ? 'it gave no reason' : textOf(inner);
    } else if (fieldsOf(inner)) found = collect(reading, inner, depth + 1) || found;
    else reading.prose += `\n${textOf(inner) ?? ''}`;
  }
  return found;
}

/** Every JSON value in the text that holds notes. Undefined when there is none. */
export function readJson(text: string): (JsonReading & { outside: string }) | undefined {
  const reading: JsonReading = { notes: [], cutOff: false, malformed: false, prose: '' };
  let found = false;
  let outside = '';
  let from = 0;
  for (let json = nextJson(text); json; json = nextJson(text, from)) {
    outside += `${text.slice(from, json.start)}\n`;
    reading.cutOff = json.end === undefined;
    found = collect(reading, json.value) || found;
    if (json.value === undefined && !reading.cutOff) reading.malformed = true;
    from = json.end ?? text.length;
  }
  outside += text.slice(from);
  const isReview = found || reading.cutOff || reading.unreviewed || reading.readAll === false;
  return isReview ? { ...reading, outside, prose: `${reading.prose}\n${outside}` } : undefined;
}
