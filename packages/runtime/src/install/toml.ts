import { patch } from '@decimalturn/toml-patch';
import { parse, stringify } from 'smol-toml';
import { type Format, isTable, type KeyPath, nest, splice, valueAt } from './config-data.js';

// A trailing comma in an inline table is not valid TOML 1.0.
const rewrite = (text: string, wanted: unknown) => patch(text, wanted, { trailingComma: false });

/** The library would also drop the comments that follow a table, so its lines are taken out first. */
function withoutTable(text: string, path: KeyPath): string {
  let isInside = false;
  let followsComment = false;
  const kept = text.split(/(?<=\n)/).filter((line) => {
    const header = /^\[(.*?)\]/.exec(line.replace(/["'\s]/g, ''))?.[1];
    if (header) isInside = `${header}.`.startsWith(`${path.join('.')}.`);
    if (line.trim()) followsComment = line.trim().startsWith('#');
    return !isInside || followsComment;
  });
  return kept.join('');
}

export const format: Format = {
  empty: '',
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  put(text, path, value, wanted) {
    // A new table goes at the end, which touches nothing else. TOML forbids that beneath a key
    // that was written as `key = { … }` or `key = [ … ]`.
    const inlineKeys = [...text.matchAll(/(?<![\w-])([\w-]+)["']?[ \t]*=[ \t]*[[{]/g)].map(
      ([, key]) => key,
    );
    const isNewTable = isTable(value) && valueAt(format.parse(text), path) === undefined;
    if (!isNewTable || path.some((key) => inlineKeys.includes(String(key))))
      return rewrite(text, wanted);
    const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    return splice(text, `${gap}${stringify(nest(path, value)).trimEnd()}\n`, text.length);
  },
  remove: (text, path, wanted) => rewrite(withoutTable(text, path), wanted),
};
