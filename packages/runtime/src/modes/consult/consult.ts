import { AdvisorError, exitCodes, noUsage, type Usage } from '@advisor-kit/core';
import { callsLeft, defaultMoment, type Moment, refuseConsult } from '@advisor-kit/core/consult';
import type { Omission } from '@advisor-kit/core/evidence';
import type { Pairing } from '@advisor-kit/core/models';
import { type AdvisorWish, hostAdvisorFor } from '../../advisor/choose.js';
import { recordAdvice } from '../../advisor/recent-advice.js';
import { pairingNews } from '../../advisor/track-record.js';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { loadSettings } from '../../platform/settings/load.js';
import { digest } from '../../platform/store/files.js';
import { withLock } from '../../platform/store/lock.js';
import { type Answer, type Consultation, converse } from './conversation.js';
import { earlierAdvice } from './messages.js';
import { gatherMaterial, type Question } from './sections.js';
import { newTask, openTask, type Task, tasks } from './task.js';

export interface ConsultRequest extends Question, AdvisorWish {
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

type Outcome = Answer & { repeated?: boolean };

async function consultOnTask(
  consultation: Omit<Consultation, 'moment'> & { run: string },
  asked: Moment | undefined,
): Promise<Outcome> {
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
  await tasks.update(kit, run, () => counted);
  let next: Task = { ...task, usedAt: task.usedAt ?? counted.usedAt };
  try {
    const answer = await converse({ ...consultation, moment }, counted);
    next = answer.task;
    return answer;
  } finally {
    await tasks.update(kit, run, () => next);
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
  const outcome: Outcome = run
    ? await withLock(
        kit,
        `task ${run}`,
        () => consultOnTask({ ...consultation, run }, request.moment),
        oneAtATime,
      )
    : await converse({ ...consultation, moment: request.moment ?? 'plan' }, newTask);

  const { advice, advisor, repeated = false } = outcome;
  const news = await pairingNews(kit, advisor);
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
