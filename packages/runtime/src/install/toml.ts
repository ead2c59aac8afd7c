import { patch } from '@decimalturn/toml-patch';
import { parse, stringify } from 'smol-toml';
import { type Format, isTable, nest, splice, valueAt } from './config-data.js';

// A trailing comma in an inline table is not valid TOML 1.0.
const rewrite = (text: string, wanted: unknown) => patch(text, wanted, { trailingComma: false });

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
  remove: (text, _path, wanted) => rewrite(text, wanted),
};
