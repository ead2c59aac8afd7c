// People's checklists are looser than Markdown ("-[ ]", "•", "a)"), so this reads lines, not a tree.
import { keepEnds, plainText } from '../text.js';
import { leadRules } from './rules.js';

export interface TaskEntry {
  title: string;
  /** The headings and items above it. */
  under: string[];
  /** Its indented lines: prose, code and bullets without a box. */
  details: string;
  ticked: boolean;
  /** The index of the task that it is nested in. */
  parent?: number;
}

interface Item {
  indent: number;
  title: string;
  box?: 'open' | 'ticked';
  headings: string[];
  /** The nearest heading or label above it. */
  section: string;
  parent?: Item;
  /** Items of one unbroken list share this. */
  list: number;
  /** The item's own line, then the lines that continue it. */
  lines: string[];
}

const marker =
  /^(?:[-*+](?=[ []|\\\[|\p{So})|[•◦▪▫‣·●○■–—−]|\(?\d{1,4}(?:\.\d{1,4})*[.)](?=[ [\\]|\p{L}|\p{So})|\d{1,4}(?:\.\d{1,4})+(?= )|\d{1,4} ?[-–:](?= )|\(?(?:[a-z]|[ivx]{2,5})[.)](?= )|(?:todo|(?:task|step) \d{1,4}):(?= )) */iu;
const checkbox =
  /^(?:\\?\[ {0,3}([xX×хХ✓✔✅~/_-]?)\ufe0f? {0,3}\\?\](?![(:])|([☐□⬜☑☒✅✔✓])\ufe0f?) */u;
const isRule = (text: string) => /^[-*_= ]{3,}$/.test(text);

const doneSection = new RegExp(leadRules.taskFile.doneSection, 'i');
const noteSection = new RegExp(leadRules.taskFile.noteSection, 'i');
const doneTitle = new RegExp(leadRules.taskFile.doneTitle, 'u');
const isDone = ({ title, section }: Item) =>
  doneTitle.test(title.slice(0, 500)) || doneSection.test(section);

/** A box in bold, in code or in round brackets, and a table row with a box, as "[ ] title". */
function withPlainBox(line: string): string {
  const text = line
    .replace(/^(.{0,8}?)(\*\*|`)(\[.?\])\2/, '$1$3')
    .replace(/^([-*+] )\(([ xX])\) /, '$1[$2] ');
  if (!text.startsWith('|')) return text;
  const cells = text.split('|').flatMap((cell) => cell.trim() || []);
  const box = cells.find((cell) => checkbox.test(cell));
  return box ? [box, ...cells.filter((cell) => cell !== box)].join(' ') : text;
}

function readItem(line: string): Pick<Item, 'title' | 'box'> | undefined {
  const text = withPlainBox(line);
  const bullet = marker.exec(text)?.[0] ?? '';
  let rest = text.slice(bullet.length);
  // "- 1. [ ] task" has two markers.
  const second = bullet ? (marker.exec(rest)?.[0] ?? '') : '';
  if (checkbox.test(rest.slice(second.length))) rest = rest.slice(second.length);
  const found = checkbox.exec(rest);
  if (!bullet && !found) return undefined;
  const title = rest.slice(found?.[0].length ?? 0);
  const struck = title.startsWith('~~') && title.endsWith('~~') && title.length > 4;
  if (struck) return { title: title.slice(2, -2), box: 'ticked' };
  if (!found) return { title };
  return { title, box: /^[/_~☐□⬜]?$/u.test(found[1] ?? found[2] ?? '') ? 'open' : 'ticked' };
}

interface Line {
  raw: string;
  isCode: boolean;
}

const fenceOf = (line: string) => /^(`{3,}(?!.*`)|~{3,})/.exec(line.trim().slice(0, 200))?.[0];

/** The lines without front matter or comments. A fence or comment that never closes hides nothing. */
function readLines(source: string): Line[] {
  const text = plainText(source)
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ');
  const frontMatter = /^---\n[\w-]+:/.test(text) ? text.indexOf('\n---\n') + 1 : 0;
  const all = text.slice(frontMatter).replaceAll('\t', '    ').split('\n');
  const lines: Line[] = [];
  const unclosed = new Set<string>();
  for (let at = 0; at < all.length; at++) {
    const raw = (all[at] ?? '').replace(/^(?: {0,8}> ?){1,4}/, '').trimEnd();
    const opener = fenceOf(raw) ?? /^ {0,99}(<!--)/.exec(raw)?.[1];
    const isComment = opener === '<!--';
    const closes = (line = '') =>
      isComment ? line.includes('-->') : fenceOf(line)?.startsWith(opener ?? '');
    let end = opener && !unclosed.has(opener) ? at + (isComment ? 0 : 1) : all.length;
    while (end < all.length && !closes(all[end])) end++;
    if (end < all.length) {
      if (!isComment) lines.push({ raw: all.slice(at, end + 1).join('\n'), isCode: true });
      at = end;
    } else {
      if (opener) unclosed.add(opener);
      lines.push({ raw, isCode: false });
    }
  }
  return lines;
}

function readItems(source: string): Item[] {
  const items: Item[] = [];
  /** By level, with gaps where a level is skipped. */
  const levels: string[] = [];
  let section = '';
  let open: Item[] = [];
  let list = 0;
  let before = '';
  const enter = (level: number, heading: string) => {
    levels.length = level - 1;
    levels.push(heading);
    section = heading.slice(0, 100);
  };

  for (const { raw: line, isCode } of readLines(source)) {
    const text = line.trimStart();
    const indent = line.length - text.length;
    const previous = before;
    before = text;
    if (isCode) {
      open.at(-1)?.lines.push(line);
      continue;
    }
    const [hashes = '', level = ''] = /^(#{1,6}) +/.exec(text) ?? [];
    const item = isRule(text) ? undefined : readItem(text.slice(hashes.length));
    if (item && (!hashes || item.box)) {
      // One space is a slip of the hand, not nesting. A heading with a box holds all below it.
      const depth = hashes ? level.length * 2 - 20 : indent;
      open = open.filter((above) => above.indent + 1 < depth);
      const place = { headings: levels.filter(Boolean), section, parent: open.at(-1), list };
      const entry = { ...item, ...place, indent: depth, lines: [line] };
      items.push(entry);
      open.push(entry);
    } else if (hashes || isRule(text)) {
      const underlined = !hashes && previous && open.length === 0;
      if (hashes) enter(level.length, text.slice(hashes.length));
      else if (underlined) enter(text[0] === '=' ? 1 : 2, previous);
      open = [];
      list++;
    } else if (text) {
      if (!previous || text.endsWith(':')) open = open.filter((above) => above.indent < indent);
      if (open.length === 0) list++;
      if (open.length === 0 && /^[^.]{1,40}(?::|\*\*)$/.test(text)) section = text;
      open.at(-1)?.lines.push(line);
    }
  }
  return items.filter(({ title }) => title);
}

/**
 * Every item with a box is a task. A top-level item without one is a task where the file has no
 * boxes, or beside boxed items in one list. Anything else nested in a task is its details.
 */
export function parseTaskFile(source: string): TaskEntry[] {
  const items = readItems(source);
  const boxed = items.filter(({ box }) => box);
  const groups = new Set(boxed.map(({ parent }) => parent));
  const boxedLists = new Set(boxed.filter(({ parent }) => !parent).map(({ list }) => list));
  const isTask = (item: Item) =>
    item.box !== undefined ||
    (!item.parent &&
      !groups.has(item) &&
      !noteSection.test(item.section) &&
      (boxed.length === 0 || boxedLists.has(item.list)));

  const entries: TaskEntry[] = [];
  const places = new Map<Item, number>();
  for (const item of items) {
    const above: Item[] = [];
    for (let it = item.parent; it && above.length < 20; it = it.parent) above.unshift(it);
    const parent = above.map((it) => places.get(it)).findLast((place) => place !== undefined);
    if (isTask(item)) {
      places.set(item, entries.length);
      entries.push({
        title: item.title,
        under: [...item.headings, ...above.map(({ title }) => title)],
        details: item.lines.slice(1).join('\n'),
        ticked: item.box ? item.box === 'ticked' : isDone(item),
        parent,
      });
    } else {
      const owner = entries[parent ?? -1];
      if (owner) owner.details = [owner.details, ...item.lines].filter(Boolean).join('\n');
    }
  }
  const cut = (text: string) => keepEnds(text, leadRules.limits.taskText);
  return entries.map((entry) => ({
    ...entry,
    title: cut(entry.title),
    under: entry.under.map((title) => title.slice(0, 200)),
    details: cut(entry.details),
  }));
}
