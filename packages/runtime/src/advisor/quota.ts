import { stoppedByRule } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import { tierOfModel } from '@advisor-kit/core/models';
import * as z from 'zod';
import type { Kit } from '../platform/kit.js';
import { defineDocuments } from '../platform/store/document.js';
import { digest } from '../platform/store/files.js';
import { forgetTrackRecords } from './track-record.js';

type Account = { via: string; baseUrl?: string; model?: string };

const outages = defineDocuments({
  name: 'quota',
  version: 1,
  schema: z.object({ id: z.string(), until: z.iso.datetime() }),
});
const idOf = ({ via, baseUrl }: Account) => (baseUrl ? `${via}-${digest(baseUrl)}` : via);

/** Claude Code's plans limit a tier, whichever of its ids or aliases is asked for. */
function modelIdOf(account: Account): string {
  const { via, model = '' } = account;
  return `${idOf(account)} ${(via === 'claude' && tierOfModel(model)) || model}`;
}

/** When the quota returns, while that of the whole backend or of the named model is out. */
export async function limitedUntil(kit: Kit, account: Account): Promise<string | undefined> {
  const ids = [idOf(account), ...(account.model ? [modelIdOf(account)] : [])];
  const known = await Promise.all(ids.map((id) => outages.read(kit, id)));
  const until = known
    .flatMap((outage) => outage?.until ?? [])
    .sort()
    .at(-1);
  return until && new Date(until) > kit.now() ? until : undefined;
}

/** Keeps calls away from the backend, or from one model, until the reset, and returns that time. */
export async function recordOutage(
  kit: Kit,
  account: Account,
  resetsAt?: string,
  { modelOnly = false } = {},
): Promise<string> {
  const now = kit.now().getTime();
  const reset = Date.parse(resetsAt ?? '');
  const until = new Date(reset > now ? reset : now + advisorRules.quotaRestMinutes * 60_000);
  const id = modelOnly ? modelIdOf(account) : idOf(account);
  await outages.update(kit, id, () => ({ id, until: until.toISOString() }));
  return until.toISOString();
}

/** For a user who has bought quota or mended a fault. Returns how many limits and rests applied. */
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
  const limits = recorded.filter(({ until }) => new Date(until) > kit.now());
  return limits.length + (await forgetTrackRecords(kit));
}
