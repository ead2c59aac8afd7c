import data from '../generated/models.json' with { type: 'json' };
import type { ModelRules, VendorId } from './schema.js';

export const modelRules = data as ModelRules;
export const vendorIds = Object.keys(modelRules.vendors) as VendorId[];
export const backendIds = ['claude', 'codex', 'api'] as const;
export type BackendId = (typeof backendIds)[number];

export const vendorOfModel = (model: string | undefined): VendorId | undefined =>
  vendorIds.find((id) => new RegExp(modelRules.vendors[id].modelPattern, 'i').test(model ?? ''));

export const vendorOfFamily = (family: string | undefined): VendorId | undefined =>
  vendorIds.find((id) => modelRules.vendors[id].family === family);

/** One rung above the worker, or the top one. An unknown effort counts as the default. */
export function effortAbove(vendor: VendorId, workerEffort: string | undefined): string {
  const { efforts, skippedEfforts } = modelRules.vendors[vendor];
  const named = workerEffort?.toLowerCase() ?? '';
  const known = efforts.indexOf(skippedEfforts[named] ?? named);
  const rung = known >= 0 ? known : efforts.indexOf(modelRules.defaultEffort);
  return efforts[Math.min(rung + 1, efforts.length - 1)] ?? modelRules.defaultEffort;
}
