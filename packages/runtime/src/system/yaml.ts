import { type Document, isScalar, visit } from 'yaml';

/** For a document read with `uniqueKeys: false`: the library's own check takes quadratic time. */
export function repeatedKey(document: Document) {
  let found: { pos: [number]; message: string } | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(value))
          found ??= { pos: [range?.[0] ?? 0], message: `"${value}" is given twice` };
        seen.add(value);
      }
    },
  });
  return found;
}

/** YAML takes the "!" of `! grep TODO` or `!keep` for a tag, and drops it without a word. */
export function droppedTag(document: Document) {
  let found: { pos: [number]; message: string } | undefined;
  visit(document, {
    Scalar(_, { tag, range }) {
      if (!tag?.startsWith('!')) return;
      const message = 'YAML drops a leading "!", so put quotes around the whole value';
      found ??= { pos: [range?.[0] ?? 0], message };
    },
  });
  return found;
}
