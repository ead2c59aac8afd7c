// The one reader of the advisor's replies: what is the answer, and which JSON it holds.
import { jsonrepair } from 'jsonrepair';
import { plainText } from './text.js';

/** An object's keys in lower case. Keys that nobody asks for are ignored. */
export type Fields = Record<string, unknown>;

export interface FoundJson {
  start: number;
  /** Missing when the reply was cut inside the value. */
  end?: number;
  /** Of a cut value, only the objects that were closed. Undefined when it is past repair. */
  value: unknown;
}

const opening =
  /(?:\[\s{0,200})?\{(?:\s|\/\/.{0,200}\n|\/\*[^*]{0,200}\*\/){0,200}(?:["'“][^"'”\n]{1,80}["'”]|\w{1,40})\s{0,9}:|^\[\s{0,200}(?:\]$|")/gm;
const closers: Record<string, string> = { '"': '"', "'": "'", '“': '”', '//': '\n', '/*': '*/' };

/** Where the value at `start` ends, or else the last object inside it. */
function scan(text: string, start: number): { end?: number; lastObjectEnd?: number } {
  let depth = 0;
  let closer: string | undefined;
  let lastObjectEnd = start;
  for (let at = start; at < text.length; at++) {
    const sign = text.charAt(at);
    if (closer) {
      if (sign === '\\') at++;
      else if (text.startsWith(closer, at)) [at, closer] = [at + closer.length - 1, undefined];
    } else if (sign === '{' || sign === '[') depth++;
    else if (sign === '}' || sign === ']') {
      if (--depth === 0) return { end: at + 1 };
      if (sign === '}') lastObjectEnd = at + 1;
    } else closer = closers[sign === '/' ? text.slice(at, at + 2) : sign];
  }
  return { lastObjectEnd };
}

// The library would drop the backslash of `\d`, which in advice is part of a pattern or a path, and
// would end a text in curly quotes at a straight one.
const repaired = (source: string) =>
  jsonrepair(
    source
      .replace(/(\\["'\\/nrt]|\\u[\da-fA-F]{4})|\\/g, (_, valid) => valid ?? '\\\\')
      .replace(/: ?“[^“”]*”/g, (text) => text.replace(/(?<!\\)"/g, '\\"')),
  );

function parse(source: string): unknown {
  for (const prepare of [String, repaired]) {
    try {
      return JSON.parse(prepare(source));
    } catch {}
  }
  return undefined;
}

/** The first JSON value that opens at or after `from`, as models bend it, in prose or in a fence. */
export function nextJson(text: string, from = 0): FoundJson | undefined {
  opening.lastIndex = from;
  const start = opening.exec(text)?.index;
  if (start === undefined) return undefined;
  const { end, lastObjectEnd } = scan(text, start);
  return { start, end, value: parse(text.slice(start, end ?? lastObjectEnd)) };
}

export const fieldsOf = (value: unknown): Fields | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key.toLowerCase(), it]))
    : undefined;

export const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' && plainText(value).trim()) || undefined;

export const firstText = (fields: Fields, keys: readonly string[]): string | undefined =>
  keys.map((key) => textOf(fields[key])).find(Boolean);

/** Missing, or one of the words that models write in place of null. */
export const isNull = (value: unknown) =>
  /^(null|none|false|no|n\/a|)$/i.test(`${value ?? ''}`.trim());

/** A boolean, in quotes or not. */
export const flagOf = (value: unknown): boolean | undefined =>
  /^(true|yes)$/i.test(`${value}`) || (/^(false|no)$/i.test(`${value}`) ? false : undefined);

const tag = '(?:think|thinking|thought|reasoning|analysis|scratchpad)>';
const thinkingStart = new RegExp(`^[ \\t]{0,8}<${tag}`, 'im');
const thinkingEnd = new RegExp(`(?<!\`)</${tag}(?!\`)`, 'i');
// In the middle of a sentence or in quotes, the tag is only spoken of.
const loneEnd = new RegExp(
  `^</${tag}|</${tag}(?=\\s{0,9}(?:$|[{[]|\`\`\`))|(?<![\`'"( ])</think>(?!['"\`)])`,
  'im',
);

/** Some servers drop the opening tag, so a closing one alone also ends the thinking. */
function afterLoneEnd(reply: string): string {
  const lone = thinkingStart.test(reply) ? null : loneEnd.exec(reply);
  if (!lone) return reply;
  const json = nextJson(reply);
  const isInJson = json && json.start < lone.index && lone.index < (json.end ?? 0);
  return isInJson ? reply : reply.slice(lone.index + lone[0].length);
}

/** The reply without the thinking that some models print. `unfinished`: it ends while thinking. */
export function withoutThinking(reply: string): { text: string; unfinished: boolean } {
  let text = '';
  let rest = afterLoneEnd(reply);
  for (let start = thinkingStart.exec(rest); start; start = thinkingStart.exec(rest)) {
    text += rest.slice(0, start.index);
    const end = thinkingEnd.exec(rest.slice(start.index));
    if (!end) return { text: text.trim(), unfinished: true };
    rest = rest.slice(start.index + end.index + end[0].length);
  }
  return { text: (text + rest).trim(), unfinished: false };
}

/** The answer alone, as plain text, and out of the quotes that some models put around it all. */
export function answerIn(reply: string): { text: string; unfinished: boolean } {
  const { text, unfinished } = withoutThinking(plainText(reply));
  const quoted = /^"\s*[{[].*"$/s.test(text) ? textOf(parse(text)) : undefined;
  return { text: quoted ?? text, unfinished };
}
