// Notes written as records of fields, brought into the form that starts each with its severity.
import { reviewRules } from '../../generated/review.js';
import { undressed } from './tags.js';
import { severityAlias } from './vocabulary.js';

const severityField = new RegExp(
  `^[*_]{0,2}(?:severity|level|priority)[*_]{0,2}:[^\\p{L}]{0,9}${severityAlias}[^\\p{L}]{0,9}$`,
  'iu',
);
const title =
  /^(?:#{1,6} |\*\*[^*]{1,200}\*\*\s{0,9}$|\d{1,3}[.)] |[-*] (?![*_]{0,2}\w{1,20}[*_]{0,2}:))/;
const fieldNames = ['file', 'title', ...reviewRules.reading.textKeys].join('|');
const field = new RegExp(`^[*_]{0,2}(?:${fieldNames})[*_]{0,2}:.{0,9}\\S`, 'i');
const fenceMark = /^\s{0,40}(?:```|~~~)/;
const longestRecord = 30;

/** `<severity>nit</severity>` becomes `severity: nit`, and the elements around it blank lines. */
function fromElements(reply: string): string {
  if (!/^\s{0,9}<\w/m.test(reply) || !/(?<!`)<severity>/i.test(reply)) return reply;
  return reply
    .replace(/\s{0,40}<(\w{1,20})>(?!\s{0,40}<)((?:(?!<\/?\1>).){0,3000})<\/\1>/gs, '\n$1: $2')
    .replace(/(?:^\s{0,40}|(?<=>)|(?=<\/))<\/?\w{1,20}>/gm, '\n\n');
}

/** Where the record begins whose severity follows `lines`, none of which belong to another. */
function recordStart(lines: string[], indent: number): number {
  const titled = lines.findLastIndex((line) => title.test(line));
  if (titled >= 0) return titled;
  const paragraph = lines.findLastIndex((line) => !line.trim()) + 1;
  const item = lines.findLastIndex((line) => indent > 0 && line.indexOf('- ') === indent - 2);
  const start = Math.max(paragraph, item);
  return field.test(undressed(lines[start] ?? '')) ? start : lines.length;
}

/** A severity that follows its note's title or text would otherwise claim the next note's. */
export function severityFirst(reply: string): string[] {
  const lines: string[] = [];
  let from = 0;
  let inCode = false;
  let leads: boolean | undefined;
  for (const line of fromElements(reply).split('\n')) {
    if (fenceMark.test(line)) inCode = !inCode;
    if (inCode || leads || !severityField.test(undressed(line))) {
      lines.push(line);
      continue;
    }
    const before = lines.splice(Math.max(from, lines.length - longestRecord));
    const start = recordStart(before, line.search(/\S/));
    // The first record shows the order of all.
    leads ??= start === before.length;
    const [first = '', ...rest] = before.slice(start);
    from = lines.push(...before.slice(0, start), line, undressed(first), ...rest);
  }
  return lines;
}
