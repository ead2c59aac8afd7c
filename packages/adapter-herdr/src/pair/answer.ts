import { formatDuration, type Problem } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/herdr';
import { exchangesIn, lastReplyIn, type Screen } from '@advisor-kit/core/screens';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import type { Look, TrackedAgent } from '../client/tracking.js';
import { obstacleTo } from '../delivery/readiness.js';
import { readScreen } from '../screen/read-screen.js';
import { interrupt } from './interrupt.js';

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
