import leadRules from '../generated/lead.json' with { type: 'json' };
import { keepEnds, oneLine } from '../text.js';
import { type Block, readBlocks } from './blocks.js';
import { readDependencies } from './dependencies.js';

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

interface Placed extends Block {
  /** The headings and items that hold it, outermost first. */
  above: Placed[];
  /** The line such as "Done:" that it stands under. */
  caption?: string;
  /** Items of one unbroken list share this. */
  list: number;
  inside: Placed[];
}

const rules = leadRules.taskFile;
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
    title: keepEnds(title, leadRules.limits.taskText),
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

  for (const entry of entries) entry.details = keepEnds(entry.details, leadRules.limits.taskText);
  // A list past the limit is refused, so nothing more is spent on it.
  if (entries.length > leadRules.limits.tasks) return { entries, leftOut };
  const said = entries.map(({ title, details }, task) => ({ text: `${title}\n${details}`, task }));
  const labels = entries.map(({ label }) => label);
  const order = readDependencies(labels, [...said, ...notes.map((text) => ({ text }))]);
  return { entries: entries.map((it, at) => ({ ...it, dependsOn: order[at] })), leftOut };
}
