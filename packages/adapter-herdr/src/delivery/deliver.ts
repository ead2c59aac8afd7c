import { messageOf, oneLine, type Problem } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/herdr';
import { screenProfile } from '@advisor-kit/core/screens';
import { herdrCodeOf, ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import type { Attempt } from '../client/ledger.js';
import type { Look, TrackedAgent } from '../client/tracking.js';
import { typeable } from '../conventions.js';
import {
  followUp,
  frozenKey,
  observe,
  pressKey,
  record,
  type Sending,
  senderKey,
} from './follow-up.js';
import { historyMoved, markOf, tookPrompt } from './proof.js';
import { lastingObstacles, notReady, obstacleTo } from './readiness.js';
import type { Delivery, Message } from './types.js';

const rules = herdrRules.delivery;

/** Errors that Herdr gives before it types anything, with the kit's name for each. */
const refusals: Record<string, string> = {
  agent_blocked: 'blocked',
  agent_not_ready: 'refused',
  agent_not_found: 'missing',
  agent_target_ambiguous: 'refused',
  invalid_request: 'refused',
  unreachable: 'missing',
};

const notSent = (problem: Problem): Delivery => ({ outcome: 'not_sent', problem });

/** A move changes the pane's id and a restart its terminal's, so each has a lock. */
async function withPaneLock(
  { ledger }: Herdr,
  { identity }: TrackedAgent,
  work: () => Promise<Delivery>,
): Promise<Delivery | undefined> {
  const byPane = await ledger.tryLock(`pane ${identity.pane}`);
  const byTerminal = byPane && (await ledger.tryLock(`terminal ${identity.terminal}`));
  try {
    return byTerminal ? await work() : undefined;
  } finally {
    await byTerminal?.release();
    await byPane?.release();
  }
}

async function frozenObstacle({ ledger, clock }: Herdr, target: TrackedAgent, look: Look) {
  const lost = await ledger.read(frozenKey(target));
  if (!lost) return undefined;
  if (!tookPrompt(lost.mark, look) && clock.now() - lost.at < rules.frozenMinutes * 60_000) {
    return notReady('frozen', 'An earlier message has not appeared: the agent may be frozen.');
  }
  await ledger.remove(frozenKey(target));
  return undefined;
}

async function earlierAttempt({ ledger }: Herdr, { receipt }: Pick<Message, 'receipt'>) {
  const attempt = receipt && (await ledger.read(senderKey(receipt.sender)));
  return attempt?.id === receipt?.id ? attempt : undefined;
}

/** The last look, and straight after it the first keystroke. Returns what stopped it, if any. */
async function type(sending: Sending): Promise<Problem | undefined> {
  const { herdr, target, message } = sending;
  const look = await target.tryLook();
  if (!look) return notReady('missing', 'Herdr has lost sight of the agent.');
  const obstacle = obstacleTo(look, message);
  if (obstacle) return obstacle;
  if (look.screen.state !== 'working' && historyMoved(sending.attempt.mark, look)) {
    return notReady('working', 'The conversation is still moving.');
  }
  try {
    if (message.suggestion) await pressKey(sending, 'right');
    else
      await herdr.client.call('agent.prompt', { target: look.agent.pane_id, text: message.text });
  } catch (error) {
    ignoreHerdrError(error);
    // After any other error the text may be in the pane, so only a look can tell.
    const code = refusals[herdrCodeOf(error) ?? ''];
    if (code) return notReady(code, messageOf(error), 'Look at the pane.');
  }
  return undefined;
}

async function start(herdr: Herdr, target: TrackedAgent, message: Message): Promise<Delivery> {
  const look = await target.look();
  const obstacle = obstacleTo(look, message) ?? (await frozenObstacle(herdr, target, look));
  if (obstacle) return notSent(obstacle);
  if ((await message.stillWanted?.(look)) === false) {
    return notSent(notReady('stale', 'The message was no longer wanted.', 'Nothing is needed.'));
  }
  const attempt: Attempt = {
    id: message.receipt?.id ?? '',
    at: herdr.clock.now(),
    mark: markOf(look, message.text, await message.countInTranscript?.()),
    seen: false,
    stirred: false,
    retyped: false,
    enters: 0,
  };
  const sending = { herdr, target, message, attempt };
  await record(sending);
  const stopped = await type(sending);
  if (!stopped) return followUp(sending);
  if (message.receipt) await forgetDelivery(herdr, message.receipt.sender);
  return notSent(stopped);
}

async function tryOnce(herdr: Herdr, target: TrackedAgent, message: Message) {
  return withPaneLock(herdr, target, async () => {
    const attempt = await earlierAttempt(herdr, message);
    if (attempt?.proof) return { outcome: 'delivered', proof: attempt.proof };
    return attempt ? followUp({ herdr, target, message, attempt }) : start(herdr, target, message);
  });
}

/** Prose can trip Herdr's rules for dialogs, so the user is told which rule matched. */
async function explained({ client }: Herdr, target: TrackedAgent, problem: Problem) {
  if (problem.code !== 'blocked') return problem;
  const rule = await client.matchedRule(target.identity.pane).catch(ignoreHerdrError);
  return rule ? { ...problem, message: `${problem.message} Its rule "${rule}" matched.` } : problem;
}

function prepared({ identity }: TrackedAgent, message: Message): Message {
  if (message.suggestion) return message;
  // A program that does not know pastes would submit each line by itself.
  const text = screenProfile(identity.kind) ? message.text : oneLine(message.text);
  return { ...message, text: typeable(text) };
}

/** The one way to put text into an agent's pane. Throws `agent_gone` only before it has typed. */
export async function deliver(
  herdr: Herdr,
  target: TrackedAgent,
  wanted: Message,
): Promise<Delivery> {
  const { clock, signal } = herdr;
  const message = prepared(target, wanted);
  const deadline = clock.now() + (message.waitMs ?? rules.waitSeconds * 1000);
  for (;;) {
    // The locks are named after where the agent is now.
    await target.tryLook();
    const result = await tryOnce(herdr, target, message);
    if (result && result.outcome !== 'not_sent') return result;
    const problem = result?.problem ?? notReady('locked', 'Another sender is using the pane.');
    if (lastingObstacles.has(problem.code) || clock.now() >= deadline) {
      const begun = !result && (await earlierAttempt(herdr, message));
      if (begun) return { outcome: 'unconfirmed', problem };
      return notSent(await explained(herdr, target, problem));
    }
    await clock.sleep(rules.waitPollMilliseconds, signal);
  }
}

/** What became of an earlier `deliver` with this receipt. Types nothing. */
export async function checkDelivery(
  herdr: Herdr,
  target: TrackedAgent,
  message: Message & Required<Pick<Message, 'receipt'>>,
): Promise<Delivery['outcome']> {
  const attempt = await earlierAttempt(herdr, message);
  if (!attempt) return 'not_sent';
  const sending = { herdr, target, message: prepared(target, message), attempt };
  if (!attempt.proof) await observe(sending);
  return sending.attempt.proof ? 'delivered' : 'unconfirmed';
}

/** Drops a sender's receipt, once its outcome is safely recorded elsewhere. */
export const forgetDelivery = ({ ledger }: Herdr, sender: string): Promise<void> =>
  ledger.remove(senderKey(sender));
