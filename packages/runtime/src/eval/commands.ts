// The `advisor eval` command and its report.
import {
  badInput,
  exitCodes,
  formatCost,
  formatCount,
  formatDuration,
  oneLine,
  type Problem,
  plural,
  stoppedByRule,
  totalTokens,
} from '@advisor-kit/core';
import { formatCaps } from '@advisor-kit/core/budget';
import { reviewsAreSuspended } from '@advisor-kit/core/notes';
import type { Choice } from '@advisor-kit/core/pairing';
import * as z from 'zod';
import { capsOf } from '../advisor/budget.js';
import { choiceInput, workerInput } from '../advisor/choose.js';
import { reviewSuspended } from '../review/on-request.js';
import { canAsk, confirm } from '../system/confirm.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { type Case, caseId, type Rate, type Scored } from './cases.js';
import { type EvalPlan, type EvalReport, evalReport, planEval, runEval } from './evaluate.js';

type AdvisorReport = EvalReport['advisors'][number];

const caveat =
  "The labels are noisy. A note on an unlabelled change may well be true, a fix may blame the wrong commit, and an undone fix is easier to catch than a fresh fault. Only a note's place is scored, and a model may know a public repository's fixes. Read the notes beside the fixes before you decide.";

const kindNames = {
  introduced: 'Fresh faults',
  reversed: 'Undone fixes',
  sound: 'Unlabelled changes',
};
const fixLinesShown = 8;

/** `effort=high` or `via=codex,model=NAME`, laid over the first advisor's flags. */
function comparedChoice(first: Choice, typed: string): Choice {
  const pairs = typed.split(',').map((pair) => pair.split(/=(.*)/, 2).map((it) => it.trim()));
  const { baseUrl: _, ...fields } = choiceInput;
  const parsed = z.strictObject(fields).safeParse(Object.fromEntries(pairs));
  if (!parsed.success || pairs.some(([, value]) => !value)) {
    const message = `--compare ${oneLine(typed, 100)} names no advisor.`;
    const remedy = 'Write it as effort=high, model=NAME or via=codex,model=NAME.';
    throw badInput('bad_input', message, remedy);
  }
  // Another backend knows neither this one's model nor its address.
  return { ...(parsed.data.via && parsed.data.via !== first.via ? {} : first), ...parsed.data };
}

const nameOf = ({ model, via, effort }: Pick<AdvisorReport, 'model' | 'via' | 'effort'>) =>
  `${model} via ${via}${effort ? `, ${effort} effort` : ''}`;

function describePlan({ advisors, toDo, settings }: EvalPlan): string {
  if (toDo.reviews === 0) return 'Every review is stored already, so a run would spend nothing.';
  return [
    `It takes ${plural(toDo.reviews, 'review')} of one or two calls each, by ${advisors.map((it) => nameOf(it.advisor)).join(' and ')}.`,
    `They send about ${formatCount(toDo.tokens)} tokens of your code, and more for second looks and tools.`,
    `It stops at ${formatCaps(capsOf(settings, 'run'))}, and the next run goes on from there.`,
  ].join('\n');
}

async function agreesToSpend(kit: Kit, plan: string): Promise<boolean> {
  if (canAsk(kit)) return confirm(kit, plan, 'Go ahead?');
  throw badInput(
    'needs_confirmation',
    `Nothing was spent, since \`advisor eval\` asks first and cannot ask here.\n${plan}`,
    'Add --dry-run to see the cases, or --yes to review them.',
  );
}

const percent = (share: number) => `${Math.round(share * 100)}%`;
const count = ({ hits, of }: Rate) => `${hits} of ${of}`;
const withInterval = (it: Rate) =>
  it.rate === null
    ? 'no cases'
    : `${count(it)}, ${percent(it.rate)} (${it.interval.map(percent).join(' to ')})`;

function describeCase(item: Case): string {
  const { fix, faults, kind, size } = item;
  const [first] = faults;
  const by = kind === 'introduced' ? `fixed by ${fix?.commit.slice(0, 12)}: ` : '';
  const fault =
    fix && first
      ? `, ${oneLine(first.file)}:${first.line}\n    ${by}${oneLine(fix.subject, 80)}`
      : '';
  return `  ${caseId(item).replace('sound', 'unlabelled')}, ${plural(size, 'line')}${fault}`;
}

function describeScored(item: Scored): string {
  const { kind, hit, asNit, fix, notes } = item;
  const result = kind === 'sound' ? '' : hit ? 'Caught: ' : asNit ? 'Only a nit: ' : 'Missed: ';
  const lines = fix?.lines ?? [];
  return [
    `  ${result}${describeCase(item).trimStart()}`,
    ...lines.slice(0, fixLinesShown).map((it) => `      ${it[0]} ${oneLine(it.slice(1), 100)}`),
    ...(lines.length > fixLinesShown ? ['      …'] : []),
    ...notes.map(({ severity, file, line, text, onFault }) => {
      const place = file ? ` at ${oneLine(file)}${line ? `:${line}` : ''}` : '';
      return `    [${severity.toUpperCase()}]${place}${onFault ? ', on the fault' : ''}: ${oneLine(text, 400)}`;
    }),
  ].join('\n');
}

function describeAdvisorReport(report: AdvisorReport): string {
  const { falseAlarms, bySize, byKind, asNit, scored, notReviewed, unfounded, usage, reviews } =
    report;
  const row = (name: string, figure: string) => `${name.padEnd(34)}${figure}`;
  const faults = (kind: keyof typeof byKind) =>
    row(
      `${kindNames[kind]} caught`,
      withInterval(byKind[kind]) + (asNit[kind] > 0 ? `, and ${asNit[kind]} only as a nit` : ''),
    );
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 ? ['', heading, ...lines] : [];
  const worthReading = scored.filter(({ kind, notes }) => kind !== 'sound' || notes.length > 0);
  return [
    `${nameOf(report)}, with 95% intervals:`,
    faults('introduced'),
    faults('reversed'),
    ...bySize.map((it) => row(`  Either, in ${it.lines} lines`, withInterval(it.caught))),
    row('Unlabelled changes with notes', withInterval(falseAlarms)),
    `${plural(reviews, 'review')} · ${formatDuration(usage.durationMs)} · ${plural(totalTokens(usage), 'token')} · ${formatCost(usage.costUsd)}`,
    ...(unfounded > 0
      ? [`Not counted: ${plural(unfounded, 'note')} about code that exists nowhere.`]
      : []),
    ...Object.entries(kindNames).flatMap(([kind, name]) =>
      list(`${name}:`, worthReading.filter((it) => it.kind === kind).map(describeScored)),
    ),
    ...list(
      'Not reviewed, and so in no rate. The next run tries these again:',
      notReviewed.map((it) => `  ${caseId(it)}: ${oneLine(it.reason, 160)}`),
    ),
  ].join('\n');
}

/** Only the cases on which two advisors differ say which is better. */
function describeDifference(first: AdvisorReport, other: AdvisorReport): string {
  const only = (a: AdvisorReport, b: AdvisorReport, sound: boolean) =>
    a.scored.filter(
      (it) =>
        it.hit &&
        (it.kind === 'sound') === sound &&
        b.scored.some((same) => caseId(same) === caseId(it) && !same.hit),
    ).length;
  const side = (a: AdvisorReport, b: AdvisorReport) =>
    `  Only ${nameOf(a)}: ${plural(only(a, b, false), 'fault')} caught, notes on ${plural(only(a, b, true), 'unlabelled change')}`;
  return ['On the cases that both reviewed:', side(first, other), side(other, first)].join('\n');
}

interface Output extends EvalReport {
  /** What a run would spend. Only where none was made. */
  plan?: string;
  /** Why the run ended early. */
  problem?: Problem;
  caveat: string;
}

function render({ advisors, cases, plan, problem }: Output): string {
  const number = (kind: Case['kind']) => cases.filter((it) => it.kind === kind).length;
  const found = `From this repository's history: ${plural(number('introduced'), 'fresh fault')}, ${plural(number('reversed'), 'fault')} from undoing a fix, and ${plural(number('sound'), 'unlabelled change')}.`;
  if (plan)
    return [found, cases.map(describeCase).join('\n'), plan, 'Nothing was spent.'].join('\n\n');
  const [first, ...others] = advisors;
  return [
    found,
    ...advisors.map(describeAdvisorReport),
    ...(first ? others.map((other) => describeDifference(first, other)) : []),
    caveat,
    ...(problem ? [`Stopped early: ${problem.message}\n${problem.remedy}`] : []),
  ].join('\n\n');
}

const evaluate = defineOperation({
  command: 'eval',
  summary: "Measure the advisor on this repository's own past faults",
  input: z.object({
    cases: z.int().min(2).max(500).default(20).describe('how many cases, half of them faulty'),
    seed: z.int().min(0).default(1).describe('picks the cases'),
    compare: z
      .array(z.string().max(500))
      .max(5)
      .optional()
      .describe('a further advisor, as effort=high or via=codex,model=NAME'),
    fresh: z.boolean().optional().describe('review again what an earlier run has reviewed'),
    dryRun: z.boolean().optional().describe('list the cases, and spend nothing'),
    yes: z.boolean().optional().describe('spend without asking'),
    ...choiceInput,
    ...workerInput,
  }),
  userOnly: ['baseUrl', 'yes', 'compare'],
  async run(input, kit): Promise<Output> {
    const { cases, seed, compare = [], fresh, dryRun, yes, ...advisorFlags } = input;
    const { workerModel, workerEffort, ...choice } = advisorFlags;
    if (!dryRun && reviewsAreSuspended(kit.env)) {
      throw stoppedByRule(reviewSuspended.code, reviewSuspended.message, reviewSuspended.remedy);
    }
    const choices = [choice, ...compare.map((typed) => comparedChoice(choice, typed))];
    const worker = { model: workerModel, effort: workerEffort };
    const plan = await planEval(kit, { cases, seed, choices, worker, fresh });
    const cost = describePlan(plan);
    if (dryRun || !(yes || plan.toDo.reviews === 0 || (await agreesToSpend(kit, cost)))) {
      return { ...evalReport(plan), plan: cost, caveat };
    }
    const problem = await runEval(kit, plan);
    return { ...evalReport(plan), problem, caveat };
  },
  render,
  exitCode({ plan, problem, advisors }) {
    if (problem?.code.startsWith('budget_')) return exitCodes.stoppedByRule;
    const isWhole = advisors.every(({ notReviewed }) => notReviewed.length === 0);
    return plan || isWhole ? exitCodes.done : exitCodes.failed;
  },
});

export const operations = [evaluate];
