import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import { changeBetween } from './change.js';
import type { Snapshot } from './changed-files.js';
import { findWeakenedTests, type TestFlag } from './weakened-tests.js';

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
