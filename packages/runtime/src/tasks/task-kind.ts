// Finds the one kind of block that a Markdown file uses for its tasks.
import { badInput } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import { type Block, fieldOf, holdersOf, isCaption, taskHeading } from './blocks.js';
import { type FieldName, isField, pattern } from './entry.js';
import { isNamed } from './fields.js';

export interface TaskKind {
  name: 'headings' | 'boxes' | 'table rows' | 'list items';
  blocks: Block[];
  /** Its tasks are the steps of one plan, each built on the last. */
  isSequence?: boolean;
}

export const ownId = pattern(rules.words.ownId, 'u');
export const isPhase = pattern(rules.words.phase);
export const isDoneSection = pattern(rules.words.doneSection);
const isNoteSection = pattern(rules.words.noteSection);
const isTaskSection = pattern(rules.words.taskSection);
const isDated = pattern(rules.words.datedTitle);

const maxTicketSections = 5;

const idOf = ({ title }: Block) => ownId(title)?.groups?.label ?? '';
export const isInSeries = (it: Block): boolean => Boolean(idOf(it) || isPhase(it.title));
const isUnder = (block: Block, test: (title: string) => unknown) =>
  holdersOf(block).some(({ title }) => test(title));
const itemsAbove = ({ above }: Block) => above.filter(({ kind }) => kind === 'item');
export const isCriterion = (block: Block): boolean =>
  holdersOf(block).some((it) => isNamed('criteria', it));
/** "Done: yes" is a field, but "Done" alone opens a section. */
const hasField = (heading: Block, ...fields: FieldName[]) =>
  heading.inside.some(
    (it) =>
      it.above.at(-1) === heading && !isDoneSection(it.title) && fields.some((f) => isNamed(f, it)),
  );

function outermost(blocks: Block[]): Block[] {
  const all = new Set(blocks);
  return blocks.filter(({ above }) => !above.some((it) => all.has(it)));
}

function innermost(blocks: Block[]): Block[] {
  const holders = new Set(blocks.flatMap(({ above }) => above));
  return blocks.filter((it) => !holders.has(it));
}

/** With those that stand beside them and fit `test`. */
function withSiblings(found: Block[], headings: Block[], test: (it: Block) => unknown): Block[] {
  // "3.2" is of one series with "2.4", although it stands in another section.
  const placesOf = (it: Block) => [
    `${it.depth} under ${it.above.at(-1)?.line}`,
    ...(/^\d+\.\d/.test(idOf(it)) ? [`${it.depth} dotted`] : []),
  ];
  const places = new Set(found.flatMap(placesOf));
  const chosen = new Set(found);
  const holders = new Set(found.flatMap(({ above }) => above));
  const isSibling = (it: Block) => placesOf(it).some((place) => places.has(place));
  return headings.filter((it) => chosen.has(it) || (isSibling(it) && !holders.has(it) && test(it)));
}

/** Beside "Task 1: Parser", a heading such as "Task 1 notes" only speaks of that task. */
function withoutMentions(headings: Block[]): Block[] {
  const nameOf = ({ title }: Block) => taskHeading(title)?.[0] ?? '';
  const bareName = (name: string) => name.replace(/^\W+|\W+$/g, '');
  const isPunctuated = (name: string) => /[:.)–—-][* ]*$/.test(name);
  const defined = new Set(headings.map(nameOf).filter(isPunctuated).map(bareName));
  return headings.filter((it) => isPunctuated(nameOf(it)) || !defined.has(bareName(nameOf(it))));
}

/** Headings such as "Task 1: …" or "US-001: …". With "Task 1.1" below it, "Task 1" is a group. */
function namedHeadings(headings: Block[], boxes: Block[]): TaskKind | undefined {
  const wordOf = (it: Block) =>
    taskHeading(it.title)?.groups?.word?.toLowerCase() ??
    (/^T\d/.test(idOf(it)) ? 'task' : /^\D/.test(idOf(it)) ? 'id' : undefined);
  for (const word of [/task/, /id|ticket|issue|bug|story/, /step|iteration/]) {
    const named = innermost(headings.filter((it) => word.test(wordOf(it) ?? '')));
    const found = withSiblings(
      named,
      headings,
      (it) => idOf(it) || /^\W*task\b.{0,8}:/i.test(it.title),
    );
    const held = new Set(found.flatMap(({ inside }) => inside));
    // Requirements and a manual's steps have such headings too, beside the boxes that are the work.
    const holdsTheWork = boxes.filter((it) => held.has(it)).length * 2 >= boxes.length;
    const isTask = word.test('task');
    if (found.length > 0 && (holdsTheWork || (isTask && found.length > 1))) {
      return { name: 'headings', blocks: found, isSequence: !word.test('id') };
    }
  }
  return undefined;
}

/** Headings that have a task's fields, or that are the numbered steps of a section for tasks. */
function describedHeadings(headings: Block[], boxes: Block[]): TaskKind | undefined {
  const numbered = headings.filter(idOf);
  const steps = numbered.filter(
    (it) =>
      !it.inside.some((part) => part.box && idOf(part)) &&
      (hasField(it, 'files', 'check') ||
        /implementation steps/i.test(it.above.at(-1)?.title ?? '')),
  );
  const described = headings.filter((it) => hasField(it, 'criteria', 'check', 'needs', 'status'));
  const inner = innermost(described);
  // Where most headings are clearly tasks, one with only a status may be the document's own header.
  const sure = inner.filter((it) => isInSeries(it) || hasField(it, 'criteria', 'check', 'needs'));
  const seeds = sure.length * 2 > inner.length ? sure : inner;
  const found =
    boxes.length === 0 && described.length > 0
      ? withSiblings(seeds, headings, (it) => isInSeries(it) || inner.includes(it))
      : withSiblings(innermost(steps), headings, idOf);
  const isSequence = found.every(isInSeries);
  return found.length > 0 ? { name: 'headings', blocks: outermost(found), isSequence } : undefined;
}

/** Where tasks have ids, a list with none is a checklist, and a box with none below a task is a step. */
function boxKind(blocks: Block[], boxes: Block[]): TaskKind | undefined {
  if (boxes.length === 0) return undefined;
  const lists = new Set(boxes.map(({ list }) => list));
  const ticks = blocks.filter((it) => it.hasTick && lists.has(it.list) && !itemsAbove(it)[0]);
  const top = outermost(boxes);
  const serial = top.filter((it) => /^(?:T\D{0,4})?\d/.test(idOf(it)));
  const withIds = new Set(serial.map(({ list }) => list));
  const hasIds = serial.length > 1 && (serial.length * 2 > top.length || serial.some(isSpecKit));
  const isTask = (it: Block) =>
    it.above.some(({ box }) => box)
      ? idOf(it) || !it.above.some((holder) => holder.box && /^\D|\d\.\d/.test(idOf(holder)))
      : !hasIds || withIds.has(it.list) || idOf(it);
  const found = [...boxes.filter(isTask), ...ticks].sort((a, b) => a.line - b.line);
  const groups = top.filter(({ inside }) => inside.some(({ box }) => box));
  const isSequence =
    groups.length * 2 > top.length || found.some((it) => /^\d+\.\d/.test(idOf(it)));
  return { name: 'boxes', blocks: found, isSequence };
}

const isSpecKit = (block: Block) => /^T\d{3}/.test(idOf(block));

export const cellOf = ({ cells = [] }: Block, field: FieldName): string | undefined =>
  rules.fields[field]
    .map((name) => cells.find(([column]) => column.toLowerCase().replace(/\W/g, '') === name))
    .find(Boolean)?.[1];

export const statusCell = (row: Block): string | undefined =>
  cellOf(row, 'status') ?? row.cells?.find(([, it]) => /^(?:\[.?\]|[☐☑✅⬜❌])/u.test(it))?.[1];

export const isTaskRow = (row: Block): boolean =>
  statusCell(row) !== undefined ||
  /^\W*T-?\d+\W*$/.test(row.cells?.[0]?.[1] ?? '') ||
  // A phase's numbered rows are its steps, in whatever language the columns are named.
  (/^\W*\d+\.\d+\W*$/.test(row.cells?.[0]?.[1] ?? '') && isUnder(row, isPhase)) ||
  (row.cells ?? []).some(([column]) => /^\W*task\W*$/i.test(column) || isField('needs', column));

const remedy =
  'Put a box before each task, as in "- [ ] Add a login page", or have `advisor plan draft GOAL --from FILE` write a list.';

/** In a log, list after list starts with the same few names, as in "Goal: …", "Result: …". */
function repeatsForm(items: Block[]): boolean {
  const starts = items.flatMap(({ list }, at) => {
    if (items[at - 1]?.list === list) return [];
    const names = items
      .slice(at, at + 3)
      .flatMap((it) => (it.list === list && fieldOf(it)?.name) || []);
    return new Set(names).size === 3 ? names.join() : [];
  });
  return starts.length - new Set(starts).size > 1;
}

/** With no box and no named heading, only the layout can tell tasks from notes. */
function plainKind(blocks: Block[], headings: Block[], name: string): TaskKind | undefined {
  const isLog = (it: Block) => isDated(it.title) && isUnder(it, isDoneSection);
  const items = blocks.filter(
    (it) =>
      it.kind === 'item' &&
      it.title &&
      !(itemsAbove(it)[0] || isCriterion(it) || isLog(it)) &&
      !isNoteSection(holdersOf(it).at(-1)?.title) &&
      !holdersOf(it).some((holder) => isNamed('files', holder) || isNamed('needs', holder)),
  );
  const inSection = (it: Block) => isUnder(it, isTaskSection);
  const numbered = headings.filter((it) => /^\d/.test(idOf(it)));
  const isDocument = numbered.some(({ title }) => isNoteSection(title));
  const steps = innermost(
    isDocument || numbered.some(inSection) ? numbered.filter(inSection) : numbered,
  );
  if (steps.length > 1) return { name: 'headings', blocks: steps, isSequence: true };

  const prose = blocks.filter(
    (it) => (it.kind === 'text' || it.kind === 'code') && !itemsAbove(it)[0] && !isCaption(it),
  );
  const phases = outermost(headings.filter(({ title }) => isPhase(title)));
  const inPhase = (it: Block) =>
    holdersOf(it).some((h) => isPhase(h.title) && (h.kind !== 'heading' || headings.includes(h)));
  if (phases.length > 1 && prose.filter(inPhase).length > phases.length) {
    return { name: 'headings', blocks: phases, isSequence: true };
  }
  // A file's title, such as "# TODO", holds everything and so singles out nothing.
  const marked = items.filter(
    (it) => inPhase(it) || holdersOf(it).some((h) => h.depth !== -18 && isTaskSection(h.title)),
  );
  // Where phases hold the items that have ids, the lists around them are remarks on the plan.
  const planned = items.filter((it) => inPhase(it) && idOf(it));
  if (planned.length * 2 > items.length) {
    const found = items.filter((it) => idOf(it) || marked.includes(it));
    const isSequence = planned.every((it) => /\d\.\d/.test(idOf(it)));
    return { name: 'list items', blocks: found, isSequence };
  }
  const lists = [...new Map(items.toReversed().map((it) => [it.list, it.line])).values()].reverse();
  const notes = blocks.filter(
    (it) => it.kind === 'heading' && (isNoteSection(it.title) || isNamed('criteria', it)),
  );
  const isProse =
    isDocument ||
    repeatsForm(items) ||
    (notes.length > 1 && lists.length > 2) ||
    (lists.length > 1 && prose.length > lists.length + 2);
  if (isProse && marked.length === 0 && items.length > 0) {
    const message = `${name} reads as a document: it has lists among prose, as at line ${lists.slice(0, 3).join(' and line ')}, and nothing marks which items are tasks.`;
    throw badInput('ambiguous_tasks', message, remedy);
  }
  const found = isProse ? marked : items;
  const table = blocks.find(({ cells }) => cells);
  if (found.length === 0 && table) {
    const message = `${name} has a table at line ${table.line}, but no column of it is called Task or Status.`;
    throw badInput('ambiguous_tasks', message, `Name its columns so. Or: ${remedy}`);
  }
  return found.length > 0 ? { name: 'list items', blocks: found } : undefined;
}

/** The surest sign wins. `name` is how an error calls the file. */
export function findTaskKind(blocks: Block[], name: string): TaskKind | undefined {
  const all = blocks.filter(({ kind, title }) => kind === 'heading' && title);
  const [first] = all;
  const isTitle = first?.depth === -18 && all.every((it) => it === first || it.above[0] === first);
  const headings = all.slice(isTitle ? 1 : 0).filter((it) => !isNamed('criteria', it));
  const boxed = all.filter(({ box }) => box);
  const boxes = blocks.filter((it) => it.box && it.title && !isCriterion(it));
  const rows = blocks.filter((it) => it.cells && isTaskRow(it));
  // With many sections it is a plan or a specification, and too much for one task.
  const isTicket =
    isTitle &&
    (taskHeading(first.title) ||
      (hasField(first, 'criteria', 'check') && headings.length <= maxTicketSections));
  const hasTaskSection = headings.some(({ title }) => isTaskSection(title));

  if (boxes.some((it) => it.kind === 'item' && isSpecKit(it))) return boxKind(blocks, boxes);
  if (boxed.length > 0) return { name: 'headings', blocks: innermost(boxed) };
  return (
    namedHeadings(withoutMentions(headings), boxes) ??
    describedHeadings(headings, boxes) ??
    boxKind(blocks, boxes) ??
    (isTicket && !hasTaskSection ? { name: 'headings', blocks: [first] } : undefined) ??
    (rows.length > 0
      ? {
          name: 'table rows',
          blocks: rows,
          isSequence: rows.every((it) => /^\W*T-?\d/.test(it.cells?.[0]?.[1] ?? '')),
        }
      : plainKind(blocks, headings, name))
  );
}
