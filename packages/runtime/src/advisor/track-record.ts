// What earlier calls have shown of one model at one address: what its server refuses, what keeps
// failing, and what the user has been told.
import { formatLocalTime, type Problem, plural } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import { failureRules, type OptionalPart } from '@advisor-kit/core/failures';
import type { Pairing } from '@advisor-kit/core/models';
import * as z from 'zod';
import type { Kit } from '../platform/kit.js';
import { defineDocuments } from '../platform/store/document.js';
import { digest } from '../platform/store/files.js';

type Model = { via: string; model: string; baseUrl?: string };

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
const idOf = ({ via, model, baseUrl }: Model) =>
  [via, ...(baseUrl ? [digest(baseUrl)] : []), model].join(' ');
const blank = (model: Model): TrackRecord => ({ id: idOf(model), refused: {}, failing: {} });
const read = async (kit: Kit, model: Model) =>
  (await records.read(kit, idOf(model))) ?? blank(model);
const change = (kit: Kit, model: Model, next: (old: TrackRecord) => Partial<TrackRecord>) =>
  records.update(kit, idOf(model), (old = blank(model)) => ({ ...old, ...next(old) }));

export async function refusedParts(kit: Kit, model: Model): Promise<OptionalPart[]> {
  const since = kit.now().getTime() - failureRules.refusalDays * 86_400_000;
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
  return until && new Date(until) > kit.now() ? until : undefined;
}

export async function recordDowngrade(kit: Kit, model: Model): Promise<void> {
  const until = new Date(kit.now().getTime() + advisorRules.quotaRestMinutes * 60_000);
  await change(kit, model, () => ({ downgradedUntil: until.toISOString() }));
}

export type Rest = Problem & { resetsAt: string };

function restOf(
  kit: Kit,
  model: Model,
  failing: z.infer<typeof streak> | undefined,
): Rest | undefined {
  if (!failing?.restsUntil || new Date(failing.restsUntil) <= kit.now()) return undefined;
  const { code, message, remedy, times, restsUntil } = failing;
  return {
    code,
    message: `${model.model} has failed ${plural(times, 'time')} in a row, and is not called again before ${formatLocalTime(restsUntil)}. ${message}`,
    remedy: `${remedy} To try again sooner, run \`advisor quota clear\` in your own terminal.`,
    resetsAt: restsUntil,
  };
}

/** The rests that apply now, by mode. */
export async function restsOf(kit: Kit, model: Model): Promise<Record<string, Rest | undefined>> {
  const { failing } = await read(kit, model);
  return Object.fromEntries(
    Object.entries(failing).map(([mode, it]) => [mode, restOf(kit, model, it)]),
  );
}

/** Counts a failure towards a rest, and returns the rest that it starts, if it does. */
export async function recordFailure(
  kit: Kit,
  model: Model,
  mode: string,
  { code, message, remedy }: Problem,
): Promise<Rest | undefined> {
  const { times: allowed, restMinutes, codes, exceptModes } = failureRules.recurring;
  if (exceptModes.includes(mode) || !codes.some((listed) => listed === code)) return undefined;
  const { failing } = await change(kit, model, (old) => {
    const times = (old.failing[mode]?.times ?? 0) + 1;
    const minutes = Math.min(restMinutes.first * 2 ** (times - allowed), restMinutes.longest);
    const restsUntil =
      times < allowed ? undefined : new Date(kit.now().getTime() + minutes * 60_000).toISOString();
    return { failing: { ...old.failing, [mode]: { code, message, remedy, times, restsUntil } } };
  });
  return restOf(kit, model, failing[mode]);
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
export async function pairingNews(
  kit: Kit,
  advisor: Model & Pick<Pairing, 'reason' | 'unusual'>,
): Promise<string | undefined> {
  if (!advisor.unusual || (await read(kit, advisor)).told === advisor.reason) return undefined;
  await change(kit, advisor, () => ({ told: advisor.reason }));
  return advisor.reason;
}

/** Returns how many models were resting. */
export async function forgetTrackRecords(kit: Kit): Promise<number> {
  const all = await records.list(kit);
  for (const { id } of all) await records.remove(kit, id);
  const rests = ({ restsUntil = '' }) => new Date(restsUntil) > kit.now();
  return all.filter(({ failing }) => Object.values(failing).some(rests)).length;
}
