import { herdrRules } from './rules.js';

const numbersOf = (version: string) =>
  (/(\d{1,9})\.(\d{1,9})\.(\d{1,9})/.exec(version) ?? []).slice(1).map(Number);

export function isSupportedHerdr(version: string): boolean {
  const found = numbersOf(version);
  const gaps = numbersOf(herdrRules.minimumVersion).map((least, at) => (found[at] ?? -1) - least);
  return (gaps.find((gap) => gap !== 0) ?? 0) >= 0;
}
