import type { Pairing } from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import { type AdvisorCall, type CallResult, callAdvisor } from './call.js';
import { type AdvisorPreference, chooseAdvisor } from './choose.js';

/** Calls `first`, and then each model that the pairing offers in place of one that is closed. */
export async function callWithFallback(
  kit: Kit,
  settings: Settings,
  wish: AdvisorPreference,
  first: Pairing,
  call: (advisor: Pairing) => Promise<CallResult>,
): Promise<{ asked: Pairing; result: CallResult }> {
  const tried: Pairing[] = [];
  let refused: string | undefined;
  for (let asked = first; ; ) {
    tried.push(asked);
    const result = await call(asked);
    const code = result.ok ? undefined : result.failure.code;
    if (code !== 'usage_limit' && code !== 'auth') return { asked, result };
    if (code === 'auth') refused = asked.via;
    const spare = await chooseAdvisor(kit, settings, { ...wish, refused });
    const isTried = tried.some(({ via, model }) => via === spare.via && model === spare.model);
    if (isTried || spare.via === refused) return { asked, result };
    asked = spare;
  }
}

/**
 * For modes that keep no session: pairs and calls, and after a usage limit or a refused log-in
 * calls the next choice. `pairingNews` gives what the user should then hear.
 */
export async function askAdvisor(
  kit: Kit,
  settings: Settings,
  call: Omit<AdvisorCall, 'session'> & AdvisorPreference,
): Promise<CallResult> {
  const first = await chooseAdvisor(kit, settings, call);
  const ask = (advisor: Pairing) => callAdvisor(kit, settings, advisor, call);
  return (await callWithFallback(kit, settings, call, first, ask)).result;
}
