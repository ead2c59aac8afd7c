// What a model's id says about it, whichever backend serves it.
import { modelRules } from './vendors.js';

export const familyOfModel = (model: string | undefined): string | undefined =>
  Object.entries(modelRules.families).find(([, { pattern }]) =>
    new RegExp(pattern, 'i').test(model ?? ''),
  )?.[0];

const tiersFor = (model: string) => modelRules.families[familyOfModel(model) ?? '']?.tiers ?? [];

/** The word that ranks a model in its family, such as `opus`. */
export function tierOfModel(model: string): string | undefined {
  const words = model.toLowerCase().split(/[^a-z]+/);
  return tiersFor(model).findLast((tier) => words.includes(tier));
}

/** Whether the advisor shares its worker's blind spots. A model's id outranks its host's family. */
export function sharesFamily(worker: { model?: string; family?: string }, model: string): boolean {
  const family = worker.model ? familyOfModel(worker.model) : worker.family;
  return worker.model === model || (family !== undefined && family === familyOfModel(model));
}

/** 5.1 for `claude-fable-5-1`, and NaN for an alias. A date is no version. */
function versionOf(model: string): number {
  const [, major, minor = 0] = /[a-z]-(\d)(?!\d)(?:[.-](\d)(?!\d))?/i.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/**
 * Whether the model that answered is a lesser one of the family that was asked for. Any other
 * difference is taken for an alias, a date or a gateway's own name.
 */
export function isDowngrade(asked: string, answered: string): boolean {
  const tiers = tiersFor(asked);
  if (tiers.length === 0 || familyOfModel(asked) !== familyOfModel(answered)) return false;
  const rankOf = (model: string) => Math.max(0, tiers.indexOf(tierOfModel(model) ?? ''));
  const drop = rankOf(answered) - rankOf(asked);
  return drop > 0 || (drop === 0 && versionOf(answered) < versionOf(asked));
}
