import data from '../generated/review.json' with { type: 'json' };
import type { ReviewRules, Severity } from './schema.js';

export const reviewRules = data as ReviewRules;

/** Most serious first. */
export const severities: Severity[] = reviewRules.severities.map(({ name }) => name);

export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  severities.indexOf(a.severity) - severities.indexOf(b.severity);

export const isHeldAtFirst = (severity: Severity): boolean =>
  reviewRules.severities.some(({ name, held }) => name === severity && held);

export const reviewsAreSuspended = (env: Record<string, string | undefined>): boolean =>
  !/^(0|false|)$/i.test(env[reviewRules.offVariable]?.trim() ?? '');
