// `herdr ask`: one bounded consult with the worker's advisor pane.
import {
  AdvisorError,
  exitCodes,
  formatDuration,
  isAdvisorError,
  noUsage,
  type Problem,
  plainText,
  unknownUsage,
} from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import type { Backend } from '@advisor-kit/runtime/advisor/backend';
import { callAdvisor } from '@advisor-kit/runtime/advisor/call';
import { causeIn, type FailureCode } from '@advisor-kit/runtime/advisor/failures';
import { describeBudget } from '@advisor-kit/runtime/advisor/file-tools';
import { recordAdvice } from '@advisor-kit/runtime/consult/recent-advice';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { connectFromPane, type Herdr, poll } from './connect.js';
import { typeable } from './conventions.js';
import { deliver, isFreeButForDraft, obstacleTo } from './deliver.js';
import { asWorker, ensurePair, type Paired, pairInput, requireNoDialog, savePair } from './pair.js';
import { type PaneView, type TrackedAgent, terminalName, wholeReply } from './panes.js';
import { cutShortStates, draftIs, exchangesIn, lastReplyIn } from './screen.js';
import { withToolBudget } from './tools.js';

const rules = herdrRules.pair;
/** How long a slow advisor gets to become free, to begin its turn, or to stop. */
const patienceMs = herdrRules.delivery.waitSeconds * 1000;
/** The answer is whole once the screen has stood still for this long. */
const settleMs = 1000;
/** The worker asked for this turn, and the budget decides whether quota is worth trying. */
const accept = cutShortStates;

type PaneAnswer = { text: string; model?: string } | { problem: Problem; notice?: string | null };

/** The user may type in the advisor's box meanwhile, which ends nothing. */
function showsAnswer(view: PaneView): boolean {
  const { kind, screen } = view;
  const isPromptOffScreen = exchangesIn(kind, screen.history).length === 0;
  return (isPromptOffScreen || !!lastReplyIn(kind, screen.history)) && isFreeButForDraft(view);
}

/** Stops an advisor that has run out of time, so that it spends no more. True if Esc was sent. */
async function interrupt(herdr: Herdr, advisor: TrackedAgent, prompt: string): Promise<boolean> {
  const isWorking = (view: PaneView) =>
    view.screen.state === 'working' || view.agent.agent_status === 'working';
  const until = (check: (view: PaneView) => boolean) =>
    poll(herdr, patienceMs, async () => {
      const view = await advisor.tryLook();
      return view && (check(view) || showsAnswer(view)) && view;
    });
  // A slow host may not have begun the turn yet, and would then work on unseen.
  const begun = await until(isWorking);
  if (!begun || !isWorking(begun) || begun.screen.draft !== '') return false;
  if (!(await herdr.client.press(begun.identity.pane, 'esc'))) return false;
  // Before any output, Claude Code's Esc puts the prompt back, where it would block the next one.
  const holdsPrompt = ({ kind, screen }: PaneView) =>
    screen.state !== 'working' && draftIs(kind, screen.draft, prompt);
  const ended = await until((view) => holdsPrompt(view) || view.screen.state === 'interrupted');
  if (ended && holdsPrompt(ended)) await herdr.client.press(ended.identity.pane, 'ctrl+c');
  return true;
}

/** The reply to the prompt that has just been delivered. */
async function awaitAnswer(herdr: Herdr, advisor: TrackedAgent, prompt: string, timeoutMs: number) {
  let still: { rows: string; since: number } | undefined;
  const answer = await poll<PaneAnswer>(herdr, timeoutMs, async () => {
    const view = await advisor.look();
    const { state, reason, notice, history, model } = view.screen;
    if (!['idle', 'working', 'unrecognised'].includes(state)) {
      const message = `The advisor gave no answer. ${reason} ${notice ?? ''}`.trim();
      const remedy = `Look at pane ${view.identity.pane}, or go on without advice.`;
      return { problem: { code: state, message, remedy }, notice };
    }
    const rows = history.join('\n');
    if (!showsAnswer(view)) still = undefined;
    else if (rows !== still?.rows) still = { rows, since: herdr.clock.now() };
    const isWhole = still !== undefined && view.at - still.since >= settleMs;
    return isWhole && { text: await wholeReply(herdr, view), model };
  });
  if (answer) return answer;
  const stopped = (await interrupt(herdr, advisor, prompt)) ? ', and was interrupted' : '';
  const message = `The advisor gave no answer within ${formatDuration(timeoutMs)}${stopped}.`;
  const remedy = 'Ask a narrower question, pass a longer --timeout, or go on without advice.';
  return { problem: { code: 'timeout', message, remedy } };
}

/** The pane as a backend, so that its calls are redacted, counted and read like any other. */
export function paneBackend(herdr: Herdr, { pair, advisor }: Paired): Backend {
  return async (kit, { brief, prompt, schema, timeoutMs }) => {
    // A pane that the kit launched remembers the full brief. A schema is stated in it, each time.
    const isBriefed = pair.briefed && pair.limits && !schema;
    const text = `${isBriefed ? rules.brief : brief}\n\n${prompt}`;
    const exchange = async (): Promise<PaneAnswer> => {
      const delivery = await deliver(herdr, advisor, { text, accept });
      if (delivery.outcome !== 'delivered') return delivery;
      await savePair(kit, { ...pair, briefed: true, limitNoted: false });
      kit.progress(`Waiting for ${pair.name}`);
      return awaitAnswer(herdr, advisor, typeable(text), timeoutMs);
    };
    const answer = await exchange().catch((error: unknown): PaneAnswer => {
      if (isAdvisorError(error)) return { problem: error };
      throw error;
    });
    if ('text' in answer) return { ok: true, ...answer, usage: unknownUsage };

    const { code, message, remedy } = answer.problem;
    const limited = code === 'usage_limit';
    if (limited) await savePair(kit, { ...pair, briefed: true, limitNoted: true });
    const { resetsAt, modelOnly } = causeIn(answer.notice ?? '', kit.now(), 'usage_limit');
    const limit = { resetsAt: resetsAt?.toISOString(), modelOnly };
    const failure = { code: code as FailureCode, message, remedy, ...limit };
    return { ok: false, failure, usage: limited ? noUsage : unknownUsage };
  };
}

function errorOf(problem: Problem): AdvisorError {
  const isFailure = ['error', 'agent_gone'].includes(problem.code);
  return new AdvisorError(problem, isFailure ? exitCodes.failed : exitCodes.stoppedByRule);
}

/** Waited for before the call, so that a busy advisor costs nothing from the budget. */
async function requireFree(herdr: Herdr, { pair, advisor }: Paired): Promise<void> {
  const obstacle = async () => obstacleTo(await advisor.look(), { accept });
  const isFree = await poll(herdr, patienceMs, async () => !(await obstacle()));
  const problem = !isFree && (await obstacle());
  if (!problem) return;
  const where = `${pair.name} in pane ${advisor.identity.pane} was not asked.`;
  throw errorOf({ ...problem, message: `${where} ${problem.message}` });
}

const askInput = z.object({
  // The limit leaves room for the brief within one message.
  question: z
    .string()
    .max(24_000)
    .describe('the question, with your evidence, constraints and proposed approach'),
  timeout: z
    .number()
    .min(1)
    .max(1800)
    .optional()
    .describe(`seconds to wait for the answer; ${rules.answerSeconds} by default`),
  ...pairInput.shape,
});

/** Opens the advisor's pane if there is none. */
export async function askPane(kit: Kit, herdr: Herdr, request: z.infer<typeof askInput>) {
  const { question, timeout = rules.answerSeconds } = request;
  // Refuses an empty question before a pane is opened for it.
  typeable(question);
  const settings = await loadSettings(kit);
  async function askOnce(paired: Paired) {
    for (const note of paired.notes) kit.warn(note);
    await requireNoDialog(paired);
    await requireFree(herdr, paired);
    const advisor = { ...paired.pair.pairing, backend: paneBackend(herdr, paired) };
    const budget = { maxToolCalls: settings['consult.maxToolCalls'], timeoutMs: timeout * 1000 };
    const hasKitTools = paired.pair.limits && settings.tools === 'read';
    return withToolBudget(kit, paired.pair, budget, () =>
      callAdvisor(kit, settings, advisor, {
        ...budget,
        mode: 'consult',
        brief: hasKitTools ? `${rules.brief}\n\n${describeBudget(budget)}` : rules.brief,
        prompt: `From the worker in pane ${paired.pair.worker.pane}:\n${plainText(question)}`,
      }),
    );
  }
  return asWorker(kit, herdr, request, async (worker) => {
    let paired = await ensurePair(kit, herdr, settings, worker, request);
    let result = await askOnce(paired);
    if (!result.ok && result.failure.code === 'usage_limit') {
      paired = await ensurePair(kit, herdr, settings, worker, request);
      if (!paired.reused) result = await askOnce(paired);
    }
    if (!result.ok) throw errorOf(result.failure);

    const { text: advice, usage, durationMs } = result;
    const { name, pairing } = paired.pair;
    const { via, model, effort } = { ...pairing, model: result.advisor.model };
    const alias = terminalName(herdr.socket, worker.identity);
    await recordAdvice(kit, { question, advice, alias });
    const advisor = { name, pane: paired.advisor.identity.pane, via, model, effort };
    return { advice, advisor, usage: { model, durationMs, ...usage } };
  });
}

export const askOperation = defineOperation({
  command: 'herdr ask',
  summary: 'Ask the advisor pane one question and wait for its answer',
  input: askInput,
  positionals: ['question'],
  userOnly: ['baseUrl'],
  tool: { name: 'herdr_ask', readOnly: true },
  run: async (input, kit) => askPane(kit, await connectFromPane(kit, input), input),
  render: ({ advice, advisor, usage }) =>
    `${labelled(advice)}\n\n${advisor.name} · ${advisor.model} · ${formatDuration(usage.durationMs)} · cost unknown`,
});
