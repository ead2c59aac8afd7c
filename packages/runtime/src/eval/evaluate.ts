// `advisor eval`: the same cases for each advisor. Every review is stored as it ends.
import type { Problem } from '@advisor-kit/core';
import { textWithTrigger } from '@advisor-kit/core/notes';
import type { Choice, Worker } from '@advisor-kit/core/pairing';
import { evalRules } from '@advisor-kit/core/rules/eval';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Advisor } from '../advisor/call.js';
import { chooseAdvisor } from '../advisor/choose.js';
import { filesOfBase, withGuidance } from '../review/guidance.js';
import { reviewChange } from '../review/parts.js';
import { type ReviewOptions, reviewBrief, totalUsage } from '../review/review.js';
import { reviewScope } from '../review/state.js';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { patchOf } from '../workspace/changed-files.js';
import { openRevision } from '../workspace/revision.js';
import { type Case, caseId, caseNoteSchema, score, scoreCase } from './cases.js';
import { type BuiltCase, findCases } from './history.js';

/** Reviews that may fail in a row before the rest are left for the next run. */
const maxFailuresInRow = 3;

/**
 * One case through the real review. The tools, the instructions and the guidance are those of the
 * case's own files, since any later ones may give the fault away.
 */
async function reviewCase(kit: Kit, settings: Settings, item: BuiltCase, options: ReviewOptions) {
  const { files, after } = item;
  const own = filesOfBase(kit, await openRevision(kit, settings, after));
  const subject = { id: 'case', title: 'the case', opening: evalRules.opening, change: { files } };
  const guided = await withGuidance(kit, settings, own);
  const result = await reviewChange(kit, guided, { ...subject, before: after, after }, options);
  const alarms = result.notes
    .filter(({ state }) => state === 'delivered')
    .map((note) => {
      const { severity, file, line, quote = '' } = note;
      return { severity, text: textWithTrigger(note), file, line, lines: quote.split('\n').length };
    });
  const unfounded = result.notes.filter((note) => note.unfounded).length;
  const { model: _, ...usage } = result.usage;
  return { alarms, unfounded, usage, problem: result.problem ?? result.unconfirmed };
}

const reviewed = z.object({
  /** The confirmed notes, nits included. */
  alarms: z.array(caseNoteSchema),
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

interface EvaluatedAdvisor {
  advisor: Advisor;
  /** Names its stored reviews. Whatever could change an answer is part of it. */
  key: string;
  reviews: Record<string, Reviewed>;
}

export interface EvalRequest {
  cases: number;
  seed: number;
  choices: Choice[];
  worker?: Worker;
  /** Ignores the stored reviews. */
  fresh?: boolean;
}

/** Spends nothing. `toDo` is the reviews still to be paid for, and roughly their first looks' tokens. */
export async function planEval(kit: Kit, request: EvalRequest) {
  const settings = await loadSettings(kit);
  const cases = await findCases(kit, settings, request.cases, request.seed);
  const advisors: EvaluatedAdvisor[] = [];
  for (const choice of request.choices) {
    const wish = { choice, worker: request.worker, defaultEffort: reviewRules.defaultEffort };
    const advisor = await chooseAdvisor(kit, settings, wish);
    const { via, model, effort, baseUrl } = advisor;
    const { guidance, tools, 'review.maxToolCalls': toolCalls } = settings;
    const asked = [via, model, effort, baseUrl, reviewBrief, guidance, tools, toolCalls];
    const key = `${reviewScope(kit.cwd)} ${digest(JSON.stringify(asked))}`;
    const reviews = request.fresh ? {} : ((await evals.read(kit, key)) ?? {});
    if (!advisors.some((it) => it.key === key)) advisors.push({ advisor, key, reviews });
  }
  const left = advisors.flatMap(({ reviews }) => cases.filter((it) => !reviews[caseId(it)]));
  const characters = left
    .map(({ files }) => reviewBrief + files.map(patchOf).join(''))
    .join('').length;
  return { settings, cases, advisors, toDo: { reviews: left.length, tokens: characters / 4 } };
}

export type EvalPlan = Awaited<ReturnType<typeof planEval>>;

/** Gives the problem that ended it early, if one did. */
export async function runEval(kit: Kit, plan: EvalPlan): Promise<Problem | undefined> {
  const run = `eval:${kit.now().toISOString()}`;
  const failures = new Map<string, number>();
  let started = 0;
  for (const item of plan.cases) {
    for (const { advisor, key, reviews } of plan.advisors) {
      const id = caseId(item);
      if (reviews[id]) continue;
      kit.progress(`Review ${++started} of ${plan.toDo.reviews}, by ${advisor.model}`);
      const quiet = { ...kit, progress: () => {} };
      const options = { mode: 'eval' as const, advisor, run };
      const { problem, ...review } = await reviewCase(quiet, plan.settings, item, options);
      reviews[id] = { ...review, problem };
      if (!problem) await evals.update(kit, key, (stored) => ({ ...stored, [id]: review }));
      failures.set(key, problem ? (failures.get(key) ?? 0) + 1 : 0);
      const isFinal = /^(budget_|usage_limit|cancelled)/.test(problem?.code ?? '');
      if (isFinal || failures.get(key) === maxFailuresInRow) return problem;
    }
  }
  return undefined;
}

function reportOn({ advisor, reviews }: EvaluatedAdvisor, cases: Case[]) {
  const scored = [];
  const notReviewed = [];
  for (const item of cases) {
    const { alarms, problem } = reviews[caseId(item)] ?? {};
    if (alarms && !problem) scored.push(scoreCase(item, alarms));
    else notReviewed.push({ ...item, reason: problem?.message ?? 'Not started.' });
  }
  const paid = cases.flatMap((item) => reviews[caseId(item)] ?? []);
  return {
    via: advisor.via,
    model: advisor.model,
    effort: advisor.effort,
    ...score(scored),
    scored,
    notReviewed,
    unfounded: paid.reduce((sum, it) => sum + it.unfounded, 0),
    reviews: paid.length,
    usage: totalUsage(paid.map(({ usage }) => usage)),
  };
}

/** A case without a whole review is listed, and counts in no rate. */
export function evalReport(plan: EvalPlan) {
  const cases = plan.cases.map(({ files, after, ...item }): Case => item);
  const advisors = plan.advisors.map((it) => reportOn(it, cases));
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
