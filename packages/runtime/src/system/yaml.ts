// Faults in a YAML document that the library passes over, in the shape of its own errors.
import { type Document, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';

type Fault = { pos: [number]; message: string };

const faultAt = ({ range }: Scalar, message: string): Fault => ({
  pos: [range?.[0] ?? 0],
  message,
});

/** For a document read with `uniqueKeys: false`: the library's own check takes quadratic time. */
export function repeatedKey(document: Document): Fault | undefined {
  let found: Fault | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        if (seen.has(key.value)) found ??= faultAt(key, `"${key.value}" is given twice`);
        seen.add(key.value);
      }
    },
  });
  return found;
}

/** YAML takes the "!" of `! grep TODO` or `!keep` for a tag, and drops it without a word. */
export function droppedTag(document: Document): Fault | undefined {
  const message = 'YAML drops a leading "!", so put quotes around the whole value';
  let found: Fault | undefined;
  visit(document, {
    Scalar(_, scalar) {
      if (scalar.tag?.startsWith('!')) found ??= faultAt(scalar, message);
    },
  });
  return found;
}

/** Every scalar is left as text, because task 1.10 is not task 1.1. An empty one is left out. */
export function parseAsText(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  const error = document.errors[0] ?? repeatedKey(document) ?? droppedTag(document);
  if (error) throw new Error(`line ${lineCounter.linePos(error.pos[0]).line}: ${error.message}`);
  return document.toJS({
    reviver: (key, value) => (key && (value === '' || value === 'null') ? undefined : value),
  });
}
