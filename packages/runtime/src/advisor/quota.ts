import { stoppedByRule } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import * as z from 'zod';
import type { Kit } from '../platform/kit.js';
import { defineDocuments } from '../platform/store/document.js';
import { digest } from '../platform/store/files.js';

type Account = { via: string; baseUrl?: string };

const outages = defineDocuments({
  name: 'quota',
  version: 1,
  schema: z.object({ id: z.string(), until: z.iso.datetime() }),
});
const idOf = ({ via, baseUrl }: Account) => (baseUrl ? `${via}-${digest(baseUrl)}` : via);

/** When the backend's quota returns, while it is known to be out. */
export async function limitedUntil(kit: Kit, account: Account): Promise<string | undefined> {
  const until = (await outages.read(kit, idOf(account)))?.until;
  return until && new Date(until) > kit.now() ? until : undefined;
}

/** Keeps calls away from the backend until the reset, and returns that time. */
export async function recordOutage(kit: Kit, account: Account, resetsAt?: string): Promise<string> {
  const now = kit.now().getTime();
  const reset = Date.parse(resetsAt ?? '');
  const until = new Date(reset > now ? reset : now + advisorRules.quotaRestMinutes * 60_000);
  const id = idOf(account);
  await outages.update(kit, id, () => ({ id, until: until.toISOString() }));
  return until.toISOString();
}

/** For a user who has bought more quota or changed accounts. Returns how many still applied. */
export async function forgetOutages(kit: Kit): Promise<number> {
  if (kit.caller !== 'user') {
    throw stoppedByRule(
      'user_only',
      'Only the user may lift a usage limit, and this call comes from an agent.',
      'Go on without that advisor, or ask the user to run the command in their own terminal.',
    );
  }
  const recorded = await outages.list(kit);
  for (const { id } of recorded) await outages.remove(kit, id);
  return recorded.filter(({ until }) => new Date(until) > kit.now()).length;
}
