import data from '../generated/evidence.json' with { type: 'json' };
import { formatCount, oneLine } from '../text.js';
import type { EvidenceRules } from './schema.js';

export const evidenceRules: EvidenceRules = data;

export interface Omission {
  path: string;
  reason: string;
}

const later = new RegExp(evidenceRules.diff.later, 'i');
const last = new RegExp(evidenceRules.diff.last, 'i');

/** Lower ranks get room in a diff first. */
export function diffRank(path: string): number {
  if (last.test(path)) return 2;
  return later.test(path) ? 1 : 0;
}

export function describeOmissions(omitted: readonly Omission[]): string {
  const named = omitted.slice(0, evidenceRules.diff.namedOmissions);
  const lines = named.map(({ path, reason }) => `- ${oneLine(path, 200)} (${reason})`);
  const rest = omitted.length - named.length;
  return ['Left out of the diff:', ...lines]
    .concat(rest > 0 ? `- and ${formatCount(rest)} more` : [])
    .join('\n');
}
