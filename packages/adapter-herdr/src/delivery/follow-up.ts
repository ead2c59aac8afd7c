// After the first keystroke: look for proof, and recover without ever submitting twice.
import { herdrRules } from '@advisor-kit/core/herdr';
import { draftIs, screenProfile } from '@advisor-kit/core/screens';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import type { Attempt } from '../client/ledger.js';
import type { Look, TrackedAgent } from '../client/tracking.js';
import { hasStirred, historyMoved, screenProof } from './proof.js';
import { obstacleTo } from './readiness.js';
import type { Delivery, Message } from './types.js';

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
