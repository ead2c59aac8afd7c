import { herdrRules } from './rules.js';

const { suffix, maxBaseCharacters } = herdrRules.pair;

/** `<worker>-advisor` within Herdr's rules for names, numbered when that name is taken. */
export function advisorName(worker: string, taken: readonly string[]): string {
  const base =
    worker
      .toLowerCase()
      .replace(/[^a-z0-9_-]+/g, '-')
      .replace(/^[^a-z]+/, '') || 'worker';
  for (let number = 1; ; number++) {
    const mark = number === 1 ? '' : `-${number}`;
    const short = base.slice(0, maxBaseCharacters - mark.length).replace(/-+$/, '');
    const name = `${short}${mark}${suffix}`;
    if (!taken.includes(name)) return name;
  }
}
