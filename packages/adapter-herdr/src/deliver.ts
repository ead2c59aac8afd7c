import { messageOf, oneLine, type Problem } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { herdrCodeOf, ignoreHerdrError } from './client.js';
import type { Attempt, Herdr } from './connect.js';
import { typeable } from './conventions.js';
import { profiledKinds, screenProfile } from './input-box.js';
import { hasStirred, historyMoved, markOf, type Proof, screenProof, tookPrompt } from './proof.js';
import { draftIs } from './screen.js';
import type { Look, TrackedAgent } from './tracking.js';

export interface Message {
  text: string;
  /** The text is the suggestion on screen: accept it with Right instead of pasting it. */
  suggestion?: boolean;
  /**
   * Makes the call safe to repeat, after a crash too. The latest `id` of each `sender` is kept,
   * and a call with that id carries on with the first attempt instead of starting another.
   */
  receipt?: { sender: string; id: string };
  /** States to type in besides `idle`. The box must be empty all the same. */
  accept?: readonly ('interrupted' | 'error' | 'usage_limit' | 'working')[];
  /** The user's consent to type into a kind of agent whose screen the kit cannot read. */
  unprofiled?: boolean;
  /** How long to wait for a busy target. */
  waitMs?: number;
  /** Asked under the pane's lock. One more look follows, so it may take its time. */
  stillWanted?(look: Look): boolean | Promise<boolean>;
  /** A count that rises when the text reaches the agent's transcript. Undefined if unknown. */
  countInTranscript?(): Promise<number | undefined>;
}

export type Delivery =
  | { outcome: 'delivered'; proof: Proof; warning?: string }
  /** Nothing was typed, so the message may be sent again. */
  | { outcome: 'not_sent'; problem: Problem }
  /** Something was typed, and may yet be submitted. */
  | { outcome: 'unconfirmed'; problem: Problem };

const tryLater = 'Send the message again when the agent is at an empty prompt.';

export const notReady = (code: string, cause: string, remedy = tryLater): Problem => ({
  code,
  message: cause,
  remedy,
});

/** Waiting does not clear these. */
export const lastingObstacles = new Set(['no_profile', 'usage_limit', 'no_suggestion', 'stale']);

function statusObstacle({ agent, screen }: Look, { accept = [] }: Partial<Message>) {
  if (agent.launch_pending) return notReady('starting', 'The agent is still starting.');
  if (agent.agent_status === 'blocked') {
    return notReady('blocked', 'Herdr reports the agent as blocked.', 'Look at the pane.');
  }
  // Some of Herdr's rules say `working` for as long as a background shell lives.
  const working = agent.agent_status === 'working' && !screen.background;
  return working && !accept.includes('working')
    ? notReady('working', 'The agent is working.')
    : undefined;
}

function unprofiledObstacle(look: Look, message: Partial<Message>) {
  if (!message.unprofiled) {
    const remedy = `Profiles exist for ${profiledKinds.join(', ')}. The user can accept the risk with --allow-unprofiled.`;
    return notReady('no_profile', look.screen.reason, remedy);
  }
  return look.agent.agent_status === 'unknown'
    ? notReady('unrecognised', "Herdr does not know the agent's state.")
    : statusObstacle(look, message);
}

/** Why nothing may be typed now, by the screen and by Herdr's status. */
export function obstacleTo(look: Look, message: Partial<Message> = {}): Problem | undefined {
  const { agent, screen } = look;
  if (!screenProfile(agent.agent ?? '')) return unprofiledObstacle(look, message);
  const accepted: readonly string[] = ['idle', ...(message.accept ?? [])];
  if (!accepted.includes(screen.state)) return notReady(screen.state, screen.reason);
  if (screen.draft !== '') return notReady('draft', 'The input box holds a draft.');
  if (message.suggestion && screen.suggestion !== message.text) {
    return notReady('no_suggestion', 'That suggestion is not on the screen.', 'Look again.');
  }
  return statusObstacle(look, message);
}

// After the first keystroke: look for proof, and recover without ever submitting twice.

const rules = herdrRules.delivery;
/** A responsive agent takes an Enter well within this. */
const closeWatchMs = 1000;

/** One delivery under way, with the pane's lock held. */
export interface Sending {
  herdr: Herdr;
  target: TrackedAgent;
  message: Message;
  attempt: Attempt;
}

export const senderKey = (sender: string) => `sender ${sender}`;
/** Waiting input belongs to the process, through moves and handoffs. */
export const frozenKey = ({ identity }: TrackedAgent) =>
  `frozen ${identity.process ?? identity.pane}`;

/** Stored before each keystroke, so that a crash can only overstate what was typed. */
export async function record(sending: Sending, change: Partial<Attempt> = {}): Promise<void> {
  sending.attempt = { ...sending.attempt, ...change };
  const { receipt } = sending.message;
  if (receipt) await sending.herdr.ledger.write(senderKey(receipt.sender), sending.attempt);
}

export const pressKey = ({ herdr, target }: Sending, key: 'enter' | 'right') =>
  herdr.client.call('agent.send_keys', { target: target.identity.pane, keys: [key] });

/** Keeps other messages away from text that may still be on its way into the box. */
const suspectFrozen = ({ herdr, target, attempt }: Sending) =>
  herdr.ledger.write(frozenKey(target), { ...attempt, at: herdr.clock.now() });

const holdsText = ({ target, message }: Sending, { screen }: Look) =>
  draftIs(target.identity.kind, screen.draft, message.text);

/** One look, with what it shows added to the attempt. */
export async function observe(sending: Sending): Promise<Look | undefined> {
  const { attempt, message } = sending;
  const before = attempt.mark.inTranscript;
  const inTranscript =
    before !== undefined && ((await message.countInTranscript?.()) ?? 0) > before;
  const look = await sending.target.tryLook();
  const holds = look !== undefined && holdsText(sending, look);
  const leftBox = attempt.seen && look?.screen.draft === '';
  const seen = attempt.seen || holds;
  const stirred = attempt.stirred || leftBox || (!!look && hasStirred(attempt.mark, look));
  const stuck = attempt.stuck || (holds && sending.herdr.clock.now() - attempt.at >= closeWatchMs);
  const proof = inTranscript
    ? 'transcript'
    : look && screenProof({ ...attempt, seen }, look, message.text);
  if (proof || seen !== attempt.seen || stirred !== attempt.stirred || stuck !== !!attempt.stuck) {
    await record(sending, { seen, stirred, stuck, proof });
  }
  return look;
}

const patienceOf = ({ attempt }: Sending) =>
  attempt.retyped && attempt.seen && attempt.enters === 0
    ? rules.silenceSeconds
    : rules.stallSeconds;

/** Looks until there is proof, `enough` is met or the delivery has stalled. */
async function watch(sending: Sending, enough?: (look: Look) => boolean) {
  const { clock, signal } = sending.herdr;
  const start = clock.now();
  for (;;) {
    const look = await observe(sending);
    if (sending.attempt.proof || (look && enough?.(look))) return look;
    const seconds = look ? patienceOf(sending) : herdrRules.missingGraceSeconds;
    const waited = clock.now() - start;
    if (waited >= seconds * 1000) return look;
    await clock.sleep(
      waited < closeWatchMs ? rules.proofPollMilliseconds : rules.waitPollMilliseconds,
      signal,
    );
  }
}

/** Text that returns to the box after a turn began was taken back with Esc, so it stays there. */
function mayPressEnter(sending: Sending, look: Look): boolean {
  const { attempt, message } = sending;
  const emptied = { ...look, screen: { ...look.screen, draft: '' } };
  const presses = rules.extraEnters + (message.suggestion ? 1 : 0);
  return (
    holdsText(sending, look) &&
    !attempt.stirred &&
    !historyMoved(attempt.mark, look) &&
    attempt.enters < presses &&
    !obstacleTo(emptied, { ...message, suggestion: false })
  );
}

function mayRetype({ attempt, message, target }: Sending, look: Look): boolean {
  const { mark, seen, stirred, retyped } = attempt;
  const untouched = look.agent.terminal_id === mark.terminal && !historyMoved(mark, look);
  const readable = screenProfile(target.identity.kind) !== undefined;
  return readable && untouched && !seen && !stirred && !retyped && !obstacleTo(look, message);
}

/**
 * A blank box may mean a lost paste or a frozen agent, so the second paste has no Enter. Input
 * arrives in order: once this copy shows with no trace of the first, the first is known lost.
 */
async function retype(sending: Sending): Promise<void> {
  const { herdr, target, message } = sending;
  if (message.suggestion) {
    await pressKey(sending, 'right').catch(ignoreHerdrError);
    return;
  }
  const paste = { pane_id: target.identity.pane, text: message.text };
  await herdr.client.call('pane.send_input', paste).catch(ignoreHerdrError);
  await watch(sending, () => sending.attempt.seen);
  if (sending.attempt.seen) await herdr.ledger.remove(frozenKey(target));
}

/** Takes the next step that is safe, if any is. The look that allows it comes last. */
async function recover(sending: Sending, stalled: Look): Promise<boolean> {
  const pressing = mayPressEnter(sending, stalled);
  if (!pressing && !mayRetype(sending, stalled)) return false;
  if ((await sending.message.stillWanted?.(stalled)) === false) return false;
  const look = await observe(sending);
  if (!look || sending.attempt.proof) return false;
  if (!(pressing ? mayPressEnter(sending, look) : mayRetype(sending, look))) return false;

  if (pressing) {
    const at = sending.herdr.clock.now();
    await record(sending, { enters: sending.attempt.enters + 1, stuck: false, at });
    await pressKey(sending, 'enter').catch(ignoreHerdrError);
  } else {
    await record(sending, { retyped: true });
    await suspectFrozen(sending);
    await retype(sending);
  }
  return true;
}

function whatHappened(sending: Sending, look: Look | undefined): string {
  if (!look) return 'the agent is gone, or Herdr has stopped';
  if (holdsText(sending, look)) return 'it is sitting in the input box';
  if (look.screen.draft) return 'the input box holds other text, or only part of it';
  if (look.screen.state === 'dialog') return 'a dialog has opened';
  return 'it has not appeared in the conversation';
}

function conclude(sending: Sending, look: Look | undefined): Delivery {
  const { proof, retyped, enters } = sending.attempt;
  if (proof && retyped && enters === 0 && !sending.message.suggestion) {
    const warning = 'The agent was slow. An unsent copy may be in its input box: delete it.';
    return { outcome: 'delivered', proof, warning };
  }
  if (proof) return { outcome: 'delivered', proof };
  const problem = {
    code: 'unconfirmed',
    message: `The message was typed, but ${whatHappened(sending, look)}.`,
    remedy: `Look at pane ${sending.target.identity.pane} before you send anything else. Do not reword the message and send it again.`,
  };
  return { outcome: 'unconfirmed', problem };
}

export async function followUp(sending: Sending): Promise<Delivery> {
  for (;;) {
    // An accepted suggestion has had no Enter yet, so there is no stall to wait out.
    const awaitsEnter = sending.message.suggestion && sending.attempt.enters === 0;
    const look = await watch(sending, (now) => !!awaitsEnter && now.screen.draft !== '');
    const goesOn = look && !sending.attempt.proof && (await recover(sending, look));
    if (goesOn) continue;
    const { seen, proof } = sending.attempt;
    if (!seen && !proof && look?.screen.draft !== null) await suspectFrozen(sending);
    return conclude(sending, look);
  }
}

const rules2 = herdrRules.delivery;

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
  if (!tookPrompt(lost.mark, look) && clock.now() - lost.at < rules2.frozenMinutes * 60_000) {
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
  const deadline = clock.now() + (message.waitMs ?? rules2.waitSeconds * 1000);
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
    await clock.sleep(rules2.waitPollMilliseconds, signal);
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
