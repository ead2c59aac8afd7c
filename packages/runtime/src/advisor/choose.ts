import { stoppedByRule } from '@advisor-kit/core';
import {
  type Choice,
  mergeChoices,
  type Pairing,
  pair,
  type VendorId,
  type VendorState,
  type Worker,
} from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { findProgram, readCatalog } from './backends/index.js';
import { limitedUntil } from './quota.js';

export interface AdvisorWish {
  /** From flags; the config fills in the rest. */
  choice?: Choice;
  /** Adds to what the host has told the kit. */
  worker?: Worker;
  /** The mode's own default. */
  defaultEffort?: string;
}

const vendorState = async (kit: Kit, via: VendorId): Promise<VendorState> => ({
  installed: findProgram(kit, via) !== undefined,
  limitedUntil: await limitedUntil(kit, { via }),
});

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

/** Applies the pairing rules to this machine as it is now. Spends nothing. */
export async function chooseAdvisor(
  kit: Kit,
  settings: Settings,
  wish: AdvisorWish = {},
): Promise<Pairing> {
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
  const input = { worker, choice, vendors, defaultEffort: wish.defaultEffort };
  const pairing = pair(input);
  if (pairing.via === 'api' || choice.model) return pairing;

  // Reading a catalog can start a program, so only the chosen vendor's is read.
  const [top] = (await readCatalog(kit, pairing.via)) ?? [];
  const chosen = { ...vendors[pairing.via], top };
  return pair({ ...input, vendors: { ...vendors, [pairing.via]: chosen } });
}
