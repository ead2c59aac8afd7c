import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type Format, insertAt, nest, newlineOf, type Place } from './config-data.js';

const indentOf = (text: string) => /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '  ';

function rewrite(text: string, place: Place, value: unknown): string {
  const indent = indentOf(text);
  const formattingOptions = {
    insertSpaces: !indent.includes('\t'),
    tabSize: indent.length,
    eol: newlineOf(text),
  };
  const isArrayInsertion = value !== undefined && typeof place.at(-1) === 'number';
  return applyEdits(text, modify(text, place, value, { formattingOptions, isArrayInsertion }));
}

/** The library reformats the line that it adds to, which may be the user's whole file. */
function appendAfterLast(text: string, place: Place, value: unknown): string | undefined {
  const root = parseTree(text);
  const key = place.at(-1);
  const last = root && findNodeAtLocation(root, place.slice(0, -1))?.children?.at(-1);
  if (!last || findNodeAtLocation(root, place)) return undefined;
  const lead = text.slice(text.lastIndexOf('\n', last.offset) + 1, last.offset);
  const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const addition = lead.trim()
    ? ` ${name}${JSON.stringify(value)}`
    : `\n${name}${JSON.stringify(value, null, indentOf(text))}`.replaceAll('\n', `\n${lead}`);
  return insertAt(text, last.offset + last.length, `,${addition}`);
}

export const format: Format = {
  empty: ({ at }) => (at.length === 0 ? '[]\n' : '{}\n'),
  parse(text) {
    const errors: ParseError[] = [];
    const data = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return data;
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`${printParseErrorCode(first.error)} on line ${line}`);
  },
  put: (text, place, value) => [
    () => appendAfterLast(text, place, value),
    // A null on the way has to be replaced as a whole.
    ...place.map((_, shortBy) => () => {
      const depth = place.length - shortBy;
      return rewrite(text, place.slice(0, depth), nest(place.slice(depth), value));
    }),
  ],
  drop: (text, place, wanted) => [
    () => applyEdits(text, modify(text, place, undefined, {})),
    () => rewrite(text, place, undefined),
    () => `${JSON.stringify(wanted, null, indentOf(text))}\n`,
  ],
};
