import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { Tier } from '@advisor-kit/core/schemas/hierarchy';
import type { VendorId } from '@advisor-kit/core/schemas/models';
import type { PlannedTask } from './waves.js';

export type Tiers = Record<Tier, string>;

function rankOf(model: string): number {
  const words = model.toLowerCase().split(/[^a-z]+/);
  const ranks = Object.values(hierarchyRules.models).map(({ lines }) =>
    lines.findIndex((line) => words.includes(line)),
  );
  return Math.max(...ranks);
}

// Longer numbers are dates. A bare alias has no version and means the newest.
function versionOf(model: string): number {
  const [major, minor = '0'] = model.replace(/\[.*/, '').match(/(?<!\d)\d{1,2}(?!\d)/g) ?? [];
  return major === undefined ? Number.MAX_SAFE_INTEGER : Number(major) * 100 + Number(minor);
}

function cheapestFirst(models: string[]): string[] {
  const sorted = models.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || versionOf(b) - versionOf(a) || a.localeCompare(b),
  );
  return [...new Set(sorted.map(rankOf))].flatMap(
    (rank) => sorted.find((model) => rankOf(model) === rank) ?? [],
  );
}

/** With no `offered` models, the vendor's usual ones are ranked. */
export function chooseTiers(
  offered: readonly string[],
  vendor: VendorId,
): { tiers: Tiers; notices: string[] } {
  const models = [...new Set(offered.length > 0 ? offered : hierarchyRules.models[vendor].usual)];
  const known = models.filter((model) => rankOf(model) >= 0);
  const unknown = models.filter((model) => rankOf(model) < 0);
  const ranked = known.length > 0 ? cheapestFirst(known) : models;
  const [FAST = '', second = FAST] = ranked;
  const fate = known.length > 0 ? 'left out' : 'taken as listed, cheapest first';
  return {
    tiers: { FAST, CAPABLE: ranked.length > 2 ? second : FAST, APEX: ranked.at(-1) ?? FAST },
    notices:
      unknown.length > 0 ? [`Not in the model table, so ${fate}: ${unknown.join(', ')}.`] : [],
  };
}

/** Any doubt means CAPABLE: a pattern or a folder may stand for any number of files. */
export function classify({ mechanical, files }: PlannedTask): Tier {
  const few =
    files.length <= hierarchyRules.mechanical.maxFiles &&
    !files.some((file) => /[*?{]|[/\\]$/.test(file));
  return mechanical && few ? 'FAST' : 'CAPABLE';
}
