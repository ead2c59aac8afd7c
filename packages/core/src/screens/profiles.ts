import data from '../generated/screens.json' with { type: 'json' };
import type { ScreenProfile, ScreenRules } from './schema.js';

export const screenRules: ScreenRules = data;
export const profiledKinds = Object.keys(screenRules.profiles);

export const screenProfile = (kind: string): ScreenProfile | undefined =>
  Object.hasOwn(screenRules.profiles, kind) ? screenRules.profiles[kind] : undefined;

const compiled = new Map<string, RegExp>();

export function patternOf(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source);
  compiled.set(source, pattern);
  return pattern;
}

export const matchesAny = (sources: readonly string[], text: string): boolean =>
  sources.some((source) => patternOf(source).test(text));
