// Finds the tags on one line of a reply, outside code.
import { noteIdPattern } from '../../notes.js';
import type { Severity } from '../../schemas/review.js';
import { severityAlias, severityNamed, severityWord } from './vocabulary.js';

export interface Tag {
  severity: Severity;
  text: string;
  /** A heading such as "Concerns", under which each list item is a note. */
  section?: boolean;
}

const marks = '[*_`]{0,3}';
const separator = '[:：|—–]|-{1,2}(?=\\s)';
const detail = '[^\\]】)\\n]{0,120}';
const bracketed = `[\\[【［]\\s?${marks}(?:severity: ?)?(${severityAlias})${marks}(?:[\\s,:]+(${detail}))?[\\]】］]`;
const pattern = (source: string, flags = '') => new RegExp(source, `iu${flags}`);

// Quote marks, headings, list marks, check boxes and pictures, in any order.
const dressing = pattern(
  '^(?:[\\s>#+•·–—\\p{Extended_Pictographic}\\uFE0F\\u200D]|[*-](?=\\s)|[*_]{0,2}\\(?\\d{1,3}[.)]|\\[[ x]\\]){0,40}',
);
const leadingId = pattern(`^${marks}[\\[(]?(${noteIdPattern})[\\])]?${marks}:?\\s{0,9}`);
const opener = `^${marks}[\\s\\p{Extended_Pictographic}\\uFE0F]{0,6}`;
const startForms = [
  `${opener}${bracketed}`,
  `${opener}[(<](${severityWord})()[)>]`,
  `^<\\w{1,20} severity=["'](${severityAlias})()["'][^>]{0,200}>`,
  `${opener}(?:severity|level|priority)${marks}\\s?[:：=][\\s*_\`\\[]{0,6}(${severityAlias})()\\b\\]?`,
  `${opener}(${severityWord})(?: #?\\d{1,3})?${marks}(?: ?[(\\[](${detail})[)\\]])?${marks}\\s?(?:${separator}|$)`,
  `^(?:\\*\\*|__)(${severityWord})()\\.?(?:\\*\\*|__)`,
].map((source) => pattern(source));
const sectionHeading = pattern(`${opener}(${severityWord})s(?: \\(\\d+\\))?${marks}(?::|$)`);
const afterTag = pattern(
  `^(?:[*_\`]{1,3}(?=[\\s:：]|$))?\\s{0,9}(?:${separator}|\\.(?=\\s))?(?:[*_]{1,3}(?=\\s|$))?`,
);
const laterTag = pattern(
  `(?<=[.!?:;。：—–-][*_]{0,2}\\s{0,3})[*_]{0,2}${bracketed}|(?<=[.!?;] |(?:\\b0|none), )[*_]{0,2}${severityWord}s?[*_]{0,2}:`,
  'g',
);
const closingTag = pattern(
  `\\s(?:[*_]{0,2}[\\[(](?:severity: ?)?(${severityWord})[\\])]|(?:[—–]|--?|severity:) [*_]{0,2}(${severityWord}))[*_]{0,2}\\.?$`,
);
const placeBeforeTag = pattern(
  `^${marks}([\\w./-]{1,200}\\.\\w{1,8}(?::\\d{1,7}){0,2})${marks}[\\s:—–-]{1,4}(?=[*_\\[]|${severityWord}:)`,
);

export const undressed = (line: string): string => line.replace(dressing, '').trimEnd();

/** The line with its inline code blanked, so that positions stay the same. */
const withoutCode = (line: string) => line.replace(/`[^`]*`/g, (code) => 'x'.repeat(code.length));

function textAfter(line: string, tag: string): string {
  const rest = line.slice(tag.length);
  const consumed = tag + (afterTag.exec(rest)?.[0] ?? '');
  const text = line.slice(consumed.length).trim();
  // In "**[NIT] Title** body" the emphasis opens before the tag and closes inside the text.
  return consumed.split('**').length % 2 === 0 ? text.replace('**', '') : text;
}

function tagAtStart(line: string): Tag | undefined {
  const prefix = leadingId.exec(line) ?? placeBeforeTag.exec(line);
  const rest = line.slice(prefix?.[0].length ?? 0);
  const heading = sectionHeading.exec(rest);
  const match = heading ?? startForms.map((form) => form.exec(rest)).find(Boolean);
  const severity = severityNamed(match?.[1] ?? '');
  if (!match || !severity) return undefined;
  const details = [prefix?.[1], match[2]].filter(Boolean).map((it) => `(${it})`);
  const text = [...details, textAfter(rest, match[0])].join(' ').trim();
  return { severity, text, section: Boolean(heading) };
}

function tagInTableRow(line: string): Tag | undefined {
  if (!line.startsWith('|')) return undefined;
  const cells = line.split(/(?<!\\)\|/).map((cell) => cell.trim());
  const index = cells.findIndex(severityNamed);
  const severity = severityNamed(cells[index] ?? '');
  const others = cells.filter((cell, at) => at !== index && !/^\d*$/.test(cell));
  return severity && { severity, text: others.join(' — ') };
}

function tagAtEnd(line: string): Tag | undefined {
  const match = closingTag.exec(withoutCode(line));
  const severity = severityNamed(match?.[1] ?? match?.[2] ?? '');
  // "I withdraw the earlier [CONCERN]." speaks of a tag and sets none.
  const before = line.slice(0, match?.index);
  const isMention = /\b(an?|the|my|no|that|earlier|previous|held|as)$/i.test(before.slice(-12));
  return severity && !isMention ? { severity, text: before } : undefined;
}

/** The notes that start on this line, and the text before the first of them. */
export function tagsOn(line: string): { before: string; tags: Tag[] } {
  const bare = undressed(line)
    .replace(/^["“](\[[^"“”]*)["”],?$/, '$1')
    .replace(/^(\*{0,2})\\\[(\w{1,12})\\\]/, '$1[$2]');
  const row = tagInTableRow(bare);
  if (row) return { before: '', tags: [row] };

  const placeLength = placeBeforeTag.exec(bare)?.[0].length ?? 0;
  const starts = [...withoutCode(bare).matchAll(laterTag)]
    .map(({ index }) => index)
    .filter((index) => index > placeLength);
  const [first = '', ...later] = [0, ...starts].map((start, at) => bare.slice(start, starts[at]));
  const opening = tagAtStart(first.trimEnd());
  const tags = [opening, ...later.map(tagAtStart)].filter((tag) => tag !== undefined);
  if (!opening && tags.length <= 1 && !tags[0]?.text) {
    const closing = tagAtEnd(bare);
    if (closing && !closing.text.endsWith(':')) return { before: '', tags: [closing] };
  }
  if (tags.length === 0) return { before: line, tags };
  return { before: opening ? '' : first, tags };
}
