import {
  AdvisorError,
  exitCodes,
  isAdvisorError,
  noUsage,
  type Problem,
  plainText,
  type Usage,
  unknownUsage,
} from '@advisor-kit/core';
import { causeIn, type FailureCode } from '@advisor-kit/core/failures';
import { herdrRules } from '@advisor-kit/core/herdr';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { type CallResult, callAdvisor, recordAdvice } from '@advisor-kit/runtime/advisor';
import type { Backend } from '@advisor-kit/runtime/backends';
import { loadSettings } from '@advisor-kit/runtime/settings';
import type { Herdr } from '../client/connect.js';
import { terminalName } from '../client/tracking.js';
import { typeable } from '../conventions.js';
import { deliver } from '../delivery/deliver.js';
import { obstacleTo } from '../delivery/readiness.js';
import { type Answer, awaitAnswer } from './answer.js';
import { asWorker, ensurePair, type Paired, type PairRequest, requireNoDialog } from './pair.js';
import { savePair } from './pairs.js';

const rules = herdrRules.pair;
/** The worker asked for this turn, and the budget decides whether quota is worth trying. */
const accept = ['interrupted', 'error', 'usage_limit'] as const;
const failedCodes = ['error', 'agent_gone'];

export interface AskRequest extends PairRequest {
  question: string;
  /** Seconds. */
  timeout?: number;
}

export interface AskResult {
  advice: string;
  advisor: { name: string; pane: string; via: string; model: string; effort: string | null };
  usage: Usage & { model: string; durationMs: number };
}

const errorOf = (problem: Problem) =>
  new AdvisorError(
    problem,
    failedCodes.includes(problem.code) ? exitCodes.failed : exitCodes.stoppedByRule,
  );

/** Waited for first, so that a busy advisor costs no call from the budget. */
async function requireFree({ clock, signal }: Herdr, { pair, advisor }: Paired): Promise<void> {
  const { waitSeconds, waitPollMilliseconds } = herdrRules.delivery;
  const deadline = clock.now() + waitSeconds * 1000;
  for (;;) {
    const problem = obstacleTo(await advisor.look(), { accept });
    if (!problem) return;
    const where = `${pair.name} in pane ${advisor.identity.pane} was not asked.`;
    if (clock.now() >= deadline)
      throw errorOf({ ...problem, message: `${where} ${problem.message}` });
    await clock.sleep(waitPollMilliseconds, signal);
  }
}

/** The pane as a backend, so that its calls are redacted, counted and journalled like any other. */
function paneBackend(herdr: Herdr, { pair, advisor }: Paired): Backend {
  return async (kit, { brief, prompt, timeoutMs }) => {
    const opening = pair.briefed && pair.limits ? rules.brief : brief;
    const text = `${opening}\n\n${prompt}`;
    const exchange = async (): Promise<Answer> => {
      const delivery = await deliver(herdr, advisor, { text, accept });
      if (delivery.outcome !== 'delivered') return delivery;
      await savePair(kit, { ...pair, briefed: true, limitNoted: false });
      kit.progress(`Waiting for ${pair.name}`);
      return awaitAnswer(herdr, advisor, { prompt: typeable(text), timeoutMs });
    };
    const answer = await exchange().catch((error: unknown): Answer => {
      if (isAdvisorError(error)) return { problem: error };
      throw error;
    });
    if ('text' in answer) return { ok: true, ...answer, usage: unknownUsage };

    const { code, message, remedy } = answer.problem;
    const limited = code === 'usage_limit';
    if (limited) await savePair(kit, { ...pair, briefed: true, limitNoted: true });
    const { resetsAt, modelOnly } = causeIn(answer.notice ?? '', kit.now(), 'usage_limit');
    const failure = {
      code: code as FailureCode,
      message,
      remedy,
      resetsAt: resetsAt?.toISOString(),
      modelOnly,
    };
    return { ok: false, failure, usage: limited ? noUsage : unknownUsage };
  };
}

async function askOnce(
  kit: Kit,
  herdr: Herdr,
  settings: Settings,
  paired: Paired,
  { question, timeout = rules.answerSeconds }: AskRequest,
): Promise<CallResult> {
  for (const note of paired.notes) kit.warn(note);
  await requireNoDialog(paired);
  await requireFree(herdr, paired);
  const advisor = { ...paired.pair.pairing, backend: paneBackend(herdr, paired) };
  return callAdvisor(kit, settings, advisor, {
    mode: 'consult',
    brief: rules.brief,
    prompt: `From the worker in pane ${paired.pair.worker.pane}:\n${plainText(question)}`,
    timeoutMs: timeout * 1000,
    maxToolCalls: Number.POSITIVE_INFINITY,
  });
}

/** One bounded consult with the worker's advisor pane, which is opened if there is none. */
export async function askPane(kit: Kit, herdr: Herdr, request: AskRequest): Promise<AskResult> {
  // Refuses an empty question before a pane is opened for it.
  typeable(request.question);
  const settings = await loadSettings(kit);
  return asWorker(kit, herdr, request, async (worker) => {
    let paired = await ensurePair(kit, herdr, settings, worker, request);
    let result = await askOnce(kit, herdr, settings, paired, request);
    if (!result.ok && result.failure.code === 'usage_limit') {
      paired = await ensurePair(kit, herdr, settings, worker, request);
      if (!paired.reused) result = await askOnce(kit, herdr, settings, paired, request);
    }
    if (!result.ok) throw errorOf(result.failure);

    const { text: advice, usage, durationMs } = result;
    const { name, pairing } = paired.pair;
    const { via, model, effort } = { ...pairing, model: result.advisor.model };
    const alias = terminalName(herdr.socket, worker.tracked.identity);
    await recordAdvice(kit, { question: request.question, advice, alias });
    const advisor = { name, pane: paired.advisor.identity.pane, via, model, effort };
    return { advice, advisor, usage: { model, durationMs, ...usage } };
  });
}
