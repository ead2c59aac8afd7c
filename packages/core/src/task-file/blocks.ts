// People's lists are looser than Markdown ("-[ ]", "•", "a)", any indent). So each item is shown to
// the parser as a plain bullet at the margin, and keeps the indent that it was written with.
import MarkdownIt from 'markdown-it';
import { plainText } from '../text.js';

export interface Block {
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
export function readBlocks(source: string): Block[] {
  const lines = plainText(source)
    .replace(/[\u200b\ufeff]/g, '')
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
