import type { Omission } from '@advisor-kit/core/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { describePatch, showChange, uncommittedChange, uncommittedHeading } from './show-change.js';

export interface WorkingDiff {
  /** The commit that the diff is against; null before the first one. */
  base: string | null;
  /** Every changed path, sent or not. */
  paths: string[];
  /** Redacted. */
  patch: string;
  omitted: Omission[];
}

/** The work tree against HEAD, untracked files included, in at most `maxLength` characters. */
export async function collectDiff(
  kit: Kit,
  settings: Settings,
  maxLength?: number,
): Promise<WorkingDiff> {
  const { base = null, change } = await uncommittedChange(kit, settings);
  const { patch, omitted } = await showChange(kit, change, maxLength);
  return { base, paths: change.files.map(({ path }) => path), patch, omitted };
}

/** The diff as the advisor reads it. */
export const describeDiff = ({ base, patch, omitted }: WorkingDiff): string =>
  `${uncommittedHeading(base)}${patch ? '\n' : ' '}${describePatch(patch, omitted)}`;
