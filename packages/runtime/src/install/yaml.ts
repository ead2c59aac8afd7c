// The library keeps comments but not indentation, so lines are spliced in wherever that can be done.
import { isCollection, isMap, isNode, parseDocument, stringify } from 'yaml';
import { repeatedKey } from '../system/yaml.js';
import { type Format, type KeyPath, nest, splice, valueAt } from './config-data.js';

const read = (text: string) => parseDocument(text, { logLevel: 'silent', uniqueKeys: false });
const lineStart = (text: string, offset: number) => text.slice(0, offset).lastIndexOf('\n') + 1;
const nextLine = (text: string, offset: number) =>
  text.indexOf('\n', Math.max(0, offset - 1)) + 1 || text.length;

const inFlow = (data: unknown) => stringify(data, { collectionStyle: 'flow', lineWidth: 0 }).trim();

function addLines(text: string, after: number, indent: number, data: unknown): string {
  const offset = nextLine(text, after);
  const lines = stringify(data, { lineWidth: 0 }).replace(/^(?=.)/gm, ' '.repeat(indent));
  return splice(text, offset === 0 || text[offset - 1] === '\n' ? lines : `\n${lines}`, offset);
}

function put(text: string, path: KeyPath, value: unknown, wanted: unknown): string {
  const document = read(text);
  const depth = path.findLastIndex((_, at) =>
    isCollection(document.getIn(path.slice(0, at), true)),
  );
  const parent = depth >= 0 && document.getIn(path.slice(0, depth), true);
  if (!isCollection(parent) || !parent.range)
    return addLines(text, text.length, 0, nest(path, value));

  const [start, end] = parent.range;
  const indent = start - lineStart(text, start);
  const present = parent.get(path[depth], true);
  if (!isNode(present) || !present.range) {
    const added = nest(path.slice(depth), value);
    if (!parent.flow) return addLines(text, end, indent, added);
    const head = text.slice(0, end - 1).trimEnd();
    const comma = parent.items.length === 0 ? '' : head.endsWith(',') ? ' ' : ', ';
    return splice(text, comma + inFlow(added).slice(1, -1).trim(), head.length);
  }
  // A null, an alias or an old value is replaced as a whole. An item in a list moves down.
  const [from, to] = present.range;
  const replacement = valueAt(wanted, path.slice(0, depth + 1));
  if (from === to && !parent.flow) return addLines(text, to, indent + 2, replacement);
  if (isMap(parent))
    return splice(text, inFlow(replacement), from, text.slice(0, to).trimEnd().length);
  return splice(text, inFlow(value) + (parent.flow ? ', ' : `\n${' '.repeat(indent)}- `), from);
}

function remove(text: string, path: KeyPath): string {
  const document = read(text);
  const [parent, node] = [path.slice(0, -1), path].map((it) => document.getIn(it, true));
  if (isCollection(parent) && !parent.flow && isNode(node) && node.range) {
    const key = isMap(parent) && parent.items.find(({ value }) => value === node)?.key;
    const [from] = (isNode(key) && key.range) || node.range;
    return splice(text, '', lineStart(text, from), nextLine(text, node.range[1]));
  }
  document.deleteIn(path);
  const rewritten = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return splice(text, rewritten, 0, text.length);
}

function parse(text: string): unknown {
  const document = read(text);
  const error = document.errors[0] ?? repeatedKey(document);
  if (error) throw new Error(error.message);
  return document.toJS();
}

export const format: Format = { empty: '', parse, put, remove };
