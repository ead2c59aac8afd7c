// `advisor eval`: the same cases for each advisor. Every review is stored as it ends.
import { addUsage, noUsage, type Problem } from '@advisor-kit/core';
import { type Case, caseId, evalRules, isHit, score } from '@advisor-kit/core/evaluation';
import { patchOf } from '@advisor-kit/core/evidence';
import type { Choice, Worker } from '@advisor-kit/core/models';
import { reviewBrief, reviewRules } from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Advisor } from '../../advisor/call.js';
import { chooseAdvisor } from '../../advisor/choose.js';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { defineDocuments } from '../../platform/store/document.js';
import { digest } from '../../platform/store/files.js';
import { reviewScope } from '../review/switch.js';
import { type BuiltCase, findCases } from './history.js';
import { reviewCase } from './review-case.js';

const reviewed = z.object({
  alarms: z.array(
    z.object({
      severity: z.string(),
      text: z.string(),
      file: z.string().optional(),
      line: z.number().optional(),
      lines: z.number(),
    }),
  ),
  unfounded: z.number(),
  usage: z.object({
    inputTokens: z.number(),
    cachedInputTokens: z.number(),
    outputTokens: z.number(),
    costUsd: z.number().nullable(),
    durationMs: z.number(),
  }),
});

/** One advisor's whole reviews in one repository, by case. They are scored anew at each reading. */
const evals = defineDocuments({
  name: 'evals',
  version: 1,
  schema: z.record(z.string(), reviewed),
});

type Reviewed = z.infer<typeof reviewed> & { problem?: Problem };

interface Entrant {
  advisor: Advisor;
  /** Names its stored reviews. Whatever could change an answer is part of it. */
  key: string;
  reviews: Record<string, Reviewed>;
}

export interface EvalPlan {
  settings: Settings;
  cases: BuiltCase[];
  entrants: Entrant[];
  /** The reviews that are still to be paid for, and roughly the tokens that their first looks send. */
  toDo: { reviews: number; tokens: number };
}

export interface EvalRequest {
  cases: number;
  seed: number;
  choices: Choice[];
  worker?: Worker;
  /** Ignores the stored reviews. */
  fresh?: boolean;
}

/** Finds the cases and what is left to do. Spends nothing. */
export async function planEval(kit: Kit, request: EvalRequest): Promise<EvalPlan> {
  const settings = await loadSettings(kit);
  const cases = await findCases(kit, settings, request.cases, request.seed);
  const entrants: Entrant[] = [];
  for (const choice of request.choices) {
    const wish = { choice, worker: request.worker, defaultEffort: reviewRules.defaultEffort };
    const advisor = await chooseAdvisor(kit, settings, wish);
    const { via, model, effort, baseUrl } = advisor;
    const { guidance, tools, 'review.maxToolCalls': toolCalls } = settings;
    const asked = [via, model, effort, baseUrl, reviewBrief, guidance, tools, toolCalls];
    const key = `${reviewScope(kit.cwd)} ${digest(JSON.stringify(asked))}`;
    const reviews = request.fresh ? {} : ((await evals.read(kit, key)) ?? {});
    if (!entrants.some((it) => it.key === key)) entrants.push({ advisor, key, reviews });
  }
  const left = entrants.flatMap(({ reviews }) => cases.filter((it) => !reviews[caseId(it)]));
  const characters = left
    .map(({ files }) => reviewBrief + files.map(patchOf).join(''))
    .join('').length;
  return { settings, cases, entrants, toDo: { reviews: left.length, tokens: characters / 4 } };
}

/** Gives the problem that ended it early, if one did. */
export async function runEval(kit: Kit, plan: EvalPlan): Promise<Problem | undefined> {
  const run = `eval:${kit.now().toISOString()}`;
  const failures = new Map<string, number>();
  let started = 0;
  for (const item of plan.cases) {
    for (const { advisor, key, reviews } of plan.entrants) {
      const id = caseId(item);
      if (reviews[id]) continue;
      kit.progress(`Review ${++started} of ${plan.toDo.reviews}, by ${advisor.model}`);
      const quiet = { ...kit, progress: () => {} };
      const { problem, ...review } = await reviewCase(quiet, plan.settings, item, { advisor, run });
      reviews[id] = { ...review, problem };
      if (!problem) await evals.update(kit, key, (stored) => ({ ...stored, [id]: review }));
      failures.set(key, problem ? (failures.get(key) ?? 0) + 1 : 0);
      const isFinal = /^(budget_|usage_limit|cancelled)/.test(problem?.code ?? '');
      if (isFinal || failures.get(key) === evalRules.failuresInRow) return problem;
    }
  }
  return undefined;
}

const bare = ({ kind, commit, fix, faults, size }: Case): Case => ({
  kind,
  commit,
  fix,
  faults,
  size,
});

function reportOn({ advisor, reviews }: Entrant, cases: Case[]) {
  const rows = cases.map((item) => ({ ...item, review: reviews[caseId(item)] }));
  const scored = rows.flatMap(({ review, ...item }) =>
    review && !review.problem
      ? { ...item, notes: review.alarms, hit: isHit(item, review.alarms) }
      : [],
  );
  const paid = rows.flatMap(({ review }) => review ?? []);
  return {
    via: advisor.via,
    model: advisor.model,
    effort: advisor.effort,
    ...score(scored),
    scored,
    notReviewed: rows.flatMap(({ review, ...item }) =>
      review && !review.problem
        ? []
        : { ...item, reason: review?.problem?.message ?? 'Not started.' },
    ),
    unfounded: paid.reduce((sum, it) => sum + it.unfounded, 0),
    reviews: paid.length,
    usage: {
      ...paid.reduce((sum, { usage }) => addUsage(sum, usage), noUsage),
      durationMs: paid.reduce((sum, { usage }) => sum + usage.durationMs, 0),
    },
  };
}

/** A case without a whole review is listed, and counts in no rate. */
export function evalReport(plan: EvalPlan) {
  const cases = plan.cases.map(bare);
  const advisors = plan.entrants.map((entrant) => reportOn(entrant, cases));
  const sound = cases.filter(({ kind }) => kind === 'sound').length;
  return {
    faulty: cases.length - sound,
    sound,
    recall: advisors[0]?.caught.rate ?? null,
    falseAlarmRate: advisors[0]?.falseAlarms.rate ?? null,
    advisors,
    cases,
  };
}

export type EvalReport = ReturnType<typeof evalReport>;
