// What came of the user's checks. It stands apart from checks.ts, so that a hook or `advisor status`
// can read stored state without loading the code that runs them.
import { fenced, oneLine } from '@advisor-kit/core';
import * as z from 'zod';

/** `unstable`: the commands passed, but the tree kept changing under them. */
export const checkResultSchema = z.union([
  z.object({ result: z.literal('passed'), tree: z.string().optional() }),
  z.object({
    result: z.enum(['failed', 'unstable']),
    command: z.string(),
    summary: z.string(),
    output: z.string(),
  }),
]);

export type CheckResult = z.infer<typeof checkResultSchema>;
export type FailedCheck = Exclude<CheckResult, { result: 'passed' }>;

export const checkLine = ({ command, summary }: Pick<FailedCheck, 'command' | 'summary'>): string =>
  `\`${oneLine(command, 200)}\` ${summary}`;

export const checkReport = (check: FailedCheck): string =>
  `${checkLine(check)}:\n${fenced(check.output)}`;

/** For the advisor's next prompt. */
export const describeChecks = (checks: CheckResult, subject: string): string =>
  checks.result === 'passed'
    ? `They passed for ${subject}.`
    : `For ${subject}, ${checkReport(checks)}`;
