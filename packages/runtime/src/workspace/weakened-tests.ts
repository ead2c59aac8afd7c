import type { Snapshot } from '@advisor-kit/core/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import { findWeakenedTests, type TestFlag } from '@advisor-kit/core/weakened-tests';
import type { Kit } from '../platform/kit.js';
import { redact } from '../platform/redaction/index.js';
import { changeBetween } from './change.js';

const wholeFiles = { context: 1_000_000 };

/** How the tests ask for less in `to` than in `from`, redacted. */
export async function weakenedBetween(
  kit: Kit,
  settings: Settings,
  from: Snapshot | undefined,
  to: Snapshot,
): Promise<TestFlag[]> {
  const flags = findWeakenedTests(await changeBetween(kit, settings, from, to, wholeFiles));
  return Promise.all(flags.map(async (it) => ({ ...it, detail: await redact(kit, it.detail) })));
}
