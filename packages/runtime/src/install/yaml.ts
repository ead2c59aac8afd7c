// The library keeps comments but not indentation, so lines are spliced in wherever that can be done.
import { isCollection, isMap, isNode, parseDocument, stringify } from 'yaml';
import { repeatedKey } from '../system/yaml.js';
import { type Format, insertAt, likeIn, nest, type Place, valueAt } from './config-data.js';

const read = (text: string) => parseDocument(text, { logLevel: 'silent', uniqueKeys: false });
const lineStart = (text: string, offset: number) =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
const nextLine = (text: string, offset: number) =>
  text.indexOf('\n', Math.max(0, offset - 1)) + 1 || text.length;

const inFlow = (data: unknown) => stringify(data, { collectionStyle: 'flow', lineWidth: 0 }).trim();

function addLines(text: string, after: number, indent: number, data: unknown): string {
  const offset = nextLine(text, after);
  const lines = stringify(data, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(indent));
  return insertAt(text, offset, offset === 0 || text[offset - 1] === '\n' ? lines : `\n${lines}`);
}

function splice(text: string, place: Place, value: unknown): string | undefined {
  const document = read(text);
  let depth = place.length - 1;
  while (depth >= 0 && !isCollection(document.getIn(place.slice(0, depth), true))) depth--;
  const parent = depth >= 0 && document.getIn(place.slice(0, depth), true);
  if (!isCollection(parent) || !parent.range) {
    return addLines(text, text.length, 0, nest(place, value));
  }

  const [start, end] = parent.range;
  const rest = place.slice(depth);
  if (parent.flow) {
    const item = inFlow(nest(rest, value)).slice(1, -1).trim();
    const head = text.slice(0, end - 1).trimEnd();
    const comma = parent.items.length === 0 ? '' : head.endsWith(',') ? ' ' : ', ';
    return insertAt(text, head.length, comma + item);
  }
  const indent = start - lineStart(text, start);
  const scalar = isMap(parent) && parent.get(rest[0], true);
  if (!isNode(scalar) || !scalar.range) return addLines(text, end, indent, nest(rest, value));
  const [from, to] = scalar.range;
  const inner = nest(rest.slice(1), value);
  if (from === to) return addLines(text, to, indent + 2, inner);
  return text.slice(0, from) + inFlow(inner) + text.slice(to);
}

function cutLines(text: string, place: Place): string | undefined {
  const node = read(text).getIn(place, true);
  if (!isNode(node) || !node.range) return undefined;
  return text.slice(0, lineStart(text, node.range[0])) + text.slice(nextLine(text, node.range[1]));
}

function rewrite(text: string, change: (document: ReturnType<typeof read>) => unknown): string {
  const document = read(text);
  change(document);
  return likeIn(text, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

export const format: Format = {
  empty: () => '',
  parse(text) {
    const document = read(text);
    if (document.errors[0]) throw document.errors[0];
    const twice = repeatedKey(document);
    if (twice) throw new Error(twice.message);
    return document.toJS();
  },
  put: (text, place, value, wanted) => [
    () => splice(text, place, value),
    // An alias on the way has to be replaced as a whole.
    ...place.map((_, shortBy) => () => {
      const path = place.slice(0, place.length - shortBy);
      return rewrite(text, (document) => document.setIn(path, valueAt(wanted, path)));
    }),
  ],
  drop: (text, place) => [
    () => cutLines(text, place),
    () => rewrite(text, (document) => document.deleteIn(place)),
  ],
};
