import { reviewRules } from '../../generated/review.js';
import { noteIdPattern, type RaisedNote } from '../../notes.js';
import type { Severity } from '../../schemas/review.js';
import { severityFirst } from './records.js';
import { tagsOn, undressed } from './tags.js';
import { patterns } from './vocabulary.js';

export interface TaggedReading {
  notes: RaisedNote[];
  /** The text ends inside a code block, or just after a tag. */
  cutOff: boolean;
  /** What the reply says outside its notes. */
  prose: string;
}

interface Draft {
  severity: Severity;
  lines: string[];
  section?: boolean;
}

const fenceMark = /^[\s>]{0,40}(`{3,}|~{3,})([^`]*)$/;
const listItem = /^ ?(?:[-*+•]|\d{1,3}[.)])\s/;
const quotation = /^(?: {0,3}>| {4}|\t)(?!\s{0,9}[-*+] )/;
const divider = /^(?:#{1,6}\s|[-*_=]{3,}\s*$|\|)/;
const closingElements = /(?:<\/(?:notes?|review|blocker|concern|nit)>\s{0,9}){1,2}$/i;
const field = (names: string[]) =>
  new RegExp(`^[*_]{0,2}(?:${names.join('|')})[*_]{0,2}:[*_]{0,2}\\s*`, 'i');
const textField = field(reviewRules.reading.textKeys);
const fileField = field(['file']);
const citation = new RegExp(
  `^[(\\[\`*]{0,3}(?:(?:repeats|id|re):? )?(${noteIdPattern})[)\\]\`*]{0,3}[\\s:,.—–-]{0,4}|[(\\[]?\\brepeats:? \`?(${noteIdPattern})\`?[)\\]]?`,
  'i',
);

function finish({ severity, lines }: Draft): RaisedNote {
  const fileLine = lines.slice(1).find((line) => /^\S+$/.test(fileNamedOn(line)));
  const body = lines
    .filter((line) => line !== fileLine)
    .join('\n')
    .trim();
  const cited = citation.exec(body);
  const text = body.replace(citation, '').replace(closingElements, '').trim();
  const bare = undressed(text);
  return {
    severity,
    text: textField.test(bare) ? bare.replace(textField, '') : text,
    file: fileLine && fileNamedOn(fileLine),
    repeats: cited?.[1] ?? cited?.[2],
  };
}

const isEmptied = ({ lines }: Draft) =>
  lines.length <= 3 && patterns.emptyNote.test(lines.join(' ').slice(0, 200));

function fileNamedOn(line: string): string {
  const bare = undressed(line);
  return fileField.test(bare) ? bare.replace(fileField, '').replaceAll('`', '') : '';
}

/** Notes that are set off by tags. A note runs to the next tag, heading or closing remark. */
export function readTagged(reply: string): TaggedReading {
  const drafts: Draft[] = [];
  const prose: string[] = [];
  let current: Draft | undefined;
  let section: Severity | undefined;
  let fence: string | undefined;
  let afterBlank = false;
  let introduces = false;
  let quoting = false;
  const keep = (line: string) => (current?.lines ?? prose).push(line);
  const start = (severity: Severity, text: string, isHeading?: boolean) => {
    current = { severity, lines: [text], section: isHeading };
    drafts.push(current);
  };

  function readLine(line: string): void {
    const { before, tags } = tagsOn(line);
    if (tags.length > 0) {
      if (before) keep(before);
      for (const tag of tags) {
        start(tag.severity, tag.text, tag.section);
        section = tag.section ? tag.severity : undefined;
      }
    } else if (section && listItem.test(line)) start(section, undressed(line));
    else {
      const signsOff = patterns.signOff.test(line) && (afterBlank || patterns.allClear.test(line));
      if (signsOff || (divider.test(line) && current?.lines.some(Boolean)))
        current = section = undefined;
      keep(line);
    }
  }

  for (const line of severityFirst(reply)) {
    const [, mark, info] = fenceMark.exec(line) ?? [];
    // A quotation that a note introduces is its evidence, like a code block.
    quoting = quotation.test(line) && (quoting || (introduces && current !== undefined));
    if (fence || mark || quoting || !line.trim()) keep(line);
    else {
      readLine(line);
      // What follows "Blockers: none" is no blocker.
      if (current && isEmptied(current)) current = undefined;
    }
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && !info?.trim()) fence = undefined;
    afterBlank = line.trim() === '';
    if (!afterBlank) introduces = !quotation.test(line) && !section && line.trimEnd().endsWith(':');
  }

  const notes = drafts.map(finish);
  const isBare = (note: RaisedNote) => !note.text && !note.repeats;
  return {
    notes: notes.filter((note) => !isBare(note)),
    cutOff: fence !== undefined || (notes.slice(-1).some(isBare) && !drafts.at(-1)?.section),
    prose: prose.join('\n'),
  };
}
