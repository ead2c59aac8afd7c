// Turns a provider's error report into a named failure with a remedy.
import { formatLocalTime, oneLine, type Problem, plural, type Usage } from '@advisor-kit/core';
import { type BackendId, programs } from '@advisor-kit/core/pairing';
import { failureRules } from '@advisor-kit/core/rules/failures';

export type FailureCode = keyof typeof failureRules.failures;
/** A part of a request that some servers lack. */
export type OptionalPart = keyof typeof failureRules.optionalParts;

type Wording = Partial<Record<'apiMessage' | 'apiRemedy', string>> & Omit<Problem, 'code'>;
export const failureTable: Record<FailureCode, Wording & { unbilled?: boolean }> =
  failureRules.failures;

/** How much of a provider's own words a message holds. */
export const detailCharacters = 300;

const minute = 60_000;
/** A limit that is said to lift within this time is waited out, once for each call. */
export const shortWaitMs = minute;

const spokenTime =
  /try again at (?:([a-z]{3}) (\d{1,2})(?:st|nd|rd|th), (\d{4}) )?(\d{1,2}:\d\d [AP]M)/i;

const unitMs: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: minute,
  h: 60 * minute,
  d: 1440 * minute,
};
const spokenDelay =
  /(?:retry|try again) (?:in|after) ((?:[\d.]{1,20} ?(?:ms|[smhd][a-z]{0,6}) ?){1,4})/i;

/** The milliseconds in "retry in 1.2s", "try again in 6m0s" or "retry after 20 seconds". */
function delayIn(message: string): number | undefined {
  const parts = spokenDelay
    .exec(message)?.[1]
    ?.toLowerCase()
    .matchAll(/([\d.]+) ?(ms|[smhd])/g);
  const total = [...(parts ?? [])].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (unitMs[unit] ?? 0),
    0,
  );
  return total > 0 ? Math.ceil(total) : undefined;
}

/** A delay, or the time in Codex's limit message, which is local and leaves out today's date. */
export function resetTimeIn(message: string, now: Date): Date | undefined {
  const delay = delayIn(message);
  if (delay) return new Date(now.getTime() + delay);
  const [, month, day, year, clock] = spokenTime.exec(message) ?? [];
  if (!clock) return undefined;
  const time = Date.parse(`${month ? `${month} ${day} ${year}` : now.toDateString()} ${clock}`);
  // The seconds are left out too, so the minute shown may have begun already.
  return Number.isNaN(time) ? undefined : new Date(Math.max(time, now.getTime() + minute));
}

/** A Retry-After header holds seconds or a date. */
export function retryTimeIn(header: string | undefined, now: Date): Date | undefined {
  if (!header) return undefined;
  const time = new Date(
    /^[\d.]+$/.test(header) ? now.getTime() + Math.ceil(Number(header) * 1000) : header,
  );
  return Number.isNaN(time.getTime()) ? undefined : time;
}

export interface Failure extends Problem {
  code: FailureCode;
  /** The provider's own words, which the message quotes. */
  detail?: string;
  /** ISO time, for a `usage_limit` or `rate_limited` whose error names one. */
  resetsAt?: string;
  /** The limit is this model's, and the account's other models are open. */
  modelOnly?: boolean;
}

export interface Cause {
  code: FailureCode;
  /** The backend's own words. */
  detail?: string;
  /** The limit that was reached, with its unit. */
  limit?: string;
  resetsAt?: Date;
  /** Replaces the usual one. */
  remedy?: string;
  modelOnly?: boolean;
}

const signs = failureRules.signs as (Cause & { pattern: string })[];
const signIn = (report: string) =>
  signs.find(({ pattern }) => new RegExp(pattern, 'i').test(report));

/** The failure that a backend's error report points to. */
export const recogniseFailure = (report: string): FailureCode | undefined => signIn(report)?.code;

/** All that an error report says: the failure, when it lifts, and what helps. */
export function causeIn(report: string, now: Date, otherwise: FailureCode): Cause {
  const { code = otherwise, remedy, modelOnly } = signIn(report) ?? {};
  // Some providers call a limit for each minute a quota.
  const passes = (delayIn(report) ?? Number.POSITIVE_INFINITY) <= shortWaitMs;
  const resetsAt = resetTimeIn(report, now);
  if (code === 'usage_limit' && passes) return { code: 'rate_limited', resetsAt };
  return { code, remedy, modelOnly, resetsAt };
}

/** Which of the parts that were sent a failure blames, if any. */
export function refusedPart(
  { code, detail = '' }: Failure,
  sent: readonly OptionalPart[],
): OptionalPart | undefined {
  if (!['rejected', 'overloaded', 'crashed', 'incompatible'].includes(code)) return undefined;
  const named = sent.find((part) => new RegExp(failureRules.optionalParts[part], 'i').test(detail));
  // Many servers refuse a schema without naming it.
  const isUnexplained = /\b4(00|22)\b/.test(detail) && !signIn(detail)?.remedy;
  return named ?? (isUnexplained && sent.includes('schema') ? 'schema' : undefined);
}

/** `via` is a backend, or the name of another route to a model. */
export function describeFailure(via: BackendId | { name: string }, cause: Cause): Failure {
  const { code, limit = '', modelOnly } = cause;
  const lifts = (code === 'usage_limit' || code === 'rate_limited') && cause.resetsAt?.getTime();
  const resetsAt = lifts ? cause.resetsAt : undefined;
  const rule = failureTable[code];
  const route = via === 'api' ? { name: 'The endpoint' } : via;
  const words = typeof route === 'string' ? programs[route] : route;
  const until = resetsAt ? ` until ${formatLocalTime(resetsAt)}` : '';
  const values: Record<string, unknown> = { ...words, via, limit, until };
  const fill = (text: string) =>
    text
      .replace(/\{(\w+)\}/g, (_, key: string) => String(values[key] ?? ''))
      .replace(/(?<=.)The endpoint/, 'the endpoint')
      .trim();
  const message = fill((via === 'api' && rule.apiMessage) || rule.message);
  const detail = oneLine(cause.detail ?? '', detailCharacters);
  return {
    code,
    message: detail ? `${message} (${detail})` : message,
    remedy: fill(cause.remedy ?? ((via === 'api' && rule.apiRemedy) || rule.remedy)),
    ...(detail && { detail }),
    ...(modelOnly && { modelOnly }),
    ...(resetsAt && { resetsAt: resetsAt.toISOString() }),
  };
}

/** No server's context is so small that it keeps less. A lower count is not a real one. */
const smallestWindow = 1024;

/**
 * Some servers drop what does not fit their context and answer all the same. Only their count of
 * tokens shows it: each word is at least one token, and ordinary text has a third more than that.
 */
export function cutPrompt(sent: string, usage: Usage): Cause | undefined {
  // Not every server includes the cached tokens in its count.
  const read = usage.inputTokens + usage.cachedInputTokens;
  if (read < smallestWindow || usage.estimated) return undefined;
  const words = sent.match(/[\p{L}\p{N}]{1,12}/gu)?.length ?? 0;
  const fillsWindow =
    Math.abs(usage.inputTokens - 2 ** Math.round(Math.log2(usage.inputTokens))) <= 8;
  const isCut = read < words * 0.8 || (fillsWindow && usage.inputTokens < words);
  return isCut ? { code: 'cut_prompt', limit: plural(usage.inputTokens, 'token') } : undefined;
}
