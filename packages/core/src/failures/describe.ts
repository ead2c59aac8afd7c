import type { Problem } from '../errors.js';
import data from '../generated/failures.json' with { type: 'json' };
import { type BackendId, modelRules } from '../models/vendors.js';
import { formatLocalTime, oneLine } from '../text.js';
import type { FailureCode, FailureRules } from './schema.js';

export const failureRules = data as FailureRules;

export interface Failure extends Problem {
  code: FailureCode;
  /** ISO time, for a `usage_limit` whose error names one. */
  resetsAt?: string;
}

export interface Cause {
  code: FailureCode;
  /** The backend's own words. */
  detail?: string;
  /** The limit that was reached, with its unit. */
  limit?: string;
  resetsAt?: Date;
}

/** The failure that a backend's error report points to. */
export const recogniseFailure = (report: string): FailureCode | undefined =>
  failureRules.signs.find(({ pattern }) => new RegExp(pattern, 'i').test(report))?.code;

export const inCodexSandbox = (env: Record<string, string | undefined>): boolean =>
  failureRules.sandbox.variables.some((name) => env[name]);

export function describeFailure(via: BackendId, cause: Cause): Failure {
  const { code, limit = '' } = cause;
  const resetsAt = code === 'usage_limit' && cause.resetsAt?.getTime() ? cause.resetsAt : undefined;
  const rule = failureRules.failures[code];
  const { name, install, login } =
    via === 'api' ? { name: 'The endpoint', install: '', login: '' } : modelRules.vendors[via];
  const until = resetsAt ? ` until ${formatLocalTime(resetsAt)}` : '';
  const values: Record<string, string> = { via, name, install, login, limit, until };
  const fill = (text: string) =>
    text
      .replace(/\{(\w+)\}/g, (whole, key: string) => values[key] ?? whole)
      .replace(/(?<=.)The endpoint/, 'the endpoint');
  const message = fill((via === 'api' && rule.apiMessage) || rule.message);
  const detail = oneLine(cause.detail ?? '', failureRules.detailCharacters);
  return {
    code,
    message: detail ? `${message} (${detail})` : message,
    remedy: fill((via === 'api' && rule.apiRemedy) || rule.remedy),
    ...(resetsAt && { resetsAt: resetsAt.toISOString() }),
  };
}
