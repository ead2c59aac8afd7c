// The library's own edits reformat the line that they touch, which may be the user's whole file,
// and its removals drop the comments beside a value. So it finds the places, and text is spliced.
import * as jsonc from 'jsonc-parser';
import { type Format, type KeyPath, nest, newlineOf, splice } from './config-data.js';

const endOf = ({ offset, length }: jsonc.Node) => offset + length;

function nodeAt(text: string, path: KeyPath): jsonc.Node | undefined {
  const root = jsonc.parseTree(text);
  return root && jsonc.findNodeAtLocation(root, path);
}

function put(text: string, path: KeyPath, value: unknown): string {
  const key = path.at(-1);
  const parent = nodeAt(text, path.slice(0, -1));
  // A parent that is missing or null is written together with the value.
  if (key !== undefined && !parent?.children)
    return put(text, path.slice(0, -1), nest([key], value));

  const indent = /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '  ';
  const last = parent?.children?.at(-1);
  if (!last || nodeAt(text, path)) {
    const edits = jsonc.modify(text, path, value, {
      isArrayInsertion: typeof key === 'number',
      formattingOptions: {
        insertSpaces: !indent.includes('\t'),
        tabSize: indent.length,
        eol: newlineOf(text),
      },
    });
    return jsonc.applyEdits(text, edits);
  }
  const lead = text.slice(text.lastIndexOf('\n', last.offset) + 1, last.offset);
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const addition = lead.trim()
    ? ` ${name}${JSON.stringify(value)}`
    : `\n${name}${JSON.stringify(value, null, indent)}`.replaceAll('\n', `\n${lead}`);
  // A comment at the end of the line stays with the value that it explains.
  const end = endOf(last);
  const [tail = '', comment = ''] =
    (!lead.trim() && /^,?([ \t]*\/\/.*)/.exec(text.slice(end))) || [];
  return splice(text, `,${comment}${addition}`, end, end + tail.length);
}

function commaAfter(text: string, node: jsonc.Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, path: KeyPath): string {
  const found = nodeAt(text, path);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  if (!node) return text;
  const previous = node.parent?.children?.findLast(({ offset }) => offset < node.offset);
  const comma = commaAfter(text, node) ?? commaAfter(text, previous);
  // Its line goes too, unless something else is on it.
  const endsLine = /^,?\r?\n/.test(text.slice(endOf(node)));
  const offset = text.slice(0, node.offset).search(endsLine ? /(\r?\n)?[ \t]*$/ : /[ \t]*$/);
  return jsonc.applyEdits(text, [
    { offset, length: endOf(node) - offset, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}

function parse(text: string): unknown {
  const errors: jsonc.ParseError[] = [];
  const data = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return data;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new Error(`${jsonc.printParseErrorCode(first.error)} on line ${line}`);
}

export const format: Format = { empty: '{}\n', parse, put, remove };
