import { existsSync } from 'node:fs';
import {
  AdvisorError,
  addUsage,
  exitCodes,
  failed,
  noUsage,
  stoppedByRule,
  totalTokens,
  type Usage,
} from '@advisor-kit/core';
import type { Pairing } from '@advisor-kit/core/pairing';
import { consultRules } from '@advisor-kit/core/rules/consult';
import type { Moment } from '@advisor-kit/core/schemas/consult';
import type { Settings } from '@advisor-kit/core/settings';
import { callWithFallback } from '../advisor/ask.js';
import { type CallFailure, type CallResult, callAdvisor } from '../advisor/call.js';
import { type AdvisorPreference, chooseAdvisor, hostAdvisorFor } from '../advisor/choose.js';
import { pairingNotice } from '../advisor/track-record.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import type { Omission } from '../workspace/changed-files.js';
import {
  deltaPrompt,
  earlierAdvice,
  gatherMaterial,
  type Material,
  openingPrompt,
  type Question,
  withExchange,
} from './prompt.js';
import { recordAdvice } from './recent-advice.js';
import {
  type ConsultTask,
  callsLeft,
  consultTasks,
  defaultMoment,
  newTask,
  openTask,
  refuseConsult,
} from './task.js';

// Reaches a task's one advisor: resume, retry, and replace it only when it is known to be gone.

export interface Consultation {
  kit: Kit;
  settings: Settings;
  wish: AdvisorPreference;
  moment: Moment;
  material: Material;
  /** Absent for a consult that stands alone. */
  run?: string;
}

export interface Answer {
  task: ConsultTask;
  advisor: Pairing;
  advice: string;
  usage: Usage;
}

const outOfReach = ['usage_limit', 'not_installed'];

const errorOf = ({ code, message, remedy }: CallFailure): AdvisorError =>
  (code.startsWith('budget_') ? stoppedByRule : failed)(code, message, remedy);

/** Calls under one deadline and one allowance of retries, and adds up what they use. */
function createCaller({ kit, settings, run }: Consultation) {
  const deadline = performance.now() + settings['consult.timeoutSeconds'] * 1000;
  let usage = noUsage;
  let retries = consultRules.retries;

  async function call(
    advisor: Pairing,
    prompt: string,
    resumed?: ConsultTask,
  ): Promise<CallResult> {
    kit.progress(`Asking ${advisor.model} through ${advisor.via}`);
    const cwd = resumed?.cwd && existsSync(resumed.cwd) ? resumed.cwd : kit.cwd;
    const result = await callAdvisor({ ...kit, cwd }, settings, advisor, {
      mode: 'consult',
      run,
      brief: consultRules.brief,
      prompt,
      session: resumed?.session ?? (run ? 'new' : 'none'),
      timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())),
      byHand: kit.caller === 'user',
      maxToolCalls: settings['consult.maxToolCalls'],
    });
    if (result.ok || totalTokens(result.usage) > 0) usage = addUsage(usage, result.usage);
    const mayPass = !result.ok && consultRules.retriedFailures.includes(result.failure.code);
    if (!mayPass || retries === 0 || performance.now() >= deadline) return result;
    retries--;
    return call(advisor, prompt, resumed);
  }
  return { call, used: () => usage };
}

const configuredIn = ({ via, model, baseUrl }: Settings) =>
  digest(JSON.stringify([via, model, baseUrl]));

/** A task keeps its advisor, without the flags that chose it, until the user chooses another. */
function keptAdvisor(task: ConsultTask, { settings, wish }: Consultation): Pairing | undefined {
  const { advisor, configured } = task;
  const { choice = {} } = wish;
  if (!advisor || choice.via || choice.model || choice.baseUrl) return undefined;
  if (configured && configured !== configuredIn(settings)) return undefined;
  return { ...advisor, effort: choice.effort ?? advisor.effort };
}

const canResume = (task: ConsultTask, { via, baseUrl }: Pairing) =>
  task.session && task.advisor?.via === via && task.advisor.baseUrl === baseUrl;

export async function converse(consultation: Consultation, task: ConsultTask): Promise<Answer> {
  const { kit, settings, wish, moment, material } = consultation;
  const { call, used } = createCaller(consultation);
  const own = await hostAdvisorFor(kit, settings, wish);
  if (own) {
    // A host's route keeps no conversation, so each call starts from the summary.
    const result = await call(own, openingPrompt(task, moment, material));
    if (!result.ok) throw errorOf(result.failure);
    const next = withExchange(
      { ...task, advisor: undefined, session: undefined },
      material,
      result.text,
    );
    return {
      task: next,
      advisor: { ...own, model: result.advisor.model },
      advice: result.text,
      usage: used(),
    };
  }
  const choose = () => chooseAdvisor(kit, settings, wish);
  const answer = (from: ConsultTask, advisor: Pairing, result: CallResult): Answer => {
    if (!result.ok) throw errorOf(result.failure);
    const reached = { advisor, session: result.session, configured: configuredIn(settings) };
    const next = { ...withExchange(from, material, result.text), ...reached };
    return {
      task: next,
      advisor: { ...advisor, model: result.advisor.model },
      advice: result.text,
      usage: used(),
    };
  };

  const kept = keptAdvisor(task, consultation);
  let advisor = kept ?? (await choose());
  if (canResume(task, advisor)) {
    const delta = deltaPrompt(task, moment, material);
    let result = await call(advisor, delta, task);
    if (!result.ok && outOfReach.includes(result.failure.code) && !advisor.explicit) {
      const closed = advisor;
      advisor = await choose();
      // Another model of the same vendor can go on with the conversation.
      if (advisor.model !== closed.model && canResume(task, advisor))
        result = await call(advisor, delta, task);
    }
    if (result.ok) return answer(task, advisor, result);
    if (result.failure.code !== 'session_lost' && canResume(task, advisor))
      throw errorOf(result.failure);
  }

  const replacements = task.replacements + (task.advisor ? 1 : 0);
  if (replacements > consultRules.replacements) {
    throw stoppedByRule(
      'replacement_limit',
      "This task's advisor cannot be resumed, and the task has had its replacement.",
      'Go on without the advisor, and tell the user.',
    );
  }
  if (task.advisor) kit.warn("This task's advisor is replaced by one that starts from a summary.");
  const prompt = openingPrompt(task, moment, material);
  // A task that keeps a chosen advisor must not be led away from it by the usual pairing.
  const among = kept?.explicit
    ? { ...wish, choice: { via: kept.via, model: kept.model, baseUrl: kept.baseUrl } }
    : wish;
  const { asked, result } = await callWithFallback(kit, settings, among, advisor, (it) =>
    call(it, prompt),
  );
  return answer({ ...task, replacements, seen: {}, cwd: kit.cwd }, asked, result);
}

export interface ConsultRequest extends Question, AdvisorPreference {
  task?: string;
  moment?: Moment;
}

export interface ConsultResult {
  advice: string;
  usage: Usage & { model: string; durationMs: number };
  advisor: Pairing;
  /** The question brought nothing new, so this is the earlier advice and no call was made. */
  repeated: boolean;
  task: { id: string; callsLeft: { routine: number; total: number } } | null;
  omitted: Omission[];
}

type ConsultOutcome = Answer & { repeated?: boolean };

async function consultOnTask(
  consultation: Omit<Consultation, 'moment'> & { run: string },
  asked: Moment | undefined,
): Promise<ConsultOutcome> {
  const { kit, run, material, wish } = consultation;
  const task = await openTask(kit, run);
  const advice = earlierAdvice(task, material);
  const advisor = task.advisor ?? (await hostAdvisorFor(kit, consultation.settings, wish));
  const { via = advisor?.via, model = advisor?.model } = wish.choice ?? {};
  if (advice !== undefined && advisor && advisor.via === via && advisor.model === model) {
    return { task, advisor, advice, usage: noUsage, repeated: true };
  }

  const moment = asked ?? defaultMoment(task.used);
  const refusal = refuseConsult(task.used, moment);
  if (refusal) throw new AdvisorError(refusal, exitCodes.stoppedByRule);

  // Counted first, so that a crash cannot give a call back. A consult without advice does.
  const counted = { ...task, used: [...task.used, moment], usedAt: kit.now().toISOString() };
  await consultTasks.update(kit, run, () => counted);
  let next: ConsultTask = { ...task, usedAt: task.usedAt ?? counted.usedAt };
  try {
    const answer = await converse({ ...consultation, moment }, counted);
    next = answer.task;
    return answer;
  } finally {
    await consultTasks.update(kit, run, () => next);
  }
}

export async function consult(kit: Kit, request: ConsultRequest): Promise<ConsultResult> {
  const started = performance.now();
  const settings = await loadSettings(kit);
  kit.progress('Reading the evidence');
  const material = await gatherMaterial(kit, settings, request);
  const consultation = { kit, settings, material, wish: request };

  // Two projects may well both have a task called "login".
  const run = request.task && `${request.task}@${digest(projectRoot(kit.cwd)).slice(0, 8)}`;
  const oneAtATime = { waitMs: settings['consult.timeoutSeconds'] * 1000, signal: kit.signal };
  const outcome: ConsultOutcome = run
    ? await withLock(
        kit,
        `task ${run}`,
        () => consultOnTask({ ...consultation, run }, request.moment),
        oneAtATime,
      )
    : await converse({ ...consultation, moment: request.moment ?? 'plan' }, newTask);

  const { advice, advisor, repeated = false } = outcome;
  const news = await pairingNotice(kit, advisor);
  if (news) kit.warn(news);
  if (!repeated) {
    const { question } = material;
    await recordAdvice(kit, { question, advice, run });
  }
  const durationMs = Math.round(performance.now() - started);
  return {
    advice,
    usage: { model: advisor.model, durationMs, ...outcome.usage },
    advisor,
    repeated,
    task: request.task ? { id: request.task, callsLeft: callsLeft(outcome.task.used) } : null,
    omitted: material.omitted,
  };
}
