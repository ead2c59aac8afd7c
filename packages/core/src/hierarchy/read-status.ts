import { badInput } from '../errors.js';
import { oneLine, plainText } from '../text.js';
import { hierarchyRules } from './rules.js';
import type { Status } from './schema.js';

export interface StatusReport {
  status: Status;
  /** What follows the status, and what comes before it. */
  detail: string;
  summary: string;
}

interface Candidate {
  status: Status;
  /** How plainly it is meant as the status, rather than as a word in a sentence. */
  weight: number;
  start: number;
  end: number;
}

const statusWords =
  /(?<![a-z0-9])(?:done[\\_ ,(-]{1,4}(?:but )?with[\\_ -]{1,2}concerns?|needs?[\\_ -]{1,2}(?:more )?context|blocked|done)(?![a-z0-9])/gi;
const dressing = '[^\\p{L}\\p{N}\\n]';
const labelBefore =
  /\b(?:status(?: is)?|(?:result|outcome|verdict|report)(?=[*_"`]{0,3}:))[^\p{L}\p{N}]{1,12}$/iu;
const ownLabel = /(?:(?:my|final|overall|(?:sub)?task) ){1,2}$/i;
const sentenceBefore = new RegExp(`(?:\\n|[.!—–] )${dressing}{0,12}$`, 'u');
const stopAfter = /^[*_`"'\])]{0,4} {0,2}(?:$|[\n:.!(—–]|- |\p{Extended_Pictographic})/u;
const nextOnMenu = /^[*_` ]{0,4}(?:[/|,]|or )[*_` ]{0,4}(?:DONE|NEEDS|BLOCKED)/;
const lookAround = 40;

function statusOf(words: string): Status {
  if (/concern/i.test(words)) return 'DONE_WITH_CONCERNS';
  if (/context/i.test(words)) return 'NEEDS_CONTEXT';
  return /blocked/i.test(words) ? 'BLOCKED' : 'DONE';
}

function weigh(words: string, before: string, after: string): number {
  if (nextOnMenu.test(after) || after.startsWith('?')) return 0;
  const isMarked = words === words.toUpperCase() || words.includes('_');
  const label = labelBefore.exec(before);
  // A label in JSON or inside a sentence may be about anything, such as a job or a column.
  if (label && /^\w+":/.test(label[0])) return 1;
  if (label && sentenceBefore.test(before.slice(0, label.index).replace(ownLabel, ''))) {
    return /^status/i.test(label[0]) ? 3 : 2;
  }
  if (label) return isMarked || stopAfter.test(after) ? 1 : 0;
  if (!sentenceBefore.test(before)) return 0;
  if (isMarked) return 2;
  return stopAfter.test(after) ? 1 : 0;
}

function candidatesIn(text: string): Candidate[] {
  return [...text.matchAll(statusWords)].flatMap(({ 0: words, index }) => {
    const end = index + words.length;
    const before = `${index <= lookAround ? '\n' : ''}${text.slice(Math.max(0, index - lookAround), index)}`;
    const weight = weigh(words, before, text.slice(end, end + lookAround));
    const lead = (labelBefore.exec(before)?.[0] ?? '').length;
    return weight > 0 ? [{ status: statusOf(words), weight, start: index - lead, end }] : [];
  });
}

/** Blanks out code blocks and quotations, where a log may say anything. Offsets stay the same. */
function withoutQuoted(text: string): string {
  let inCode = false;
  const blanked = text.split('\n').map((line) => {
    const isFence = /^\s{0,8}(?:```|~~~)/.test(line);
    if (isFence) inCode = !inCode;
    return inCode || isFence || line.startsWith('>') ? ' '.repeat(line.length) : line;
  });
  return blanked.join('\n');
}

const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
const tidy = (text: string) =>
  hasWords(text)
    ? text.replace(/^(?:[*_`"'\])]{1,4}(?=[\s:.,])|[\s:.,!—–]|- (?=\S)){1,12}/, '').trim()
    : '';

function withoutLeadIn(before: string): string {
  const lineStart = before.lastIndexOf('\n') + 1;
  const isLeadIn = !hasWords(before.slice(lineStart).replace(/final|my/i, ''));
  const summary = isLeadIn ? before.slice(0, lineStart) : before;
  return hasWords(summary) ? summary.trim() : '';
}

/** Finds the status in an executor's last message. It refuses to guess between two. */
export function readStatus(message: string): StatusReport {
  const text = plainText(message);
  const spoken = candidatesIn(withoutQuoted(text));
  const candidates = spoken.length > 0 ? spoken : candidatesIn(text);
  const weight = candidates.reduce((most, it) => Math.max(most, it.weight), 0);
  const best = candidates.filter((it) => it.weight === weight);
  const statuses = [...new Set(best.map(({ status }) => status))];
  const chosen = best.at(-1);
  const remedy = `Pass one of ${Object.keys(hierarchyRules.statuses).join(', ')}, then a colon and the reason. An executor that ended without one is BLOCKED.`;

  if (!chosen) throw badInput('bad_status', `No status in "${oneLine(text, 100)}".`, remedy);
  if (statuses.length > 1 && hasWords(text.slice(chosen.end))) {
    throw badInput('bad_status', `The message says both ${statuses.join(' and ')}.`, remedy);
  }
  return {
    status: chosen.status,
    detail: tidy(text.slice(chosen.end)),
    summary: withoutLeadIn(text.slice(0, chosen.start)),
  };
}
