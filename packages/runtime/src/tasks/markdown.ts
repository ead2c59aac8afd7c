// Reads a Markdown list or plan. A file has one kind of task, and all else in it is context.
import { oneLine, plainText } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import {
  type Block,
  endOf,
  fieldOf,
  holdersOf,
  isCaption,
  readBlocks,
  taskHeading,
  textOf,
} from './blocks.js';
import {
  type Entry,
  type EntryState,
  type LeftOut,
  newEntry,
  pattern,
  plainId,
  type Reading,
  type Span,
  stateFrom,
} from './entry.js';
import { isNamed, readFields, statementsIn, unreadChecks } from './fields.js';
import { refuseTooMany } from './task.js';
import {
  cellOf,
  findTaskKind,
  isCriterion,
  isDoneSection,
  isInSeries,
  isPhase,
  isTaskRow,
  ownId,
  statusCell,
  type TaskKind,
} from './task-kind.js';

const isSkippedSection = pattern(rules.words.skippedSection);
const isDoneTitle = pattern(rules.words.doneTitle, 'u');
const isDropped = pattern(rules.words.droppedTitle);
const trailingId = pattern(rules.words.trailingId, 'u');

/** A task or a group, with the blocks that are its own. */
interface Found {
  block: Block;
  entry: Entry;
  body: Block[];
}

function namesOf(block: Block): Pick<Entry, 'title' | 'label'> {
  const { kind, bullet = '', cells } = block;
  const named = kind === 'heading' ? taskHeading(block.title) : undefined;
  const texts = [cellOf(block, 'title'), ...(cells ?? []).map(([, it]) => it)];
  const inRow = texts.find(
    (it) => it && /\p{L}/u.test(it) && !/^[\w*`#.-]*\d[a-z*`]*$|^\[x\]$/i.test(it),
  );
  const text = inRow?.replace(/^\[.?\] /, '') ?? block.title;
  const title =
    /^~~([^~]+)~~$/.exec(text)?.[1] ??
    (text.slice(named?.[0].length).replace(/^([^*]*)\*\*$/, '$1') || text);
  const first = cells?.[0]?.[1].replace(/[*`]/g, '');
  const label =
    (cellOf(block, 'id') || (/^\S*\d\S*$/.test(first ?? '') ? first : undefined)) ??
    (named ?? ownId(title) ?? trailingId(title))?.groups?.label ??
    /\d+(\.\d+)*/.exec(bullet)?.[0];
  return { title, label };
}

function leftOutState(block: Block): EntryState | undefined {
  const dropped = (why: string) => ({ kind: 'dropped', why }) as const;
  const section = holdersOf(block).find(({ title }) => isSkippedSection(title));
  if (section) return dropped(`under "${oneLine(section.title.replace(/[*:]/g, ''), 60)}"`);
  const family = [...block.above, block];
  if (family.some(({ box }) => box === 'optional')) return dropped('marked as optional');
  const isStruck = ({ box, title }: Block) => box !== 'ticked' && isDropped(title);
  const isDone = !block.box && isDoneTitle(block.title);
  return !isDone && family.some(isStruck) ? dropped('struck out') : undefined;
}

/** A box outranks a status, and both outrank the words of a title or a section. */
function stateOf(
  { block, body }: Found,
  status: string | undefined,
  followsOpen: boolean,
): EntryState {
  const { box, kind, title, hasTick } = block;
  const done = (isDone: unknown): EntryState => ({ kind: isDone ? 'done' : 'open' });
  const leftOut = leftOutState(block);
  if (leftOut) return leftOut;
  if (hasTick || /^~~[^~]+~~$/.test(title)) return done(true);
  if (box) return done(box === 'ticked');
  const steps = kind === 'heading' ? body.filter((it) => it.box && !leftOutState(it)) : [];
  const said = stateFrom(statusCell(block) ?? status ?? '');
  if (said.kind !== 'open') return said;
  if (steps.length > 0) return done(steps.every((it) => it.box === 'ticked'));
  // Finished sections come first, so a bare tick on a later one may be only an ornament.
  const markOf = (it: Block) => (followsOpen ? it.title.replace(/[✅✔✓]/g, '-') : it.title);
  const isDoneAbove = (it: Block) =>
    isDoneSection(it.title) || (it.kind === 'heading' && isDoneTitle(markOf(it)));
  return done(isDoneTitle(title) || holdersOf(block).some(isDoneAbove));
}

/** The task that each block is a part of. */
function ownersOf(blocks: Block[], tasks: Set<Block>): Map<Block, Block> {
  const owners = new Map<Block, Block>();
  let last: Block | undefined;
  let loose: Block[] = [];
  let hasLooseDetails = true;
  const settle = (areDetails: boolean) => {
    for (const it of loose) {
      const isTaskField = isNamed('check', it) || isNamed('tier', it);
      if (last && (areDetails || isTaskField)) owners.set(it, last);
    }
    loose = [];
  };
  // Text at the margin belongs to the item above it. Below a list's last item it is about the whole
  // list, unless the items before had such text too.
  for (const [at, block] of blocks.entries()) {
    const holder = block.above.findLast((it) => tasks.has(it));
    const opensTasks = isCaption(block) && tasks.has(blocks[at + 1] ?? block);
    const isBareItem = block.kind === 'item' && block.depth < 2 && block.list === last?.list;
    if (tasks.has(block)) {
      hasLooseDetails = !last || loose.length > 0;
      settle(true);
      last = block.kind === 'item' ? block : undefined;
    } else if (holder) owners.set(block, holder);
    else if (
      opensTasks ||
      isBareItem ||
      block.kind === 'heading' ||
      block.kind === 'rule' ||
      (block.cells && isTaskRow(block)) ||
      block.inside.some((it) => tasks.has(it))
    ) {
      settle(hasLooseDetails);
      last = undefined;
    } else if (last) loose.push(block);
  }
  settle(hasLooseDetails);
  return owners;
}

/** A part is nested in its group, or carries its number: "2.1" below "2". */
function linkParts(found: Found[], byBlock: Map<Block, Found>): void {
  const byLabel = new Map<string | undefined, Entry>();
  const parts = new Map<Entry, Entry[]>();
  for (const { block, entry } of found) {
    const holder = block.above.map((it) => byBlock.get(it)).findLast(Boolean)?.entry;
    const numbered = byLabel.get(/^(.+)\.\d+[a-z]?$/.exec(entry.label ?? '')?.[1] ?? '');
    entry.parent = numbered ?? holder;
    if (numbered && !entry.under.includes(numbered.title) && numbered !== holder)
      entry.under.push(numbered.title);
    byLabel.set(entry.label, entry);
    if (entry.parent && entry.state.kind !== 'dropped') {
      parts.set(entry.parent, [...(parts.get(entry.parent) ?? []), entry]);
    }
  }
  for (const { entry, body } of found) {
    const [first, second] = parts.get(entry) ?? [];
    // An item with steps of its own, or with one remark below it, is more than its parts.
    const hasSteps = body.some((it) => it.kind === 'item' && !fieldOf(it) && !isCriterion(it));
    entry.isGroup ||= Boolean(first && (second || first.label) && !hasSteps);
  }
}

/** Finds what a name or a range stands for. Where lists restart their numbers, the nearest above wins. */
function nameFinder(found: Found[]) {
  const entries = found.map(({ entry }) => entry);
  const tasks = entries.filter(({ isGroup }) => !isGroup);
  const places = new Map<string, number[]>();
  const hasLabels = tasks.some(({ label }) => label);
  for (const [at, entry] of entries.entries()) {
    const label = hasLabels ? entry.label : `${tasks.indexOf(entry) + 1}`;
    for (const name of [label ?? [], entry.title].flat().map(plainId)) {
      places.set(name, [...(places.get(name) ?? []), at]);
    }
  }
  return (name: string, from = -1): Entry[] => {
    const [first, last = first] = name.split('..').map((it) => {
      const all = places.get(plainId(it)) ?? places.get(plainId(it).replace(/^t/, '')) ?? [];
      return all.findLast((at) => at <= from) ?? all[0] ?? -1;
    });
    return first === undefined || first < 0
      ? []
      : entries.slice(first, Math.max(first, last ?? 0) + 1);
  };
}

const prefixOf = (label = '') => label.toLowerCase().replace(/\d.*/, '');
const proseOf = (blocks: Block[]) =>
  blocks.filter(({ kind }) => kind !== 'code').map((it) => it.title);

/** A task that has a field for its dependencies is taken at its word, and its prose is not searched. */
function linkNeeds(found: Found[], stated: Set<Entry>, notes: Block[]): void {
  const find = nameFinder(found);
  const prefixes = new Set(found.map(({ entry }) => prefixOf(entry.label)).filter(Boolean));
  const resolve = (names: string[], at?: number, isCertain = true) =>
    names.flatMap((name) => [
      ...find(name, at),
      // "requires ES2020" names no task, but "requires T099" does in a list of such ids.
      ...name.split('..').filter((it) => !find(it)[0] && (isCertain || prefixes.has(prefixOf(it)))),
    ]);
  const link = (later: (Entry | string)[], earlier: (Entry | string)[]) => {
    for (const it of later) if (typeof it !== 'string') it.needs.push(...earlier);
  };
  const read = (text: string, own?: Entry, at?: number) => {
    for (const { subjects, verb, objects, isCertain, isAside } of statementsIn(text)) {
      if (isAside && text !== own?.title && !subjects[0]) continue;
      const isAboutOthers = !own || subjects.some((it) => find(it)[0]);
      const first = isAboutOthers ? resolve(subjects, at) : [own];
      const second = resolve(objects, at, isCertain);
      if (verb === 'needs') link(first, second);
      else link(second, first);
    }
  };
  for (const [at, { entry }] of found.entries()) {
    // A field may also name a library or a phase, which is no missing task.
    const names = entry.needs.filter((it) => typeof it === 'string');
    entry.needs = resolve(names, at).filter(
      (it) => typeof it !== 'string' || /^\S*\d\S*$/.test(it),
    );
  }
  for (const [at, { entry, body }] of found.entries()) {
    link(resolve(entry.blocks ?? [], at), [entry]);
    entry.blocks = undefined;
    if (stated.has(entry)) continue;
    for (const text of [entry.title, ...proseOf(body)]) read(text, entry, at);
  }
  for (const text of proseOf(notes)) read(text);
}

/**
 * Neighbours that are marked `[P]` run together, and in such a file the others run alone. Without
 * that mark a phase's tasks run together, unless they are the steps of a plan, most of which say
 * nothing of what they need.
 */
function setStages(tasks: Found[], stated: Set<Entry>, { isSequence }: TaskKind): void {
  const isParallel = ({ block }: Found) => /\[P\]/i.test(block.source) || /\(P\)/.test(block.title);
  const phaseOf = ({ block }: Found) => holdersOf(block).findLast(({ title }) => isPhase(title));
  const sectionOf = ({ block }: Found) => holdersOf(block).at(-1);
  const ordered = tasks.filter(({ entry }) => entry.needs.length > 0 || stated.has(entry));
  const hasMarks = tasks.some(isParallel);
  const isSerial = isSequence && ordered.length * 2 < tasks.length - 1;
  if (!hasMarks && !isSerial && !tasks.some(phaseOf)) return;
  const runTogether = (a: Found, b: Found) =>
    hasMarks
      ? isParallel(a) && isParallel(b) && sectionOf(a) === sectionOf(b)
      : !isSerial && phaseOf(a) === phaseOf(b);
  let stage = 0;
  for (const [at, task] of tasks.entries()) {
    const before = tasks[at - 1];
    task.entry.stage = before && runTogether(before, task) ? stage : ++stage;
  }
}

/** Context applies to the tasks of the nearest section or group that has any, or else to all. */
function shareContext(notes: Block[], tasks: Found[], owners: Map<Block, Block>, groups: Found[]) {
  const scopesOf = ({ block, entry }: Found) => [
    undefined,
    ...block.above,
    ...groups.filter((it) => it.entry === entry.parent).map((it) => it.block),
  ];
  const pieces = new Map<Block | undefined, Block[]>(tasks.flatMap(scopesOf).map((it) => [it, []]));
  for (const note of notes) {
    pieces.get(owners.get(note) ?? note.above.findLast((it) => pieces.has(it)))?.push(note);
  }
  const texts = new Map(
    [...pieces].map(([scope, blocks]) => [
      scope,
      blocks.length > 0 ? `${scope ? `${scope.source}\n` : ''}${textOf(blocks)}` : [],
    ]),
  );
  for (const task of tasks) {
    task.entry.context = [...new Set(scopesOf(task))].flatMap((it) => texts.get(it) ?? []);
  }
}

/** What a reader might take for an open task, although the file's tasks are of another kind. */
function lookalikes(notes: Block[], kind: TaskKind): LeftOut[] {
  const lists = new Set(kind.blocks.filter(({ box }) => box).map(({ list }) => list));
  const holders = new Set(kind.blocks.flatMap(({ above }) => above));
  const series = new Set([...holders].filter(isInSeries).map((it) => it.above.at(-1)));
  const whyOf = (it: Block) => {
    const others = kind.name === 'boxes' ? 'boxes with ids' : kind.name;
    if (it.box) return it.box !== 'ticked' && !isCriterion(it) && `this file's tasks are ${others}`;
    const isOpenRow =
      it.cells && isTaskRow(it) && stateFrom(statusCell(it) ?? 'done').kind === 'open';
    const isBareItem = it.kind === 'item' && lists.has(it.list) && it.above.at(-1)?.kind !== 'item';
    const isBareStep = it.kind === 'heading' && isInSeries(it) && series.has(it.above.at(-1));
    return (isOpenRow || isBareItem || isBareStep) && `this file's tasks are ${kind.name}`;
  };
  return notes.flatMap((it) => {
    const why = it.title && whyOf(it);
    const state = leftOutState(it);
    const cause = state && 'why' in state ? state.why : `read as context, since ${why}`;
    return why ? { line: it.line, text: it.title, why: cause } : [];
  });
}

/** Every line that is not empty is in one span. */
function spansOf(
  source: string,
  blocks: Block[],
  roleOf: (it: Block) => Omit<Span, 'from' | 'to'>,
) {
  const lines = plainText(source).split('\n');
  const roles = new Map<number, ReturnType<typeof roleOf>>();
  for (const block of blocks) {
    const role = roleOf(block);
    for (let line = block.line, end = endOf(block); line <= end; line++) roles.set(line, role);
  }
  const spans: Span[] = [];
  for (const [at, text] of lines.entries()) {
    if (!text.trim()) continue;
    const { role, entry } = roles.get(at + 1) ?? { role: 'unread' };
    const last = spans.at(-1);
    if (last?.role === role && last.entry === entry) last.to = at + 1;
    else spans.push({ from: at + 1, to: at + 1, role, entry });
  }
  return spans;
}

/** `name` is how an error calls the file. */
export function readMarkdown(source: string, name: string): Reading {
  const blocks = readBlocks(source);
  const kind = findTaskKind(blocks, name);
  if (!kind) {
    const why = 'it is plain text, with no bullet or box';
    const lines = blocks.filter((it) => it.kind === 'text');
    const leftOut = lines.map(({ line, title }) => ({ line, text: title, why }));
    return { format: 'Markdown', entries: [], leftOut };
  }
  refuseTooMany(kind.blocks.length, name);
  const chosen = new Set(kind.blocks);
  const owners = ownersOf(blocks, chosen);
  const holders = new Set(kind.blocks.flatMap(holdersOf));

  // A numbered heading above tasks is a group, which a dependency can name.
  const byBlock = new Map<Block, Found>();
  for (const block of blocks) {
    const isGroup = !chosen.has(block);
    if (isGroup && !(holders.has(block) && namesOf(block).label)) {
      if (block.kind !== 'rule') byBlock.get(owners.get(block) ?? block)?.body.push(block);
      continue;
    }
    const under = holdersOf(block).map(({ title }) => title.slice(0, 200));
    const entry = newEntry({ ...namesOf(block), under, line: block.line, isGroup });
    byBlock.set(block, { block, entry, body: [] });
  }
  const found = [...byBlock.values()];
  const stated = new Set<Entry>();
  let followsOpen = false;
  for (const it of found) {
    const { block, entry, body } = it;
    const { status, needs, ...fields } = readFields(body, block.cells);
    const cells = block.cells?.filter(([, text]) => text && text !== entry.title);
    const details = cells?.map((cell) => cell.join(': ')).join('\n') ?? textOf(body);
    Object.assign(entry, fields, {
      details,
      needs: needs ?? [],
      state: stateOf(it, status, followsOpen),
    });
    if (needs) stated.add(entry);
    followsOpen ||= !entry.isGroup && entry.state.kind === 'open';
  }
  linkParts(found, byBlock);

  const groups = found.filter(({ entry }) => entry.isGroup);
  const tasks = found.filter(({ entry }) => !entry.isGroup);
  const foundOf = (it: Block) => byBlock.get(it) ?? byBlock.get(owners.get(it) ?? it);
  const roleOf = (it: Block): Omit<Span, 'from' | 'to'> => {
    const entry = foundOf(it)?.entry;
    if (entry && !entry.isGroup) return { role: 'task', entry };
    if (byBlock.has(it) || holders.has(it)) return { role: 'group' };
    return { role: it.kind === 'rule' ? 'unread' : 'context' };
  };
  const notes = blocks.filter((it) => roleOf(it).role === 'context');
  linkNeeds(
    found,
    stated,
    notes.filter((it) => !owners.has(it)),
  );
  setStages(tasks, stated, kind);
  shareContext(notes, tasks, owners, groups);

  const open = tasks.filter(({ entry }) => entry.state.kind === 'open');
  const checks = unreadChecks(open.flatMap(({ body }) => body)).map(({ line, title }) => ({
    line,
    text: title,
    why: 'not run, since a check is one command in backticks',
  }));
  return {
    format: `Markdown, whose tasks are ${kind.name}`,
    entries: found.map(({ entry }) => entry),
    leftOut: [...lookalikes(notes, kind), ...checks],
    spans: spansOf(source, blocks, roleOf),
  };
}
