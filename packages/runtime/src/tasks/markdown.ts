// Reads the tasks of a Markdown list or plan. It loads a parser, so import it only where it is used.
import { keepEnds, oneLine, plainText } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import MarkdownIt from 'markdown-it';

export interface TaskEntry {
  title: string;
  /** The headings and items above it. */
  under: string[];
  /** The prose, code and other bullets below it. */
  details: string;
  ticked: boolean;
  /** The index of the task that it is nested in. */
  parent?: number;
  /** The file's own number for it, such as `2.1` or `T001a`. */
  label?: string;
  /** The indexes of the tasks that the file says must come first. */
  dependsOn?: number[];
  /** What it is said to depend on, where no task of the file has that name. */
  unknownDependencies?: string[];
  line?: number;
}

/** A list item that is neither a task nor part of one. */
export interface LeftOut {
  line: number;
  text: string;
  why: string;
  /** It has the form of a task, and would be one but for `why`. */
  skipped: boolean;
}

export interface TaskList {
  entries: TaskEntry[];
  leftOut: LeftOut[];
}

export const maxTasks = 1000;

// People's lists are looser than Markdown ("-[ ]", "•", "a)", any indent). So each item is shown to
// the parser as a plain bullet at the margin, and keeps the indent that it was written with.

interface Block {
  kind: 'heading' | 'item' | 'text' | 'code' | 'rule';
  /** Counted from 1. */
  line: number;
  /** An indent. A heading's is negative, so that it holds all below it. */
  depth: number;
  source: string;
  title: string;
  /** An item's bullet or number. */
  bullet?: string;
  box?: 'open' | 'ticked' | 'optional';
}

const parser = new MarkdownIt('commonmark').disable(['inline', 'reference']);

const marker =
  /^(?:[-*+](?=[ []|\\\[|\p{So})|[•◦▪▫‣·●○■–—−]|\(?\d{1,4}(?:\.\d{1,4})*[.)](?=[ [\\]|\p{L}|\p{So})|\d{1,4}(?:\.\d{1,4})+(?= )|\d{1,4} ?[-–:](?= )|\(?(?:[a-z]|[ivx]{2,5})[.)](?= )|(?:todo|(?:task|step) \d{1,4}):(?= )) */iu;
const checkbox =
  /^(?:\\?\[ {0,3}([xX×хХ✓✔✅~/_-]?)\ufe0f? {0,3}\\?\](?![(:])|([☐□⬜☑☒✅✔✓])\ufe0f?)(\\?\* )? */u;

/** A box in bold, in code or in round brackets, and a table row with a box, as "[ ] title". */
function withPlainBox(line: string): string {
  const text = line
    .replace(/^(.{0,8}?)(\*\*|`)(\[.?\])\2/, '$1$3')
    .replace(/^([-*+] )\(([ xX])\) /, '$1[$2] ');
  const cells = text.startsWith('|') ? text.split('|').flatMap((cell) => cell.trim() || []) : [];
  const box = cells.find((cell) => checkbox.test(cell));
  return box ? [box, ...cells.filter((cell) => cell !== box)].join(' ') : text;
}

function readItem(line: string): Pick<Block, 'title' | 'bullet' | 'box'> | undefined {
  if (/^[-*_= ]{3,}$/.test(line)) return undefined;
  const text = withPlainBox(line);
  const first = marker.exec(text)?.[0] ?? '';
  // "- 1. [ ] task" has two markers.
  const both = first + ((first && marker.exec(text.slice(first.length))?.[0]) ?? '');
  const bullet = checkbox.test(text.slice(both.length)) ? both : first;
  const [box = '', inBrackets, alone, star] = checkbox.exec(text.slice(bullet.length)) ?? [];
  const title = text.slice(bullet.length + box.length);
  if (!box) return bullet ? { title, bullet } : undefined;
  const isOpen = /^[/_~☐□⬜]?$/u.test(inBrackets ?? alone ?? '');
  return { title, bullet, box: isOpen ? (star ? 'optional' : 'open') : 'ticked' };
}

/** A fence or a comment that never closes hides nothing. */
function tokensOf(lines: string[]): ReturnType<typeof parser.parse> {
  const tokens = parser.parse(`${lines.join('\n')}\n\n`, {});
  const { type, map } = tokens.at(-1) ?? {};
  if ((type !== 'fence' && type !== 'html_block') || !map || map[1] <= lines.length) return tokens;
  const sign = lines[map[0]]?.[0] ?? '';
  return tokensOf(lines.map((line, at) => (at >= map[0] && line[0] === sign ? 'text' : line)));
}

/** The file's blocks in order, without front matter and comments. */
function readBlocks(source: string): Block[] {
  const lines = plainText(source)
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(/^---\n[\w-]+:.*?\n---\n/s, (matter) => matter.replace(/.+/g, ''))
    .replaceAll('\t', '    ')
    .split('\n')
    .map((line) => line.replace(/^(?: {0,8}> ?){1,4}/, '').trimEnd());
  const bare = lines.map((line) => line.trimStart());
  const items = bare.map(readItem);
  const shown = bare.map((line, at) => (items[at] ? '- item' : line.replace(/^(<(?!!--)|>)/, '.')));
  const block = (kind: Block['kind'], from: number, to = from + 1): Block => ({
    kind,
    line: from + 1,
    depth: (lines[from]?.length ?? 0) - (bare[from]?.length ?? 0),
    source: lines.slice(from, to).join('\n'),
    title: bare[from] ?? '',
  });
  const blocks: Block[] = [];
  for (const { type, tag, map } of tokensOf(shown)) {
    const [from = 0, to = 0] = map ?? [];
    if (type === 'fence') blocks.push(block('code', from, to));
    else if (type === 'hr') blocks.push(block('rule', from));
    else if (type === 'heading_open' && to - from <= 2) {
      const title = bare[from]?.replace(/^#+ */, '') ?? '';
      const item = readItem(title);
      const depth = Number(tag.slice(1)) * 2 - 20;
      blocks.push({ ...block('heading', from), depth, title, ...(item?.box && item) });
    } else if (type === 'paragraph_open' || type === 'heading_open') {
      for (let at = from; at < to; at++) {
        blocks.push({ ...block(items[at] ? 'item' : 'text', at), ...items[at] });
      }
    }
  }
  return blocks;
}

// What a plan says of order, where it names tasks: "(depends on T012, T014-T016)" in a task, or
// "T008 blocks T009" in a note. Anything vaguer is left to the advisor.

const name = String.raw`(?:[a-z]{1,5}-?)?\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?\b`;
const named = `(?:(?:tasks?|steps?) )?#?${name}`;
const names = `${named}(?:(?:,? and |, ?| ?[-–&+] ?| to )${named}){0,50}`;
const statement = new RegExp(
  `\\b(?:(${names}) )?(?:(${rules.needs})|${rules.blocks}):? (${names})( \\w)?`,
  'gi',
);
const nameOrRange = new RegExp(`(${name})(?:(?: ?[-–] ?| to )(?:\\w+ )?(${name}))?`, 'gi');

interface Said {
  text: string;
  /** The index of the task whose text it is. */
  task?: number;
}

const prefixOf = (label: string) => label.replace(/\d.*/, '');

/** What must come before each task. `labels` are the file's own numbers. */
function readDependencies(labels: (string | undefined)[], said: Said[]) {
  const known = labels.some(Boolean)
    ? labels.map((label) => label?.toLowerCase())
    : labels.map((_, at) => `${at + 1}`);
  const prefixes = new Set(known.map((label = '') => prefixOf(label)).filter(Boolean));
  const found = labels.map(() => ({ indexes: new Set<number>(), unknown: new Set<string>() }));
  for (const { text, task } of said) {
    // Where lists restart their numbers, the nearest one above is meant.
    const place = (label: string) =>
      known.includes(label) && known.indexOf(label) <= (task ?? -1)
        ? known.lastIndexOf(label, task)
        : known.indexOf(label);
    const tasksIn = (list: string) =>
      [...list.toLowerCase().matchAll(nameOrRange)].flatMap(([, first = '', last = first]) => {
        const [from, to] = [place(first), place(last)];
        return from < 0
          ? []
          : Array.from({ length: Math.max(to - from, 0) + 1 }, (_, n) => from + n);
      });
    for (const match of text.replace(/[*_`]/g, '').matchAll(statement)) {
      const [, before = '', need, after = '', goesOn] = match;
      const saysDepends = /depend|block/i.test(need ?? 'block');
      // "after 3 tries" and "requires 2" count things.
      if (/^\d/.test(after) && (goesOn || !saysDepends)) continue;
      const isAboutOthers =
        task === undefined || (/^\D/.test(before) && tasksIn(before).length > 0);
      const subjects = isAboutOthers ? tasksIn(before) : [task];
      const [later, earlier] = need ? [subjects, tasksIn(after)] : [tasksIn(after), subjects];
      // "requires ES2020" names no task, but "requires T099" does in a list of such numbers.
      const isTaskName = (it: string) =>
        saysDepends || /^(?:task|step)/i.test(after) || prefixes.has(prefixOf(it.toLowerCase()));
      const firstNamed = need ? after : task === undefined ? before : '';
      const unknown = (firstNamed.match(new RegExp(name, 'gi')) ?? []).filter(
        (it) => isTaskName(it) && place(it.toLowerCase()) < 0,
      );
      for (const at of later) {
        for (const first of earlier) if (first !== at) found[at]?.indexes.add(first);
        for (const it of unknown) found[at]?.unknown.add(it);
      }
    }
  }
  return found.map(({ indexes, unknown }) => ({
    dependsOn: [...indexes],
    unknownDependencies: unknown.size > 0 ? [...unknown] : undefined,
  }));
}

interface Placed extends Block {
  /** The headings and items that hold it, outermost first. */
  above: Placed[];
  /** The line such as "Done:" that it stands under. */
  caption?: string;
  /** Items of one unbroken list share this. */
  list: number;
  inside: Placed[];
}

/** Characters that are kept of a title, and of its details. */
const maxTaskText = 6000;

const pattern = (source: string, flags = 'iu') => {
  const regex = new RegExp(source, flags);
  return (text = '') => regex.exec(text.slice(0, 500)) ?? undefined;
};
const isDoneSection = pattern(rules.doneSection);
const isNoteSection = pattern(rules.noteSection);
const isSkippedSection = pattern(rules.skippedSection);
const isStepsSection = pattern(rules.stepsSection);
const isDetailCaption = pattern(rules.detailCaption);
const isDoneTitle = pattern(rules.doneTitle, 'u');
const isDropped = pattern(rules.droppedTitle);
const isDated = pattern(rules.datedTitle);
const taskHeading = pattern(rules.taskHeading);
const ownNumber = pattern(rules.ownNumber, 'u');

const isCaption = ({ kind, depth, title }: Block) =>
  kind === 'text' && depth < 2 && /^[^.]{1,40}(?::|\*\*)$/.test(title);
const sectionsOf = ({ above, caption = '' }: Placed) => [...above.map((it) => it.title), caption];
const itemsAbove = ({ above }: Placed) => above.filter((it) => it.kind === 'item' || it.box);

function place(blocks: Block[]): Placed[] {
  let open: Placed[] = [];
  let caption: string | undefined;
  let list = 0;
  return blocks.map((block, at) => {
    const { kind, depth, line } = block;
    const follows = blocks[at - 1]?.line === line - 1;
    const continues = kind === 'code' || (kind === 'text' && follows && !isCaption(block));
    // One space is a slip of the hand, not nesting.
    const nests = kind === 'item' || kind === 'heading';
    if (!continues) open = open.filter((it) => it.depth + (nests ? 1 : 0) < depth);
    if (kind !== 'item' && open.at(-1)?.kind !== 'item') list++;
    if (kind === 'heading' || kind === 'rule') caption = undefined;
    else if (isCaption(block)) caption = block.title;
    const placed: Placed = { ...block, above: open, caption, list, inside: [] };
    for (const holder of open) holder.inside.push(placed);
    if (nests && block.title && open.length < 20) open = [...open, placed];
    return placed;
  });
}

/** Headings such as "Task 1: …". With "Task 1.1" below it, "Task 1" is only their group. */
function taskHeadings(blocks: Placed[]): Set<Placed> {
  const headings = blocks.filter(({ kind, box }) => kind === 'heading' && !box);
  const word = (it: Placed) => taskHeading(it.title)?.groups?.word?.toLowerCase();
  const hasItems = blocks.some(({ kind, box }) => kind === 'item' || box);
  // Numbered headings are tasks too, where one of their series lists its files.
  const numbered = headings.filter(({ title }) => ownNumber(title));
  const listsFiles = (heading: Placed) =>
    heading.inside.some((it) => it.above.at(-1) === heading && isDetailCaption(it.title));
  const series = new Set(numbered.filter(listsFiles).map(({ above }) => above.at(-1)));
  const isNumberedStep = ({ title, above }: Placed) =>
    ownNumber(title) &&
    (!hasItems || isStepsSection(above.at(-1)?.title) || series.has(above.at(-1)));
  const isGroup = (heading: Placed) =>
    heading.inside.some((it) =>
      it.kind === 'heading'
        ? word(it) && word(it) === word(heading)
        : it.box && /^\D*T\d{3}/.test(ownNumber(it.title)?.[0] ?? ''),
    );
  return new Set(headings.filter((it) => (word(it) || isNumberedStep(it)) && !isGroup(it)));
}

/** Why something that has the form of a task is not handed out. */
function skipReason(block: Placed, underHeadings: boolean): string | undefined {
  const sections = sectionsOf(block);
  const isNote = (title: string) => underHeadings && block.kind === 'item' && isNoteSection(title);
  const section = sections.find((title) => isSkippedSection(title) || isNote(title));
  if (section) return `under "${oneLine(section.replace(/[*:]/g, ''), 60)}"`;
  const family = [...block.above, block];
  if (family.some(({ box }) => box === 'optional')) return 'marked as optional';
  const isStruck = ({ box, title }: Placed) => box !== 'ticked' && isDropped(title);
  const isDone = !block.box && isDoneTitle(block.title);
  return !isDone && family.some(isStruck) ? 'struck out' : undefined;
}

function entryOf(block: Placed, isHeading: boolean): TaskEntry {
  const { box, bullet = '', line } = block;
  const named = isHeading ? taskHeading(block.title) : undefined;
  const struck = /^~~([^~]+)~~$/.exec(block.title)?.[1];
  const title =
    struck ?? (block.title.slice(named?.[0].length).replace(/^([^*]*)\*\*$/, '$1') || block.title);
  const steps = isHeading ? block.inside.filter((it) => it.box && !skipReason(it, false)) : [];
  const isDone = isDoneTitle(block.title) || sectionsOf(block).some((it) => isDoneSection(it));
  const ticked = steps.length > 0 ? steps.every((it) => it.box === 'ticked') : !box && !!isDone;
  return {
    title: keepEnds(title, maxTaskText),
    under: block.above.map((it) => it.title.slice(0, 200)),
    details: '',
    ticked: ticked || box === 'ticked' || struck !== undefined,
    label:
      named?.groups?.label ?? ownNumber(title)?.groups?.label ?? /\d+(\.\d+)*/.exec(bullet)?.[0],
    line,
  };
}

/**
 * A heading such as "Task 1: …" is a task, with all below it as its details. Elsewhere every box is
 * a task, and so is a top-level item in a list with boxes, or in a file with no other task.
 */
export function readTaskFile(source: string): TaskList {
  const blocks = place(readBlocks(source));
  const headings = taskHeadings(blocks);
  const boxed = blocks.filter(({ box }) => box);
  const isPlainFile = boxed.length === 0 && headings.size === 0;
  const boxedLists = new Set(boxed.filter((it) => !itemsAbove(it)[0]).map(({ list }) => list));
  const isGroup = (item: Placed) => !item.box && item.inside.some(({ box }) => box);
  const isLog = (item: Placed) =>
    isDated(item.title) && (!isPlainFile || sectionsOf(item).some((it) => isDoneSection(it)));
  const isPlainTask = (item: Placed) =>
    item.kind === 'item' &&
    (isPlainFile || (boxedLists.has(item.list) && !isDetailCaption(item.caption))) &&
    !(itemsAbove(item)[0] || isGroup(item) || isLog(item)) &&
    !isNoteSection(item.caption ?? item.above.at(-1)?.title);
  const isTask = (it?: Placed) => it?.title && (it.box || headings.has(it) || isPlainTask(it));
  const isSection = (title: string) =>
    isDoneSection(title) || isSkippedSection(title) || isNoteSection(title);

  const entries: TaskEntry[] = [];
  const leftOut: LeftOut[] = [];
  const notes: string[] = [];
  const places = new Map<Placed, number>();
  const skipped = new Set<Placed>();
  /** The task that unindented text belongs to, and the line on which the last block ended. */
  let last: number | undefined;
  let end = 0;
  for (const [at, block] of blocks.entries()) {
    const { kind, line, title, source: text, above } = block;
    const parent = above.map((it) => places.get(it)).findLast((it) => it !== undefined);
    const inHeading = above.some((it) => headings.has(it));
    const opensList = isCaption(block) && blocks[at + 1]?.kind === 'item';
    const leadsOn = opensList && (isSection(title) || isTask(blocks[at + 1]));
    if (kind === 'heading' || kind === 'rule' || leadsOn || isGroup(block)) last = undefined;
    const owner =
      entries[(inHeading || block.depth > 0 ? (parent ?? last) : (last ?? parent)) ?? -1];
    if (!inHeading && isTask(block)) {
      const why = skipReason(block, headings.size > 0);
      last = why ? undefined : entries.length;
      if (why) {
        skipped.add(block);
        leftOut.push({ line, text: title, why, skipped: true });
      } else {
        places.set(block, entries.length);
        entries.push({ ...entryOf(block, headings.has(block)), parent });
      }
    } else if (above.some((it) => skipped.has(it)) || kind === 'rule') {
      continue;
    } else if (
      owner &&
      title &&
      !(kind === 'item' && !inHeading && block.depth === 0 && isLog(block))
    ) {
      owner.details += owner.details && `\n${line > end + 1 ? '\n' : ''}`;
      owner.details += text;
    } else if (kind !== 'code') {
      notes.push(title);
      const why = isLog(block) ? 'a dated log entry' : 'a note';
      if (kind === 'item' && title && !isGroup(block))
        leftOut.push({ line, text: title, why, skipped: false });
    }
    end = line + text.split('\n').length - 1;
  }

  for (const entry of entries) entry.details = keepEnds(entry.details, maxTaskText);
  // A list past the limit is refused, so nothing more is spent on it.
  if (entries.length > maxTasks) return { entries, leftOut };
  const said = entries.map(({ title, details }, task) => ({ text: `${title}\n${details}`, task }));
  const labels = entries.map(({ label }) => label);
  const order = readDependencies(labels, [...said, ...notes.map((text) => ({ text }))]);
  return { entries: entries.map((it, at) => ({ ...it, ...order[at] })), leftOut };
}
