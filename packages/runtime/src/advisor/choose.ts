import { stoppedByRule } from '@advisor-kit/core';
import {
  type Choice,
  mergeChoices,
  modelRules,
  type Pairing,
  pair,
  type VendorId,
  type VendorState,
  type Worker,
} from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { isLoggedOut, readAccount } from './backends/account.js';
import { findProgram, readCatalog } from './backends/index.js';
import { limitedUntil } from './quota.js';
import { downgradedUntil } from './track-record.js';

export interface AdvisorWish {
  /** From flags; the config fills in the rest. */
  choice?: Choice;
  /** Adds to what the host has told the kit. */
  worker?: Worker;
  /** The mode's own default. */
  defaultEffort?: string;
  /** A vendor that has just refused its log-in. */
  refused?: string;
}

const vendorState = async (kit: Kit, via: VendorId): Promise<VendorState> => ({
  installed: findProgram(kit, via) !== undefined,
  limitedUntil: await limitedUntil(kit, { via }),
});

/** The log-in, and the best model that the provider serves and that has quota left. */
async function closerLook(kit: Kit, via: VendorId, choice: Choice): Promise<Partial<VendorState>> {
  const account = await readAccount(kit, via);
  // The user's own choice stands either way, and its call will say what is wrong.
  if (!choice.via && (await isLoggedOut(kit, via, account))) {
    return { unusable: account.lacks ? `lacks the variable ${account.lacks}` : 'is not logged in' };
  }
  const { model, stepDown = [] } = modelRules.vendors[via];
  const ranked = account.model
    ? [{ model: account.model }]
    : [...((await readCatalog(kit, via)) ?? [{ model }]), ...stepDown.map((model) => ({ model }))];
  let closed: VendorState['closed'];
  let lastResort: Partial<VendorState> | undefined;
  for (const top of ranked) {
    const limited = await limitedUntil(kit, { via, model: top.model });
    const until = limited ?? (await downgradedUntil(kit, { via, model: top.model }));
    if (!until) return { top, closed };
    // A lesser model's answer is better than none.
    if (!limited) lastResort ??= { top, closed };
    closed ??= { model: top.model, until };
  }
  return lastResort ?? { top: ranked[0], limitedUntil: closed?.until };
}

export const configuredChoice = (settings: Settings): Choice => ({
  via: settings.via ?? undefined,
  model: settings.model ?? undefined,
  effort: settings.effort ?? undefined,
  baseUrl: settings.baseUrl ?? undefined,
});

/** A user who set a backend has chosen who sees the code, so an agent's flags stay on it. */
export function refuseOtherBackend(settings: Settings, flags: Choice): void {
  if (!settings.via && !settings.baseUrl) return;
  const viaWith = (choice: Choice) => mergeChoices(configuredChoice(settings), choice).via;
  if (viaWith(flags) === viaWith({})) return;
  throw stoppedByRule(
    'user_only',
    `The user's config names the ${viaWith({})} backend, and an agent may not choose another.`,
    'Leave out --via and --model, or ask the user to run the command in their own terminal.',
  );
}

const namesOne = ({ via, model, baseUrl }: Choice = {}) => Boolean(via || model || baseUrl);

/** The host's own route, where it has one and the user has named nothing that comes before it. */
export async function hostAdvisorFor(kit: Kit, settings: Settings, { choice }: AdvisorWish) {
  const own = namesOne(choice) ? undefined : await kit.hostAdvisor?.();
  const isChosen = own && (own.outranksConfig || !namesOne(configuredChoice(settings)));
  return isChosen ? (own.advisor as Pairing) : undefined;
}

/** Applies the pairing rules to this machine as it is now. Spends nothing. */
export async function chooseAdvisor(
  kit: Kit,
  settings: Settings,
  wish: AdvisorWish = {},
): Promise<Pairing> {
  const own = await hostAdvisorFor(kit, settings, wish);
  if (own) return own;
  const choice = mergeChoices(configuredChoice(settings), wish.choice ?? {});
  const worker = {
    model: wish.worker?.model ?? kit.worker.model,
    effort: wish.worker?.effort ?? kit.worker.effort,
    family: wish.worker?.family ?? kit.worker.family,
  };
  const vendors = {
    claude: await vendorState(kit, 'claude'),
    codex: await vendorState(kit, 'codex'),
  };
  const looked = new Set<VendorId>();
  for (;;) {
    const pairing = pair({ worker, choice, vendors, defaultEffort: wish.defaultEffort });
    const { via } = pairing;
    if (via === 'api' || choice.model || looked.has(via)) return pairing;
    // A closer look can start a program, so only a vendor that would be chosen gets one.
    looked.add(via);
    const refusal = via === wish.refused && { unusable: 'has refused its log-in' };
    vendors[via] = { ...vendors[via], ...(await closerLook(kit, via, choice)), ...refusal };
  }
}
