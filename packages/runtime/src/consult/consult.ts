// Asks a task's one advisor: resume, retry, and replace it only when it is known to be gone.
import { existsSync } from 'node:fs';
import { AdvisorError, exitCodes, failed, stoppedByRule } from '@advisor-kit/core/errors';
import type { Pairing } from '@advisor-kit/core/pairing';
import { consultRules } from '@advisor-kit/core/rules/consult';
import type { Settings } from '@advisor-kit/core/settings';
import { noUsage, type Usage } from '@advisor-kit/core/usage';
import { callWithFallback } from '../advisor/ask.js';
import { addCall } from '../advisor/backend.js';
import { type CallResult, callAdvisor } from '../advisor/call.js';
import { type AdvisorPreference, chooseAdvisor, hostAdvisorFor } from '../advisor/choose.js';
import { pairingNotice } from '../advisor/track-record.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import type { Omission } from '../workspace/changed-files.js';
import { continued, readLatest, saveLatest, transcriptOf } from './latest.js';
import * as prompts from './prompt.js';
import { recordAdvice } from './recent-advice.js';
import {
  type ConsultTask,
  callsLeft,
  consultTasks,
  type Moment,
  newTask,
  openTask,
  refuseConsult,
} from './task.js';

export interface ConsultRequest extends prompts.Question, AdvisorPreference {
  task?: string;
  moment?: Moment;
  /** Goes on with this caller's latest consult in this project. */
  continue?: boolean;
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

interface Consultation {
  kit: Kit;
  settings: Settings;
  request: ConsultRequest;
  material: prompts.Material;
  /** Absent for a consult that stands alone. */
  run?: string;
}

type Advice = Pick<ConsultResult, 'advice' | 'advisor' | 'repeated'> & {
  task: ConsultTask;
  usage: Usage;
};

/** An agent could ask without end. A person pays for each question, and the budget still binds. */
const isRationed = (kit: Kit) => kit.caller !== 'user';

const retriedFailures = [
  'overloaded',
  'unreachable',
  'dropped',
  'crashed',
  'empty_reply',
  'session_lost',
];

/** Calls under one deadline and one allowance of retries, and adds up what they use. */
function createCaller({ kit, settings, run, material }: Consultation) {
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
      revision: material.revision,
      session: resumed?.session ?? (run ? 'new' : 'none'),
      timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())),
      byHand: kit.caller === 'user',
      maxToolCalls: settings['consult.maxToolCalls'],
    });
    usage = addCall(usage, result);
    const mayPass = !result.ok && retriedFailures.includes(result.failure.code);
    if (!mayPass || retries === 0 || performance.now() >= deadline) return result;
    retries--;
    return call(advisor, prompt, resumed);
  }
  return { call, used: () => usage };
}

const configuredIn = ({ via, model, baseUrl, provider }: Settings) =>
  digest(JSON.stringify([via, model, baseUrl ?? provider]));

/** A task keeps its advisor, without the flags that chose it, until the user chooses another. */
function keptAdvisor(task: ConsultTask, { settings, request }: Consultation): Pairing | undefined {
  const { advisor, configured } = task;
  const { choice = {} } = request;
  if (!advisor || choice.via || choice.model || choice.baseUrl) return undefined;
  if (configured && configured !== configuredIn(settings)) return undefined;
  return { ...advisor, effort: choice.effort ?? advisor.effort };
}

const canResume = (task: ConsultTask, { via, baseUrl }: Pairing) =>
  task.session && task.advisor?.via === via && task.advisor.baseUrl === baseUrl;

async function getAdvice(
  consultation: Consultation,
  task: ConsultTask,
  moment: Moment,
): Promise<Advice> {
  const { kit, settings, request, material } = consultation;
  const { call, used } = createCaller(consultation);
  const opening = continued(task, prompts.openingPrompt(task, moment, material));
  const own = await hostAdvisorFor(kit, settings, request);

  function adviceFrom(before: ConsultTask, advisor: Pairing, result: CallResult): Advice {
    if (!result.ok) {
      const { code, message, remedy } = result.failure;
      throw (code.startsWith('budget_') ? stoppedByRule : failed)(code, message, remedy);
    }
    const { text: advice, session } = result;
    const reached = {
      advisor: own ? undefined : advisor,
      session,
      configured: configuredIn(settings),
    };
    const said = consultation.run
      ? prompts.withExchange(before, material, advice)
      : { ...newTask, transcript: transcriptOf(opening, advice), revision: material.revision };
    const task = { ...said, ...reached };
    const answered = { ...advisor, model: result.advisor.model };
    return { task, advisor: answered, advice, usage: used(), repeated: false };
  }

  // A host's route keeps no conversation, so each call starts from the summary.
  if (own) return adviceFrom(task, own, await call(own, opening));

  const kept = keptAdvisor(task, consultation);
  let advisor = kept ?? (await chooseAdvisor(kit, settings, request));
  if (canResume(task, advisor)) {
    const delta = prompts.deltaPrompt(task, moment, material);
    let result = await call(advisor, delta, task);
    const isOutOfReach =
      !result.ok && ['usage_limit', 'not_installed'].includes(result.failure.code);
    if (isOutOfReach && !advisor.explicit) {
      const closed = advisor;
      advisor = await chooseAdvisor(kit, settings, request);
      // Another model of the same vendor can go on with the conversation.
      if (advisor.model !== closed.model && canResume(task, advisor))
        result = await call(advisor, delta, task);
    }
    const isGone =
      !result.ok && (result.failure.code === 'session_lost' || !canResume(task, advisor));
    if (!isGone) return adviceFrom(task, advisor, result);
  }

  const isReplaced = task.advisor && consultation.run;
  const replacements = task.replacements + (isReplaced && isRationed(kit) ? 1 : 0);
  if (replacements > consultRules.replacements) {
    throw stoppedByRule(
      'replacement_limit',
      "This task's advisor cannot be resumed, and the task has had its replacement.",
      'Go on without the advisor, and tell the user.',
    );
  }
  if (isReplaced) kit.warn("This task's advisor is replaced by one that starts from a summary.");
  // A task that keeps a chosen advisor must not be led away from it by the usual pairing.
  const choice = kept?.explicit
    ? { via: kept.via, model: kept.model, baseUrl: kept.baseUrl }
    : request.choice;
  const open = (it: Pairing) => call(it, opening);
  const { asked, result } = await callWithFallback(
    kit,
    settings,
    { ...request, choice },
    open,
    advisor,
  );
  return adviceFrom({ ...task, replacements, seen: {}, cwd: kit.cwd }, asked, result);
}

async function consultOnTask(consultation: Consultation, run: string): Promise<Advice> {
  const { kit, settings, material, request } = consultation;
  const task = await openTask(kit, run);
  const advice = prompts.earlierAdvice(task, material);
  const advisor = task.advisor ?? (await hostAdvisorFor(kit, settings, request));
  const { via = advisor?.via, model = advisor?.model } = request.choice ?? {};
  if (advice !== undefined && advisor && advisor.via === via && advisor.model === model) {
    return { task, advisor, advice, usage: noUsage, repeated: true };
  }

  const moment = request.moment ?? (task.exchanges.length === 0 ? 'plan' : 'review');
  const refusal = isRationed(kit) && refuseConsult(task.used, moment);
  if (refusal) throw new AdvisorError(refusal, exitCodes.stoppedByRule);

  // Counted first, so that a crash cannot give a call back. A consult without advice does.
  const used = isRationed(kit) ? [...task.used, moment] : task.used;
  const counted = { ...task, used, usedAt: kit.now().toISOString() };
  await consultTasks.update(kit, run, () => counted);
  let next: ConsultTask = { ...task, usedAt: task.usedAt ?? counted.usedAt };
  try {
    const answer = await getAdvice(consultation, counted, moment);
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
  const latest = request.continue && !request.task ? await readLatest(kit) : newTask;
  const name = request.task ?? latest.name;
  const material = await prompts.gatherMaterial(kit, settings, request);
  if (!request.diff && request.base === undefined) material.revision ??= latest.revision;
  // Two projects may well both have a task called "login".
  const run = name && `${name}@${digest(projectRoot(kit.cwd)).slice(0, 8)}`;
  const consultation = { kit, settings, material, request, run };
  const oneAtATime = { waitMs: settings['consult.timeoutSeconds'] * 1000, signal: kit.signal };
  const { advice, advisor, repeated, usage, task } = run
    ? await withLock(kit, `task ${run}`, () => consultOnTask(consultation, run), oneAtATime)
    : await getAdvice(consultation, latest, request.moment ?? 'plan');
  await saveLatest(kit, name ? { ...newTask, name } : task);

  const notice = await pairingNotice(kit, advisor);
  if (notice) kit.warn(notice);
  if (!repeated) await recordAdvice(kit, { question: material.question, advice, run });
  const durationMs = Math.round(performance.now() - started);
  return {
    advice,
    usage: { model: advisor.model, durationMs, ...usage },
    advisor,
    repeated,
    task: name ? { id: name, callsLeft: callsLeft(task.used) } : null,
    omitted: material.omitted,
  };
}
