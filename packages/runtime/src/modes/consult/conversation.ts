// Reaches a task's one advisor: resume, retry, and replace it only when it is known to be gone.
import { existsSync } from 'node:fs';
import {
  type AdvisorError,
  addUsage,
  failed,
  noUsage,
  stoppedByRule,
  totalTokens,
  type Usage,
} from '@advisor-kit/core';
import { consultRules, type Moment } from '@advisor-kit/core/consult';
import type { Pairing } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import { askInTurn } from '../../advisor/ask.js';
import { type CallFailure, type CallResult, callAdvisor } from '../../advisor/call.js';
import { type AdvisorWish, chooseAdvisor, hostAdvisorFor } from '../../advisor/choose.js';
import type { Kit } from '../../platform/kit.js';
import { digest } from '../../platform/store/files.js';
import { deltaPrompt, openingPrompt, withExchange } from './messages.js';
import type { Material } from './sections.js';
import type { Task } from './task.js';

export interface Consultation {
  kit: Kit;
  settings: Settings;
  wish: AdvisorWish;
  moment: Moment;
  material: Material;
  /** Absent for a consult that stands alone. */
  run?: string;
}

export interface Answer {
  task: Task;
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

  async function call(advisor: Pairing, prompt: string, resumed?: Task): Promise<CallResult> {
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
function keptAdvisor(task: Task, { settings, wish }: Consultation): Pairing | undefined {
  const { advisor, configured } = task;
  const { choice = {} } = wish;
  if (!advisor || choice.via || choice.model || choice.baseUrl) return undefined;
  if (configured && configured !== configuredIn(settings)) return undefined;
  return { ...advisor, effort: choice.effort ?? advisor.effort };
}

const canResume = (task: Task, { via, baseUrl }: Pairing) =>
  task.session && task.advisor?.via === via && task.advisor.baseUrl === baseUrl;

export async function converse(consultation: Consultation, task: Task): Promise<Answer> {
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
  const answer = (from: Task, advisor: Pairing, result: CallResult): Answer => {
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
  const { asked, result } = await askInTurn(kit, settings, among, advisor, (it) =>
    call(it, prompt),
  );
  return answer({ ...task, replacements, seen: {}, cwd: kit.cwd }, asked, result);
}
