// `advisor review` and `advisor review run`: one review now, and the gate on it.
import { badInput, type ExitCode, exitCodes, plural } from '@advisor-kit/core';
import { bySeverity, type Severity, severities } from '@advisor-kit/core/review';
import { choiceInput, workerInput } from '@advisor-kit/runtime/advisor';
import { defineOperation } from '@advisor-kit/runtime/operation';
import { type RequestedReview, reviewOnRequest } from '@advisor-kit/runtime/review';
import * as z from 'zod';
import { flagOf } from '../invoke.js';
import { formats, type PrintedReview } from './review-formats.js';

const name = (help: string) => z.string().min(1).max(4096).optional().describe(help);

const input = z.object({
  diff: z.boolean().optional().describe('review the uncommitted changes'),
  staged: z.boolean().optional().describe('review what `git commit` would record'),
  base: name('review the commits since the merge base with this branch or commit'),
  head: name('end at this commit instead of HEAD; without --base, review what no remote has'),
  commit: name('review this one commit'),
  patch: name('review this patch file, or standard input for -'),
  transcript: name('a JSON file with a list of Chat Completions messages'),
  failOn: z
    .enum(severities)
    .optional()
    .describe('exit 3 on a confirmed note of this severity or worse'),
  format: z.enum(['text', 'markdown', 'sarif', 'github']).optional().describe('how to print it'),
  session: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('a name under which held notes are kept from run to run'),
  ...choiceInput,
  ...workerInput,
});

function requireOneSource(given: z.infer<typeof input>, mayBeNone: boolean): boolean {
  const range = given.base === undefined ? 'head' : 'base';
  const sources = ['diff', 'staged', range, 'commit', 'patch', 'transcript'] as const;
  const named = sources.filter((source) => given[source]).map(flagOf);
  if (named.length === 1 || (named.length === 0 && mayBeNone)) return named.length === 1;
  throw badInput(
    'bad_usage',
    `Name one thing to review${named.length > 0 ? `, not ${named.join(' and ')}` : ''}.`,
    'Pass one of --diff, --staged, --base REF, --commit REV, --patch FILE and --transcript FILE.',
  );
}

const isRule = /^(budget_|review_suspended|nothing_)/;

function judge({ notes, problem }: RequestedReview, failOn: Severity): [ExitCode, string] {
  if (problem?.code === 'nothing_to_review') return [exitCodes.done, 'There is nothing to review.'];
  const serious = notes.filter((note) => bySeverity(note, { severity: failOn }) <= 0);
  const confirmed = serious.filter(({ state }) => state === 'delivered');
  const failed = `--fail-on ${failOn} fails`;
  if (confirmed.length > 0) {
    const remedy = `Fix the code, or close a note with \`advisor review accept ${confirmed[0]?.id}\`.`;
    return [exitCodes.stoppedByRule, `${failed} on ${plural(confirmed.length, 'note')}. ${remedy}`];
  }
  if (problem) {
    const code = isRule.test(problem.code) ? exitCodes.stoppedByRule : exitCodes.failed;
    return [code, `${failed}, since the work was not wholly reviewed.`];
  }
  return serious.some(({ state }) => state === 'held')
    ? [
        exitCodes.failed,
        `${failed}, since a note was neither confirmed nor withdrawn. Run it again.`,
      ]
    : [exitCodes.done, `No ${failOn} or worse is confirmed.`];
}

function exitCode(review: PrintedReview): ExitCode {
  if (review.gate) return judge(review, review.gate.failOn)[0];
  if (review.outcome !== 'not_reviewed') return exitCodes.done;
  return isRule.test(review.problem?.code ?? '') ? exitCodes.stoppedByRule : exitCodes.failed;
}

const operation = (command: string, summary: string, tool?: string) =>
  defineOperation({
    command,
    summary,
    input,
    userOnly: ['baseUrl'],
    tool: tool ? { name: tool, readOnly: true } : undefined,
    async run(given, kit) {
      const whatever = !requireOneSource(given, command === 'review');
      const { via, model, effort, baseUrl, workerModel, workerEffort, failOn, format } = given;
      const result = await reviewOnRequest(kit, {
        ...given,
        whatever,
        gate: failOn !== undefined,
        choice: { via, model, effort, baseUrl },
        worker: { model: workerModel, effort: workerEffort },
      });
      const [code, reason = ''] = failOn ? judge(result, failOn) : [];
      const gate = failOn && { failOn, passed: code === exitCodes.done, reason };
      return { ...result, session: given.session ?? null, format, gate };
    },
    render: (review, reader) => formats[review.format ?? 'text'](review, reader),
    exitCode,
  });

export const runOperations = [
  operation('review', 'Review the uncommitted changes, or else the branch'),
  operation('review run', 'Review changes, commits, a patch or a transcript', 'review_run'),
];
