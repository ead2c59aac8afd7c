import type { EntryEdit } from '../../agents/plan.js';

export type Entry = Pick<EntryEdit, 'at' | 'action' | 'value'>;
export type Place = (string | number)[];

/** A way to rewrite a text. Its result is used only when it parses to the data that is wanted. */
export type Attempt = () => string | undefined;

/** Attempts are listed from the one that disturbs the text least. */
export interface Format {
  /** Stands in for a file that does not exist yet. */
  empty(entry: Entry): string;
  /** Throws on malformed text. */
  parse(text: string): unknown;
  /** Sets a key or, where the place ends in a number, inserts an item. */
  put(text: string, place: Place, value: unknown, wanted: unknown): Attempt[];
  drop(text: string, place: Place, wanted: unknown): Attempt[];
}

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** `lines` in the file's own line endings. */
export const likeIn = (text: string, lines: string): string =>
  lines.replaceAll('\n', newlineOf(text));

export const insertAt = (text: string, offset: number, addition: string): string =>
  text.slice(0, offset) + likeIn(text, addition) + text.slice(offset);

/** The smallest document that holds `value` at `place`. */
export const nest = (place: Place, value: unknown): unknown =>
  place.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
