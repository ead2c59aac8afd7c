import type { Problem } from '../errors.js';
import data from '../generated/failures.json' with { type: 'json' };
import { type BackendId, modelRules } from '../models/vendors.js';
import { formatLocalTime, oneLine } from '../text.js';
import { delayIn, resetTimeIn } from './reset-time.js';
import type { FailureCode, FailureRules, OptionalPart } from './schema.js';

export const failureRules = data as FailureRules;

export interface Failure extends Problem {
  code: FailureCode;
  /** ISO time, for a `usage_limit` or `rate_limited` whose error names one. */
  resetsAt?: string;
  /** The limit is this model's, and the account's other models are open. */
  modelOnly?: true;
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
  modelOnly?: true;
}

const signIn = (report: string) =>
  failureRules.signs.find(({ pattern }) => new RegExp(pattern, 'i').test(report));

/** The failure that a backend's error report points to. */
export const recogniseFailure = (report: string): FailureCode | undefined => signIn(report)?.code;

/** All that an error report says: the failure, when it lifts, and what helps. */
export function causeIn(report: string, now: Date, otherwise: FailureCode): Cause {
  const { code = otherwise, remedy, modelOnly } = signIn(report) ?? {};
  // Some providers call a limit for each minute a quota.
  const passes =
    (delayIn(report) ?? Number.POSITIVE_INFINITY) <= failureRules.shortWaitSeconds * 1000;
  const resetsAt = resetTimeIn(report, now);
  if (code === 'usage_limit' && passes) return { code: 'rate_limited', resetsAt };
  return { code, remedy, modelOnly, resetsAt };
}

/** Which of the parts that were sent a failure blames, if any. */
export function refusedPart(
  { code, message }: Failure,
  sent: readonly OptionalPart[],
): OptionalPart | undefined {
  if (!['rejected', 'overloaded', 'crashed', 'incompatible'].includes(code)) return undefined;
  const named = sent.find((part) =>
    new RegExp(failureRules.optionalParts[part], 'i').test(message),
  );
  // Many servers refuse a schema without naming it.
  const isUnexplained = /\b4(00|22)\b/.test(message) && !signIn(message)?.remedy;
  return named ?? (isUnexplained && sent.includes('schema') ? 'schema' : undefined);
}

export const inCodexSandbox = (env: Record<string, string | undefined>): boolean =>
  failureRules.sandbox.variables.some((name) => env[name]);

/** `via` is a backend, or the name of another route to a model. */
export function describeFailure(via: BackendId | { name: string }, cause: Cause): Failure {
  const { code, limit = '', modelOnly } = cause;
  const lifts = (code === 'usage_limit' || code === 'rate_limited') && cause.resetsAt?.getTime();
  const resetsAt = lifts ? cause.resetsAt : undefined;
  const rule = failureRules.failures[code];
  const route = via === 'api' ? { name: 'The endpoint' } : via;
  const words = typeof route === 'string' ? modelRules.vendors[route] : route;
  const until = resetsAt ? ` until ${formatLocalTime(resetsAt)}` : '';
  const values: Record<string, unknown> = { ...words, via, limit, until };
  const fill = (text: string) =>
    text
      .replace(/\{(\w+)\}/g, (_, key: string) => String(values[key] ?? ''))
      .replace(/(?<=.)The endpoint/, 'the endpoint')
      .trim();
  const message = fill((via === 'api' && rule.apiMessage) || rule.message);
  const detail = oneLine(cause.detail ?? '', failureRules.detailCharacters);
  return {
    code,
    message: detail ? `${message} (${detail})` : message,
    remedy: fill(cause.remedy ?? ((via === 'api' && rule.apiRemedy) || rule.remedy)),
    ...(modelOnly && { modelOnly }),
    ...(resetsAt && { resetsAt: resetsAt.toISOString() }),
  };
}
