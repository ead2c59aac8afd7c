import { jsonrepair } from 'jsonrepair';
import type { RaisedNote } from '../notes.js';
import { reviewRules } from '../rules.js';
import type { Severity } from '../schema.js';
import { readTagged } from './tagged.js';
import { severityNamed } from './vocabulary.js';

export interface JsonReading {
  notes: RaisedNote[];
  cutOff: boolean;
  /** Something stood where a note belongs and was not one. */
  malformed: boolean;
  /** The advisor's own word that it reviewed nothing. */
  unreviewed?: string;
  /** What the reply says beside its notes. */
  prose: string;
}

const { listKeys, textKeys, severityKeys } = reviewRules.reading;
const deepest = 8;

/** Where the value at `start` ends, and where the last object inside it does. */
function scan(text: string, start: number): { end?: number; lastObjectEnd?: number } {
  let depth = 0;
  let quote = '';
  let lastObjectEnd: number | undefined;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (quote) {
      if (character === '\\') at++;
      else if (character === quote) quote = '';
    } else if (character === '"' || character === "'") quote = character;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') {
      if (--depth === 0) return { end: at + 1 };
      if (character === '}') lastObjectEnd = at + 1;
    }
  }
  return { lastObjectEnd };
}

function parseLoosely(text: string): unknown {
  for (const repair of [String, jsonrepair]) {
    try {
      return JSON.parse(repair(text));
    } catch {}
  }
  return undefined;
}

const textOf = (value: unknown) => (typeof value === 'string' && value.trim()) || undefined;
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const lowerKeys = (record: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key.toLowerCase(), value]));
const firstText = (record: Record<string, unknown>, keys: string[]) =>
  keys.map((key) => textOf(record[key])).find(Boolean);

function noteFrom(record: Record<string, unknown>, implied?: Severity): RaisedNote | undefined {
  const named = severityKeys.map((key) => severityNamed(textOf(record[key]) ?? '')).find(Boolean);
  const text = [record.title, firstText(record, textKeys), record.fix, record.suggestion]
    .map(textOf)
    .filter(Boolean)
    .join('\n');
  const repeats = textOf([record.repeats].flat()[0]) ?? textOf(record.id);
  if (!text && !repeats) return undefined;
  const place = { file: firstText(record, ['file', 'path']), quote: textOf(record.quote) };
  // An unknown severity is held, so it neither interrupts the worker nor gets lost.
  return { severity: named ?? implied ?? 'concern', text, ...place, repeats };
}

function addItem(reading: JsonReading, item: unknown, implied?: Severity): void {
  const text = textOf(item);
  const tagged = text ? readTagged(text).notes : [];
  const record = isRecord(item) ? lowerKeys(item) : { text };
  const notes = tagged.length > 0 ? tagged : [noteFrom(record, implied)];
  for (const note of notes) {
    if (note) reading.notes.push(note);
    else reading.malformed = true;
  }
}

const hasSeverity = (value: unknown) =>
  isRecord(value) && Object.keys(value).some((key) => /^(severity|repeats)$/i.test(key));

/** Adds the value's notes, and says whether it was a review at all. */
function collect(reading: JsonReading, value: unknown, depth = 0): boolean {
  if (Array.isArray(value) || hasSeverity(value)) {
    for (const item of [value].flat()) addItem(reading, item);
    return true;
  }
  if (!isRecord(value) || depth > deepest) return false;
  let found = false;
  for (const [key, inner] of Object.entries(lowerKeys(value))) {
    const implied = severityNamed(key);
    if (Array.isArray(inner) && (implied || listKeys.includes(key))) {
      for (const item of inner) addItem(reading, item, implied);
      found = true;
    } else if (key === 'unreviewed' || key === 'error') {
      reading.unreviewed ??= inner === true ? 'it gave no reason' : textOf(inner);
    } else if (isRecord(inner)) found = collect(reading, inner, depth + 1) || found;
    else reading.prose += `\n${textOf(inner) ?? ''}`;
  }
  return found;
}

/** Every JSON value in the text that holds notes. Undefined when there is none. */
export function readJson(text: string): JsonReading | undefined {
  const reading: JsonReading = { notes: [], cutOff: false, malformed: false, prose: '' };
  const opening = /(?:\[\s{0,200})?\{\s{0,200}["']?\w{1,40}["']?\s{0,9}:|^\[\s{0,200}(?:\]$|")/gm;
  let found = false;
  let from = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { end, lastObjectEnd } = scan(text, match.index);
    const value = parseLoosely(text.slice(match.index, end ?? lastObjectEnd ?? match.index));
    reading.prose += `\n${text.slice(from, match.index)}`;
    reading.cutOff = end === undefined;
    found = collect(reading, value) || found;
    if (value === undefined && !reading.cutOff) reading.malformed = true;
    from = end ?? text.length;
    opening.lastIndex = from;
  }
  reading.prose += `\n${text.slice(from)}`;
  return found || reading.cutOff || reading.unreviewed ? reading : undefined;
}
