// Markdown as an outline of blocks. People's lists are looser than Markdown ("-[ ]", "•", "a)", any
// indent), so each item is shown to the parser as a plain bullet at the margin, and keeps the indent
// that it was written with.
import { plainText } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import MarkdownIt from 'markdown-it';
import { isField, pattern } from './entry.js';

interface Line {
  kind: 'heading' | 'item' | 'row' | 'text' | 'code' | 'rule';
  /** Counted from 1. */
  line: number;
  /** An indent. A heading's is negative, so that it holds all below it. */
  depth: number;
  source: string;
  title: string;
  /** An item's bullet or number. */
  bullet?: string;
  box?: 'open' | 'ticked' | 'optional';
  /** It starts with a tick such as ✅, which people also use for emphasis. */
  hasTick?: boolean;
  /** A few words right above a list, which is how plain text names a section. */
  namesList?: boolean;
  /** A table row's cells, each with its column's name. */
  cells?: [string, string][];
}

export interface Block extends Line {
  /** The headings and items that hold it, outermost first. */
  above: Block[];
  /** The line such as "Done:" that it stands under. */
  caption?: Block;
  /** Items of one unbroken list share this. */
  list: number;
  inside: Block[];
  /** No empty line stands before it. */
  follows: boolean;
}

const parser = new MarkdownIt('commonmark').disable(['inline', 'reference']);

export const taskHeading = pattern(rules.words.taskHeading);
export const frontMatter = /^\s*---[ \t]*\n((?:#.*\n)*[\w-]+:[\s\S]*?)\n---[ \t]*(?:\n|$)/;

const marker =
  /^(?:[-*+](?=[ []|\\\[|\p{So})|[•◦▪▫‣·●○■–—−]|\(?\d{1,4}(?:\.\d{1,4})*(?:\.?\)|\.)(?=[ [\\]|\p{L}|\p{So})|\d{1,4}(?:\.\d{1,4})+(?= )|\d{1,4} ?[-–:](?= )|\(?(?:[a-z]|[ivx]{2,5})[.)](?= )|(?:todo|(?:task|step) \d{1,4}):(?= )) */iu;
const checkbox =
  /^(?:\\?\[ {0,3}([xX×хХ✓✔✅~/_-]?)\ufe0f? {0,3}\\?\](?![(:])|([☐□⬜☑☒✅✔✓])\ufe0f?)(\\?\* )? */u;

function readItem(line: string): Pick<Line, 'title' | 'bullet' | 'box' | 'hasTick'> | undefined {
  if (/^[-*_= ]{3,}$/.test(line)) return undefined;
  // A box may be in bold, in code or in round brackets.
  const text = line
    .replace(/^(.{0,8}?)(\*\*|`)(\[.?\])\2/, '$1$3')
    .replace(/^([-*+] )\(([ xX])\) /, '$1[$2] ');
  const first = marker.exec(text)?.[0] ?? '';
  // "- 1. [ ] task" has two markers.
  const both = first + ((first && marker.exec(text.slice(first.length))?.[0]) ?? '');
  const bullet = checkbox.test(text.slice(both.length)) ? both : first;
  const [box = '', inBrackets, alone, star] = checkbox.exec(text.slice(bullet.length)) ?? [];
  const title = text.slice(bullet.length + box.length);
  if (!box) return bullet ? { title, bullet } : undefined;
  if (/[✅✔✓]/.test(alone ?? '')) return { title, bullet, hasTick: true };
  // Elsewhere [-] is cancelled, but in Kiro's numbered tasks it is in progress.
  const isStarted = inBrackets === '-' && /^\d+\.\d* /.test(title);
  const isOpen = isStarted || /^[/_~☐□⬜]?$/u.test(inBrackets ?? alone ?? '');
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

/** Plans quote whole Markdown files, fences and all, without making the outer fence longer. */
function withoutInnerFences(lines: string[]): string[] {
  const result = [...lines];
  let inner: number[] | undefined;
  let depth = 0;
  for (const [at, line] of lines.entries()) {
    if (!/^```(?!`)/.test(line)) continue;
    const leadsIn = /^$|[:*]$/.test(lines[at - 1] ?? '') && lines[at + 1];
    if (!inner) {
      if (/^``` *(?:markdown|md)$/i.test(line)) inner = [];
    } else if (line !== '```' || depth > 0 || leadsIn) {
      depth += line !== '```' || depth === 0 ? 1 : -1;
      inner.push(at);
    } else {
      for (const it of inner) result[it] = 'text';
      inner = undefined;
    }
  }
  return result;
}

const cellsOf = (line: string) =>
  line
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
const isTableRule = (line = '') => line.includes('|') && /^[|:\- ]+$/.test(line);

/** The file's blocks in order, without front matter and comments. */
function readLines(source: string): Line[] {
  const lines = plainText(source)
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(frontMatter, (matter) => matter.replace(/.+/g, ''))
    .replaceAll('\t', '    ')
    .split('\n')
    .map((line) => line.replace(/^(?: {0,8}> ?){1,4}/, '').trimEnd());
  const bare = lines.map((line) => line.trimStart());
  const items = bare.map(readItem);
  const shown = bare.map((line, at) => (items[at] ? '- item' : line.replace(/^(<(?!!--)|>)/, '.')));
  const block = (kind: Line['kind'], from: number, to = from + 1): Line => ({
    kind,
    line: from + 1,
    depth: (lines[from]?.length ?? 0) - (bare[from]?.length ?? 0),
    source: lines.slice(from, to).join('\n'),
    title: bare[from] ?? '',
  });
  const heading = (at: number, level: number): Line => {
    const title = bare[at]?.replace(/^#+ +| #+$/g, '') ?? '';
    const item = readItem(title);
    return { ...block('heading', at), depth: level * 2 - 20, title, ...(item?.box && item) };
  };
  const blocks: Line[] = [];
  for (const { type, tag, map } of tokensOf(withoutInnerFences(shown))) {
    const [from = 0, to = 0] = map ?? [];
    if (type === 'fence') blocks.push(block('code', from, to));
    else if (type === 'hr') blocks.push(block('rule', from));
    // A line of dashes below a field or a paragraph is meant as a rule, not as an underline.
    else if (type === 'heading_open' && to - from <= (/: |[.`]$/.test(bare[from] ?? '') ? 1 : 2)) {
      blocks.push(heading(from, Number(tag.slice(1))));
    } else if (type === 'paragraph_open' || type === 'heading_open') {
      let columns: string[] | undefined;
      for (let at = from; at < to; at++) {
        const text = bare[at] ?? '';
        if (/^[-=]+$/.test(text)) {
          blocks.push(block('rule', at));
          continue;
        }
        if (isTableRule(text)) columns = cellsOf(bare[at - 1] ?? '');
        if (columns && text.includes('|') && !isTableRule(text)) {
          const cells = cellsOf(text).map((it, n): [string, string] => [columns?.[n] ?? '', it]);
          blocks.push({ ...block('row', at), cells });
        } else if (/^\*\*[^*]+\*\*$/.test(text) && taskHeading(text) && lines[at] === text) {
          blocks.push(heading(at, 7));
        } else {
          // After an unfinished sentence, the words are the end of a wrapped line.
          const isApart = /^$|\.$/.test(bare[at - 1] ?? '');
          const namesList =
            isApart && !!items[at + 1] && /^\p{Lu}[^ .:]*(?: [^ .:]+){0,2}$/u.test(text);
          blocks.push({ ...block(items[at] ? 'item' : 'text', at), ...items[at], namesList });
        }
      }
    }
  }
  return blocks;
}

/** "Name: value", however it is emphasised. A heading or a bold line is a name alone. */
export function fieldOf({ kind, title }: Line): { name: string; value: string } | undefined {
  if (kind === 'code' || kind === 'row') return undefined;
  const [, name, value = ''] =
    /^([^:`]{1,40}):(?:[*_]{1,2}(?= |$|`))? *(.*)$/.exec(title) ??
    (kind === 'heading' || /^\*\*.*\*\*$/.test(title) ? ['', title] : []);
  return name ? { name: name.replace(/\(.*\)/, ''), value } : undefined;
}

export const isCaption = (it: Line): boolean =>
  it.kind === 'text' &&
  it.depth < 2 &&
  (it.namesList || /^(?:[^.]{1,40}:|\*\*[^*]{1,80}\*\*:?)$/.test(it.title)) &&
  !isField('check', fieldOf(it)?.name);

export const endOf = ({ line, source }: Line): number => line + source.split('\n').length - 1;

export function readBlocks(source: string): Block[] {
  let open: Block[] = [];
  let caption: Block | undefined;
  let list = 0;
  let end = -1;
  /** Of the list below the latest caption. */
  let hasItems = false;
  let isTight = false;
  return readLines(source).map((it) => {
    const { kind, depth, line } = it;
    const follows = end === line - 1;
    end = endOf(it);
    const continues = kind === 'code' || (kind === 'text' && follows && !isCaption(it));
    // One space is a slip of the hand, not nesting.
    const nests = kind === 'item' || kind === 'heading';
    if (!continues) open = open.filter((holder) => holder.depth + (nests ? 1 : 0) < depth);
    if (kind !== 'item' && kind !== 'row' && open.at(-1)?.kind !== 'item') list++;
    // A caption names the list below it, and no more.
    const breaks = depth < 2 && !follows && (kind === 'text' || (kind === 'item' && isTight));
    const endsList = breaks && caption && hasItems;
    if (kind === 'heading' || kind === 'rule' || endsList || isCaption(it)) caption = undefined;
    const block: Block = { ...it, above: open, caption, list, inside: [], follows };
    if (isCaption(it)) caption = block;
    isTight = kind === 'item' && depth < 2 ? hasItems && follows : isTight && !isCaption(it);
    hasItems = !isCaption(it) && (hasItems || kind === 'item');
    for (const holder of open) holder.inside.push(block);
    if (nests && it.title && open.length < 20) open = [...open, block];
    return block;
  });
}

/** The headings, items and caption that a block stands under. */
export const holdersOf = ({ above, caption }: Block): Block[] =>
  caption ? [...above, caption].sort((a, b) => a.line - b.line) : above;

/** The blocks as they were written, with one empty line wherever there was a gap. */
export const textOf = (blocks: readonly Block[]): string =>
  blocks.map(({ source, follows }, at) => (at > 0 && !follows ? `\n${source}` : source)).join('\n');
