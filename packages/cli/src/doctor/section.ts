import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/agents/adapter';
import { explain } from '@advisor-kit/runtime/system/explain';

export interface DoctorSection {
  subject: string;
  checks: Check[];
}

export const programTimeoutMs = 60_000;

/** A check that throws is a finding, and the others still run. */
export async function runDoctorCheck(
  kit: Kit,
  name: string,
  check: () => Promise<Check | Check[]>,
): Promise<Check[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    const { message, remedy } = explain(error, kit);
    return [{ name, state: 'fail', detail: message, fix: remedy }];
  }
}
