// What earlier calls have shown of one model at one address: its usage limits, what its server
// refuses, what keeps failing, and what the user has been told.
import { formatLocalTime, type Problem, plural, stoppedByRule } from '@advisor-kit/core';
import { type Pairing, tierOfModel, vendorIds, vendors } from '@advisor-kit/core/pairing';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { failureRules } from '@advisor-kit/core/rules/failures';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import type { OptionalPart } from './failures.js';

type Account = { via: string; model?: string; baseUrl?: string };
type Model = Account & { model: string };

const streak = z.object({
  code: z.string(),
  message: z.string(),
  remedy: z.string(),
  times: z.number(),
  restsUntil: z.iso.datetime().optional(),
});
const schema = z.object({
  id: z.string(),
  /** When each part of a request was refused. */
  refused: z.record(z.string(), z.iso.datetime()),
  /** By mode: a review that always times out says nothing about a consult. */
  failing: z.record(z.string(), streak),
  downgradedUntil: z.iso.datetime().optional(),
  told: z.string().optional(),
});
type TrackRecord = z.infer<typeof schema>;

const records = defineDocuments({ name: 'track-records', version: 1, schema });
const accountIdOf = ({ via, baseUrl }: Account) => (baseUrl ? `${via}-${digest(baseUrl)}` : via);
const idOf = ({ via, model, baseUrl }: Model) =>
  [via, ...(baseUrl ? [digest(baseUrl)] : []), model].join(' ');
const isAhead = (kit: Kit, time: string | undefined): time is string =>
  new Date(time ?? 0) > kit.now();
const minutesFromNow = (kit: Kit, minutes: number) =>
  new Date(kit.now().getTime() + minutes * 60_000).toISOString();
const blank = (model: Model): TrackRecord => ({ id: idOf(model), refused: {}, failing: {} });
const read = async (kit: Kit, model: Model) =>
  (await records.read(kit, idOf(model))) ?? blank(model);
const change = (kit: Kit, model: Model, next: (old: TrackRecord) => Partial<TrackRecord>) =>
  records.update(kit, idOf(model), (old = blank(model)) => ({ ...old, ...next(old) }));

/** A server may be upgraded, so a refused part is tried again after a week. */
const refusalMs = 7 * 86_400_000;

export async function refusedParts(kit: Kit, model: Model): Promise<OptionalPart[]> {
  const since = kit.now().getTime() - refusalMs;
  const parts = Object.keys(failureRules.optionalParts) as OptionalPart[];
  const { refused } = await read(kit, model);
  return parts.filter((part) => Date.parse(refused[part] ?? '') > since);
}

export async function recordRefusals(kit: Kit, model: Model, parts: OptionalPart[]): Promise<void> {
  const added = Object.fromEntries(parts.map((part) => [part, kit.now().toISOString()]));
  await change(kit, model, ({ refused }) => ({ refused: { ...refused, ...added } }));
}

/** Until when a lesser model is expected to answer for this one. It may still be called. */
export async function downgradedUntil(kit: Kit, model: Model): Promise<string | undefined> {
  const until = (await read(kit, model)).downgradedUntil;
  return isAhead(kit, until) ? until : undefined;
}

export async function recordDowngrade(kit: Kit, model: Model): Promise<void> {
  const downgradedUntil = minutesFromNow(kit, advisorRules.quotaRestMinutes);
  await change(kit, model, () => ({ downgradedUntil }));
}

type Cooldown = Problem & { resetsAt: string };

function cooldownOf(
  kit: Kit,
  model: Model,
  failing?: z.infer<typeof streak>,
): Cooldown | undefined {
  if (!failing || !isAhead(kit, failing.restsUntil)) return undefined;
  const { code, message, remedy, times, restsUntil } = failing;
  return {
    code,
    message: `${model.model} has failed ${plural(times, 'time')} in a row, and is not called again before ${formatLocalTime(restsUntil)}. ${message}`,
    remedy: `${remedy} To try again sooner, run \`advisor quota clear\` in your own terminal.`,
    resetsAt: restsUntil,
  };
}

/** The cooldowns that apply now, by mode. */
export async function cooldownsOf(
  kit: Kit,
  model: Model,
): Promise<Record<string, Cooldown | undefined>> {
  const { failing } = await read(kit, model);
  return Object.fromEntries(
    Object.entries(failing).map(([mode, it]) => [mode, cooldownOf(kit, model, it)]),
  );
}

/** Counts a failure. Returns the cooldown that it starts, or else the failure itself. */
export async function recordFailure(
  kit: Kit,
  model: Model,
  mode: string,
  failure: Problem,
): Promise<Problem> {
  const { code, message, remedy } = failure;
  const { times: allowed, cooldownMinutes, codes, exceptModes } = failureRules.recurring;
  if (exceptModes.includes(mode) || !codes.includes(code)) return failure;
  const { failing } = await change(kit, model, (old) => {
    const times = (old.failing[mode]?.times ?? 0) + 1;
    const minutes = Math.min(
      cooldownMinutes.first * 2 ** (times - allowed),
      cooldownMinutes.longest,
    );
    const restsUntil = times < allowed ? undefined : minutesFromNow(kit, minutes);
    return { failing: { ...old.failing, [mode]: { code, message, remedy, times, restsUntil } } };
  });
  return cooldownOf(kit, model, failing[mode]) ?? failure;
}

/** An answer ends this mode's failures, and shows every mode that the log-in works again. */
export async function recordAnswer(kit: Kit, model: Model, mode: string): Promise<void> {
  const standing = ({ failing }: TrackRecord) =>
    Object.entries(failing).filter(([name, { code }]) => name !== mode && code !== 'auth');
  const known = await read(kit, model);
  if (standing(known).length === Object.keys(known.failing).length) return;
  await change(kit, model, (old) => ({ failing: Object.fromEntries(standing(old)) }));
}

/** Why the advisor is not the usual one: given once, and then undefined until the reason changes. */
export async function pairingNotice(
  kit: Kit,
  advisor: Model & Pick<Pairing, 'reason' | 'unusual'>,
): Promise<string | undefined> {
  if (!advisor.unusual || (await read(kit, advisor)).told === advisor.reason) return undefined;
  await change(kit, advisor, () => ({ told: advisor.reason }));
  return advisor.reason;
}

const usageLimits = defineDocuments({
  name: 'quota',
  version: 1,
  schema: z.object({ id: z.string(), until: z.iso.datetime() }),
});

function modelIdOf(account: Account): string {
  const { via, model = '' } = account;
  const byTier = vendorIds.some((id) => id === via && vendors[id].limitsByTier);
  return `${accountIdOf(account)} ${(byTier && tierOfModel(model)) || model}`;
}

/** When the quota returns, while that of the whole backend or of the named model is out. */
export async function limitedUntil(kit: Kit, account: Account): Promise<string | undefined> {
  const ids = [accountIdOf(account), ...(account.model ? [modelIdOf(account)] : [])];
  const known = await Promise.all(ids.map((id) => usageLimits.read(kit, id)));
  const until = known
    .flatMap((limit) => limit?.until ?? [])
    .sort()
    .at(-1);
  return isAhead(kit, until) ? until : undefined;
}

/** Keeps calls away from the backend, or from one model, until the reset, and returns that time. */
export async function recordUsageLimit(
  kit: Kit,
  account: Account,
  resetsAt?: string,
  { modelOnly = false } = {},
): Promise<string> {
  const until = isAhead(kit, resetsAt)
    ? new Date(resetsAt).toISOString()
    : minutesFromNow(kit, advisorRules.quotaRestMinutes);
  const id = modelOnly ? modelIdOf(account) : accountIdOf(account);
  await usageLimits.update(kit, id, () => ({ id, until }));
  return until;
}

/** For a user who has bought quota or mended a fault. Returns how many limits and cooldowns applied. */
export async function clearLimits(kit: Kit): Promise<number> {
  if (kit.caller !== 'user') {
    throw stoppedByRule(
      'user_only',
      'Only the user may lift a usage limit, and this call comes from an agent.',
      'Go on without that advisor, or ask the user to run the command in their own terminal.',
    );
  }
  const [limits, models] = [await usageLimits.list(kit), await records.list(kit)];
  for (const { id } of limits) await usageLimits.remove(kit, id);
  for (const { id } of models) await records.remove(kit, id);
  const isCooling = ({ failing }: TrackRecord) =>
    Object.values(failing).some(({ restsUntil }) => isAhead(kit, restsUntil));
  return limits.filter(({ until }) => isAhead(kit, until)).length + models.filter(isCooling).length;
}
