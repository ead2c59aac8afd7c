import {
  AdvisorError,
  exitCodes,
  formatDuration,
  isAdvisorError,
  noUsage,
  type Problem,
  plainText,
  type Usage,
  unknownUsage,
} from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import type { Backend } from '@advisor-kit/runtime/advisor/backend';
import { type CallResult, callAdvisor } from '@advisor-kit/runtime/advisor/call';
import type { FailureCode } from '@advisor-kit/runtime/advisor/failures';
import { causeIn } from '@advisor-kit/runtime/advisor/failures';
import { recordAdvice } from '@advisor-kit/runtime/consult/recent-advice';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import { ignoreHerdrError } from './client.js';
import type { Herdr } from './connect.js';
import { typeable } from './conventions.js';
import { deliver, obstacleTo } from './deliver.js';
import { savePair } from './launch.js';
import { asWorker, ensurePair, type Paired, type PairRequest, requireNoDialog } from './pair.js';
import { draftIs, exchangesIn, lastReplyIn, readScreen, type Screen } from './screen.js';
import { type Look, type TrackedAgent, terminalName } from './tracking.js';

const { stallSeconds, waitPollMilliseconds } = herdrRules.delivery;

const press = ({ client }: Herdr, { identity }: TrackedAgent, key: string) =>
  client.call('agent.send_keys', { target: identity.pane, keys: [key] }).catch(ignoreHerdrError);

/** Before any output, Claude Code's Esc puts the prompt back, where it would block the next one. */
async function clearReturnedPrompt(herdr: Herdr, advisor: TrackedAgent, prompt: string) {
  const deadline = herdr.clock.now() + stallSeconds * 1000;
  while (herdr.clock.now() < deadline) {
    await herdr.clock.sleep(waitPollMilliseconds, herdr.signal);
    const screen = (await advisor.tryLook())?.screen;
    if (screen?.state === 'interrupted' && !screen.draft) return;
    if (!screen?.draft || screen.state === 'working') continue;
    if (draftIs(advisor.identity.kind, screen.draft, prompt)) await press(herdr, advisor, 'ctrl+c');
    return;
  }
}

/** Stops an advisor that has run out of time, so that it spends no more. True if Esc was sent. */
export async function interrupt(herdr: Herdr, advisor: TrackedAgent, prompt: string) {
  const look = await advisor.tryLook();
  const working = look?.screen.state === 'working' || look?.agent.agent_status === 'working';
  if (!working || look.screen.draft !== '' || !(await press(herdr, advisor, 'esc'))) return false;
  await clearReturnedPrompt(herdr, advisor, prompt);
  return true;
}

export type Answer =
  { text: string; model?: string } | { problem: Problem; notice?: string | null };

const cutMark = '[The start of this answer has scrolled out of reach.]';

function endedBadly({ agent, screen }: Look): Answer | undefined {
  if (['idle', 'working', 'unrecognised'].includes(screen.state)) return undefined;
  const problem = {
    code: screen.state,
    message: `The advisor gave no answer. ${screen.reason} ${screen.notice ?? ''}`.trim(),
    remedy: `Look at pane ${agent.pane_id}, or go on without advice.`,
  };
  return { problem, notice: screen.notice };
}

/** The user may type in the advisor's box meanwhile, which ends nothing. */
const isSettled = (look: Look) => !obstacleTo({ ...look, screen: { ...look.screen, draft: '' } });

/** A long answer is looked for in the scrollback, and only then by scrolling the pane. */
export async function wholeReply({ client }: Herdr, kind: string, { agent, screen }: Look) {
  const reads = [
    () => client.capture(agent.pane_id, herdrRules.deepReadRows),
    () => client.deepRead(agent.pane_id),
  ];
  let widest: Screen = screen;
  for (const read of reads) {
    if (lastReplyIn(kind, widest.history) !== undefined) break;
    const wider = await readScreen(kind, (await read().catch(ignoreHerdrError)) ?? '');
    if (wider.draft !== null && wider.history.length > widest.history.length) widest = wider;
  }
  return lastReplyIn(kind, widest.history) ?? [cutMark, ...widest.history].join('\n');
}

const timedOut = (ms: number, stopped: boolean): Answer => ({
  problem: {
    code: 'timeout',
    message: `The advisor gave no answer within ${formatDuration(ms)}${stopped ? ', and was interrupted' : ''}.`,
    remedy: 'Ask a narrower question, pass a longer --timeout, or go on without advice.',
  },
});

/** The reply to the prompt that has just been delivered. */
export async function awaitAnswer(
  herdr: Herdr,
  advisor: TrackedAgent,
  { prompt, timeoutMs }: { prompt: string; timeoutMs: number },
): Promise<Answer> {
  const { clock, signal } = herdr;
  const { kind } = advisor.identity;
  const deadline = clock.now() + timeoutMs;
  let still: { rows: string; since: number } | undefined;
  for (;;) {
    const look = await advisor.look();
    const failure = endedBadly(look);
    if (failure) return failure;

    const { history } = look.screen;
    const hasReply = exchangesIn(kind, history).length === 0 || lastReplyIn(kind, history);
    const rows = hasReply && isSettled(look) ? history.join('\n') : undefined;
    if (rows !== still?.rows) still = rows === undefined ? undefined : { rows, since: clock.now() };
    if (still && clock.now() - still.since >= herdrRules.pair.settleMilliseconds) {
      return { text: await wholeReply(herdr, kind, look), model: look.screen.model };
    }
    if (clock.now() >= deadline)
      return timedOut(timeoutMs, await interrupt(herdr, advisor, prompt));
    await clock.sleep(herdrRules.delivery.waitPollMilliseconds, signal);
  }
}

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
