// Applies the pairing rules to this machine, and says on what terms the chosen advisor works.
import { stoppedByRule } from '@advisor-kit/core';
import { type Caps, formatCaps } from '@advisor-kit/core/budget';
import {
  acpIds,
  backendIds,
  type Choice,
  isAcpId,
  mergeChoices,
  type Pairing,
  pair,
  type VendorId,
  type VendorState,
  vendorIds,
  vendorOfModel,
  vendors,
  type Worker,
} from '@advisor-kit/core/pairing';
import { keyVariableFor, providers } from '@advisor-kit/core/providers';
import { endpoint, identifier } from '@advisor-kit/core/setting-kinds';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import type { Account } from './backend.js';
import { capsOf } from './budget.js';
import { downgradedUntil, limitedUntil } from './track-record.js';
import { isLoggedOut, readAccount, readCatalog } from './vendors.js';

/** The input fields of every operation that calls a model. List `baseUrl` under `userOnly`. */
export const choiceInput = {
  via: z.enum(backendIds).optional().describe('the backend that reaches the advisor'),
  model: identifier.schema.optional().describe("the advisor's model"),
  effort: identifier.schema.optional().describe("the advisor's reasoning effort"),
  baseUrl: endpoint.schema.optional().describe('an OpenAI-compatible endpoint, for --via api'),
};

export const workerInput = {
  workerModel: identifier.schema
    .optional()
    .describe("the worker's model, which decides who advises it"),
  workerEffort: identifier.schema.optional().describe("the worker's reasoning effort"),
};

export interface AdvisorPreference {
  /** From flags; the config fills in the rest. */
  choice?: Choice;
  /** Adds to what the host has told the kit. */
  worker?: Worker;
  /** The mode's own default. */
  defaultEffort?: string;
  /** A vendor that has just refused its log-in. */
  refused?: string;
}

/** The log-in, and the best model that the provider serves and that has quota left. */
async function inspectVendor(
  kit: Kit,
  via: VendorId,
  choice: Choice,
): Promise<Partial<VendorState>> {
  const account = await readAccount(kit, via);
  // The user's own choice stands either way, and its call will say what is wrong.
  if (!choice.via && (await isLoggedOut(kit, via, account))) {
    return { unusable: account.lacks ? `lacks the variable ${account.lacks}` : 'is not logged in' };
  }
  const { model, stepDown = [] } = vendors[via];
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
  baseUrl:
    settings.baseUrl ?? (settings.provider ? providers[settings.provider].baseUrl : undefined),
});

/** A user who set a backend has chosen who sees the code, so an agent's flags stay on it. */
export function refuseOtherBackend(settings: Settings, flags: Choice): void {
  if (!settings.via && !configuredChoice(settings).baseUrl) return;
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
export async function hostAdvisorFor(kit: Kit, settings: Settings, { choice }: AdvisorPreference) {
  const own = namesOne(choice) ? undefined : await kit.hostAdvisor?.();
  const isChosen = own && (own.outranksConfig || !namesOne(configuredChoice(settings)));
  return isChosen ? (own.advisor as Pairing) : undefined;
}

/** Applies the pairing rules to this machine as it is now. Spends nothing. */
export async function chooseAdvisor(
  kit: Kit,
  settings: Settings,
  preference: AdvisorPreference = {},
): Promise<Pairing> {
  const own = await hostAdvisorFor(kit, settings, preference);
  if (own) return own;
  const choice = mergeChoices(configuredChoice(settings), preference.choice ?? {});
  const worker = {
    model: preference.worker?.model ?? kit.worker.model,
    effort: preference.worker?.effort ?? kit.worker.effort,
    family: preference.worker?.family ?? kit.worker.family,
  };
  const states = {} as Record<VendorId, VendorState>;
  for (const via of vendorIds) {
    const installed = findProgram(kit, via) !== undefined;
    states[via] = { installed, limitedUntil: await limitedUntil(kit, { via }) };
  }
  const inspected = new Set<VendorId>();
  for (;;) {
    const pairing = pair({
      worker,
      choice,
      vendors: states,
      agents: acpIds.filter((id) => findProgram(kit, id)),
      defaultEffort: preference.defaultEffort,
    });
    const { via } = pairing;
    if (via === 'api' || isAcpId(via) || choice.model || inspected.has(via)) return pairing;
    // Inspecting a vendor can start its program, so only one that would be chosen is inspected.
    inspected.add(via);
    const refusal = via === preference.refused && { unusable: 'has refused its log-in' };
    states[via] = { ...states[via], ...(await inspectVendor(kit, via, choice)), ...refusal };
  }
}

/** Who pays for an advisor, and which caps really bind it. */
export interface Terms {
  /** Null for the vendor's own. */
  endpoint: string | null;
  payer: string;
  dayCaps: Caps;
  /** What the figures alone would hide. */
  capNotes: string[];
}

function endpointAccount({ env }: Kit, endpoint: string | undefined): Account {
  const key = keyVariableFor(env, endpoint);
  return {
    endpoint,
    payer: key
      ? `the account of ${key}`
      : 'whoever runs the endpoint, as no ADVISOR_API_KEY is set',
  };
}

/** A password or a key in an address stays out of sight. */
const plainAddress = (endpoint: string) => endpoint.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');

function dollarNote(settings: Settings, { via, model }: Pairing, account: Account): string[] {
  if (account.subscription)
    return ['The dollar caps count only what is billed beyond the subscription.'];
  const isReported = vendorIds.some(
    (id) => id === via && vendors[id].reportsCost && vendorOfModel(model) === id,
  );
  if (settings.prices[model] || isReported) return [];
  const unless = via === 'api' ? ', unless the endpoint reports costs' : '';
  return [
    `The dollar caps do not apply${unless}: the price of ${model} is unknown. Give it under \`prices\` in your config.`,
  ];
}

function accountOf(kit: Kit, { via, baseUrl }: Pairing): Account | Promise<Account> {
  if (via === 'api') return endpointAccount(kit, baseUrl);
  return isAcpId(via) || !backendIds.includes(via)
    ? { payer: `the provider that ${via} uses` }
    : readAccount(kit, via);
}

export async function termsOf(kit: Kit, settings: Settings, advisor: Pairing): Promise<Terms> {
  const account = await accountOf(kit, advisor);
  const day = capsOf(settings, 'day');
  const calls = settings['budget.fallback.calls'];
  const lowered = `This advisor is a fallback, so \`advisor review on\` may use only ${calls} calls a day. Raise that with \`advisor config set budget.fallback.calls N\`.`;
  return {
    endpoint: account.endpoint ? plainAddress(account.endpoint) : null,
    payer: account.payer ?? `the account that \`${advisor.via}\` is logged in to`,
    dayCaps: day,
    capNotes: [
      ...(advisor.fallback && calls < day.calls ? [lowered] : []),
      ...dollarNote(settings, advisor, account),
    ],
  };
}

export const describeTerms = ({ payer, dayCaps, capNotes }: Terms): string[] => [
  `Caps for each day, all modes: ${formatCaps(dayCaps)}`,
  `Paid by: ${payer}`,
  ...capNotes,
];

/** The advisor and its terms for each of these workers, said once where they are the same. */
export async function describeAdvisors(
  kit: Kit,
  settings: Settings,
  choice: Choice,
  workers: readonly { name: string; family?: string }[],
): Promise<string[]> {
  const names = new Map<string, string[]>();
  for (const { name, family } of workers) {
    const advisor = await chooseAdvisor(kit, settings, { choice, worker: { family } });
    const lines = [
      `${advisor.model} via ${advisor.via}`,
      ...(advisor.fallback || advisor.unusual ? [advisor.reason] : []),
      ...describeTerms(await termsOf(kit, settings, advisor)),
    ].join('\n');
    names.set(lines, [...(names.get(lines) ?? []), name]);
  }
  return [...names].map(([lines, served]) => `Advisor for ${served.join(' and ')}: ${lines}`);
}
