import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { type AdvisorCall, type CallResult, callAdvisor } from './call.js';
import { type AdvisorWish, chooseAdvisor } from './choose.js';

/**
 * For modes that keep no session: pairs, calls, and after a usage limit calls the fallback.
 * The caller tells the user `advisor.reason` when `advisor.fallback` turns true.
 */
export async function askAdvisor(
  kit: Kit,
  settings: Settings,
  call: Omit<AdvisorCall, 'session'> & AdvisorWish,
): Promise<CallResult> {
  const first = await callAdvisor(kit, settings, await chooseAdvisor(kit, settings, call), call);
  if (first.ok || first.failure.code !== 'usage_limit') return first;
  const spare = await chooseAdvisor(kit, settings, call);
  return spare.via === first.advisor.via ? first : callAdvisor(kit, settings, spare, call);
}
