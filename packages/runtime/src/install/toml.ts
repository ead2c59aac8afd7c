import { patch } from '@decimalturn/toml-patch';
import { parse, stringify } from 'smol-toml';
import { type Format, insertAt, nest } from './config-data.js';

const rewrite = (text: string, wanted: unknown) => patch(text, wanted, { trailingComma: false });

export const format: Format = {
  empty: () => '',
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  put(text, place, value, wanted) {
    const block = () => `${stringify(nest(place, value)).trimEnd()}\n`;
    const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    return [
      () => insertAt(text, text.length, gap + block()),
      () => insertAt(text, 0, block()),
      () => rewrite(text, wanted),
    ];
  },
  drop: (text, _place, wanted) => [() => rewrite(text, wanted)],
};
