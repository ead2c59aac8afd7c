// Who pays for an advisor, and which caps really bind it.
import { type Caps, formatCaps } from '@advisor-kit/core/budget';
import { type Choice, familyOfModel, type Pairing, vendorIds } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../platform/kit.js';
import { readAccount } from './backends/account.js';
import type { Account } from './backends/backend.js';
import { capsOf } from './budget/reserve.js';
import { chooseAdvisor } from './choose.js';

export interface Terms {
  /** Null for the vendor's own. */
  endpoint: string | null;
  payer: string;
  dayCaps: Caps;
  /** What the figures alone would hide. */
  capNotes: string[];
}

function endpointAccount({ env }: Kit, endpoint: string | undefined): Account {
  const key = ['ADVISOR_API_KEY', 'ADVISOR_API_HEADERS'].find((name) => env[name]);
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
  if (settings.prices[model] || (via === 'claude' && familyOfModel(model) === 'claude')) return [];
  const unless = via === 'api' ? ', unless the endpoint reports costs' : '';
  return [
    `The dollar caps do not apply${unless}: the price of ${model} is unknown. Give it under \`prices\` in your config.`,
  ];
}

function accountOf(kit: Kit, { via, baseUrl }: Pairing): Account | Promise<Account> {
  if (via === 'api') return endpointAccount(kit, baseUrl);
  const isHostsOwn = !vendorIds.includes(via);
  return isHostsOwn ? { payer: `the provider that ${via} uses` } : readAccount(kit, via);
}

export async function termsOf(kit: Kit, settings: Settings, advisor: Pairing): Promise<Terms> {
  const account = await accountOf(kit, advisor);
  const day = capsOf(settings, 'day');
  const calls = advisor.fallback
    ? Math.min(day.calls, settings['budget.fallback.calls'])
    : day.calls;
  const lowered = `A fallback advisor gets ${calls} calls a day. Raise that with \`advisor config set budget.fallback.calls N\`.`;
  return {
    endpoint: account.endpoint ? plainAddress(account.endpoint) : null,
    payer: account.payer ?? `the account that \`${advisor.via}\` is logged in to`,
    dayCaps: { ...day, calls },
    capNotes: [...(calls < day.calls ? [lowered] : []), ...dollarNote(settings, advisor, account)],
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
