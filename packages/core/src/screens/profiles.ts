import { agents } from '../agents/index.js';
import type { ScreenProfile } from '../agents/screen-schema.js';
import data from '../generated/screens.json' with { type: 'json' };
import type { ScreenRules } from './schema.js';

export const screenRules: ScreenRules = data;

const profiles = new Map(
  agents.flatMap(({ name, pane }) =>
    pane ? [[pane.kind, { name, ...pane.screen }] as const] : [],
  ),
);

export const profiledKinds = [...profiles.keys()];
export const screenProfile = (kind: string): ScreenProfile | undefined => profiles.get(kind);

const compiled = new Map<string, RegExp>();

export function patternOf(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source);
  compiled.set(source, pattern);
  return pattern;
}

export const matchesAny = (sources: readonly string[], text: string): boolean =>
  sources.some((source) => patternOf(source).test(text));
