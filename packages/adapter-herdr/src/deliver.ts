// The one way to put text into an agent's pane: wait until that is safe, type, look for proof, and
// recover from a stall without ever submitting twice.
import { isAdvisorError, oneLine, type Problem } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { ignoreHerdrError } from './client.js';
import { type Attempt, type Herdr, poll } from './connect.js';
import { typeable } from './conventions.js';
import { screenProfile } from './input-box.js';
import { missingGraceMs, type PaneView, type TrackedAgent } from './panes.js';
import { hasReacted, historyMoved, markOf, screenProof, tookPrompt } from './proof.js';
import { type cutShortStates, draftIs } from './screen.js';

const rules = herdrRules.delivery;
/** A responsive agent takes an Enter well within this. */
const responsiveMs = 1000;
/** After a paste that never appeared, the pane may be frozen with that text still to come. */
const frozenMs = 2 * 60_000;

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
  accept?: readonly ((typeof cutShortStates)[number] | 'working')[];
  /** The user's consent to type into a kind of agent without a profile, although it may have a draft. */
  unprofiled?: boolean;
  /** How long to wait for a busy target. */
  waitMs?: number;
  /** Asked under the pane's lock. One more look follows, so it may take its time. */
  stillWanted?(view: PaneView): boolean | Promise<boolean>;
  /** A count that rises when the text reaches the agent's transcript. Undefined if unknown. */
  countInTranscript?(): Promise<number | undefined>;
}

export type Delivery =
  | { outcome: 'delivered'; proof: NonNullable<Attempt['proof']>; warning?: string }
  /** Nothing was typed, so the message may be sent again. */
  | { outcome: 'not_sent'; problem: Problem }
  /** Something was typed, and may yet be submitted. */
  | { outcome: 'unconfirmed'; problem: Problem };

const tryLater = 'Send the message again when the agent is at an empty prompt.';
const obstacle = (code: string, message: string, remedy = tryLater) => ({ code, message, remedy });

/** Why nothing may be typed now, by the screen and by Herdr's status. */
export function obstacleTo(view: PaneView, message: Partial<Message> = {}): Problem | undefined {
  const { kind, agent, screen } = view;
  const accepted: readonly string[] = ['idle', ...(message.accept ?? [])];
  if (screenProfile(kind)) {
    if (!accepted.includes(screen.state)) return obstacle(screen.state, screen.reason);
    if (screen.draft !== '') return obstacle('draft', 'The input box holds a draft.');
    if (message.suggestion && screen.suggestion !== message.text) {
      return obstacle('no_suggestion', 'That suggestion is not on the screen.', 'Look again.');
    }
  } else if (agent.agent_status === 'unknown') {
    return obstacle('unrecognised', "Herdr does not know the agent's state.");
  } else if (!message.unprofiled && (agent.focused || screen.mayHoldDraft)) {
    const sign = agent.focused ? 'The user is in that pane' : 'The screen shows no empty input box';
    const remedy = `${tryLater} The user can send it anyway with --allow-unprofiled.`;
    return obstacle('draft', `${sign}, so there may be a draft.`, remedy);
  }
  if (agent.launch_pending) return obstacle('starting', 'The agent is still starting.');
  if (agent.agent_status === 'blocked') {
    return obstacle('blocked', 'Herdr reports the agent as blocked.', 'Look at the pane.');
  }
  // Some of Herdr's rules say `working` for as long as a background shell lives.
  const isWorking = agent.agent_status === 'working' && !screen.background;
  if (!isWorking || accepted.includes('working')) return undefined;
  return obstacle('working', 'The agent is working.');
}

/** Whether the agent would take a prompt if its input box were empty. */
export const isFreeButForDraft = (view: PaneView, message?: Partial<Message>): boolean =>
  !obstacleTo({ ...view, screen: { ...view.screen, draft: '' } }, message);

export async function earlierAttempt({ store }: Herdr, receipt: Message['receipt']) {
  const attempt = receipt && (await store.read(`sender ${receipt.sender}`));
  return attempt?.id === receipt?.id ? attempt : undefined;
}

/** Drops a sender's receipt, once its outcome is safely recorded elsewhere. */
export const forgetDelivery = ({ store }: Herdr, sender: string) =>
  store.remove(`sender ${sender}`);

/** Stored before each keystroke, so that a crash can only overstate what was typed. */
const storeAttempt = ({ store }: Herdr, { receipt }: Message, attempt: Attempt) =>
  receipt && store.write(`sender ${receipt.sender}`, attempt);

/** Waiting input belongs to the process, through moves and handoffs. */
const frozenKey = ({ identity }: TrackedAgent) => `frozen ${identity.process ?? identity.pane}`;

/** Everything after the first keystroke, with the pane's lock held. */
async function followUp(
  herdr: Herdr,
  target: TrackedAgent,
  message: Message,
  begun: Attempt,
): Promise<Delivery> {
  const { client, clock, store } = herdr;
  const { text, suggestion } = message;
  const { mark } = begun;
  let attempt = begun;
  const holdsText = ({ kind, screen }: PaneView) => draftIs(kind, screen.draft, text);
  /** Keeps other messages away from text that may still be on its way into the box. */
  const suspectFrozen = () => store.write(frozenKey(target), { ...attempt, at: clock.now() });

  async function update(change: Partial<Attempt>): Promise<void> {
    const before = JSON.stringify(attempt);
    attempt = { ...attempt, ...change };
    if (JSON.stringify(attempt) !== before) await storeAttempt(herdr, message, attempt);
  }

  /** One look, with what it shows added to the attempt. */
  async function observe(): Promise<PaneView | undefined> {
    const count = mark.inTranscript;
    const isWritten = count !== undefined && ((await message.countInTranscript?.()) ?? 0) > count;
    const view = await target.tryLook();
    const holds = !!view && holdsText(view);
    const leftBox = attempt.seen && view?.screen.draft === '';
    const seen = attempt.seen || holds;
    const shown = view && screenProof({ ...attempt, seen }, view, text);
    await update({
      seen,
      stirred: attempt.stirred || leftBox || (!!view && hasReacted(mark, view)),
      stuck: attempt.stuck || (holds && view.at - attempt.at >= responsiveMs),
      proof: attempt.proof ?? (isWritten ? 'transcript' : shown),
    });
    return view;
  }

  /** Looks until there is proof, `enough` is met or the delivery has stalled. */
  async function watch(enough: (view: PaneView) => boolean) {
    const start = clock.now();
    for (;;) {
      // Taken before the look, so that a stall in this process cannot pass for the agent's.
      const waited = clock.now() - start;
      const view = await observe();
      if (attempt.proof || (view && enough(view))) return view;
      const holdsSecondCopy = attempt.retyped && attempt.seen && attempt.enters === 0;
      const seconds = holdsSecondCopy ? rules.silenceSeconds : rules.stallSeconds;
      if (waited >= (view ? seconds * 1000 : missingGraceMs)) return view;
      // At first often enough to see the paste in the 300 ms before Herdr's Enter.
      await clock.sleep(waited < responsiveMs ? 100 : 500, herdr.signal);
    }
  }

  /** Text that returns to the box after a turn began was taken back with Esc, so it stays there. */
  function safeStep(view: PaneView): 'enter' | 'retype' | undefined {
    if (attempt.proof || attempt.stirred || historyMoved(mark, view)) return undefined;
    if (holdsText(view)) {
      const mayPress = attempt.enters < rules.extraEnters + (suggestion ? 1 : 0);
      return mayPress && isFreeButForDraft(view, { accept: message.accept }) ? 'enter' : undefined;
    }
    const isLost = !attempt.seen && !attempt.retyped && view.agent.terminal_id === mark.terminal;
    return isLost && screenProfile(view.kind) && !obstacleTo(view, message) ? 'retype' : undefined;
  }

  /** Takes the next step that is safe, if any is. The look that allows it comes last. */
  async function recover(stalled: PaneView): Promise<boolean> {
    const step = safeStep(stalled);
    if (!step || (await message.stillWanted?.(stalled)) === false) return false;
    const view = await observe();
    if (!view || safeStep(view) !== step) return false;
    const { pane } = view.identity;
    if (step === 'enter') {
      await update({ enters: attempt.enters + 1, stuck: false, at: clock.now() });
      await client.press(pane, 'enter');
      return true;
    }
    await update({ retyped: true });
    await suspectFrozen();
    if (suggestion) await client.press(pane, 'right');
    else {
      // A blank box may mean a lost paste or a frozen agent, so this paste has no Enter. Input
      // arrives in order: once this copy shows with no trace of the first, the first is known lost.
      await client.tryCall('pane.send_input', { pane_id: pane, text });
      await watch(() => attempt.seen);
      if (attempt.seen) await store.remove(frozenKey(target));
    }
    return true;
  }

  function whatHappened(view: PaneView | undefined): string {
    if (!view) return 'the agent is gone, or Herdr has stopped';
    if (holdsText(view)) return 'it is sitting in the input box';
    if (view.screen.draft) return 'the input box holds other text, or only part of it';
    if (view.screen.state === 'dialog') return 'a dialog has opened';
    return 'it has not appeared in the conversation';
  }

  let view: PaneView | undefined;
  do {
    // An accepted suggestion has had no Enter yet, so there is no stall to wait out.
    view = await watch(({ screen }) => !!suggestion && attempt.enters === 0 && screen.draft !== '');
  } while (view && (await recover(view)));

  const { proof, seen, retyped, enters } = attempt;
  if (proof && retyped && enters === 0 && !suggestion) {
    const warning = 'The agent was slow. An unsent copy may be in its input box: delete it.';
    return { outcome: 'delivered', proof, warning };
  }
  if (proof) return { outcome: 'delivered', proof };
  if (!seen && view?.screen.draft !== null) await suspectFrozen();
  const remedy = `Look at pane ${target.identity.pane} before you send anything else. Do not reword the message and send it again.`;
  const cause = `The message was typed, but ${whatHappened(view)}.`;
  return { outcome: 'unconfirmed', problem: obstacle('unconfirmed', cause, remedy) };
}

/** Errors that Herdr gives before it types anything, with the kit's name for each. */
const refusals: Record<string, string> = {
  herdr_agent_blocked: 'blocked',
  herdr_agent_not_ready: 'refused',
  herdr_agent_not_found: 'missing',
  herdr_agent_target_ambiguous: 'refused',
  herdr_invalid_request: 'refused',
  herdr_unreachable: 'missing',
};

/** The last look, and straight after it the first keystroke. Returns what stopped it, if any. */
async function type({ client }: Herdr, agent: TrackedAgent, message: Message, { mark }: Attempt) {
  const view = await agent.tryLook();
  if (!view) return obstacle('missing', 'Herdr has lost sight of the agent.');
  const problem = obstacleTo(view, message);
  if (problem) return problem;
  if (view.screen.state !== 'working' && historyMoved(mark, view)) {
    return obstacle('working', 'The conversation is still moving.');
  }
  const target = view.agent.pane_id;
  try {
    if (message.suggestion) await client.call('agent.send_keys', { target, keys: ['right'] });
    else await client.call('agent.prompt', { target, text: message.text });
    return undefined;
  } catch (error) {
    const code = isAdvisorError(error) && refusals[error.code];
    // After any other error the text may be in the pane, so only a look can tell.
    return code ? obstacle(code, error.message, 'Look at the pane.') : ignoreHerdrError(error);
  }
}

async function frozenObstacle({ store, clock }: Herdr, target: TrackedAgent, view: PaneView) {
  const lost = await store.read(frozenKey(target));
  if (lost && !tookPrompt(lost.mark, view) && clock.now() - lost.at < frozenMs) {
    return obstacle('frozen', 'An earlier message has not appeared: the agent may be frozen.');
  }
  if (lost) await store.remove(frozenKey(target));
  return undefined;
}

/** One try, with the pane's lock held. Returns the obstacle if nothing was typed. */
async function tryOnce(
  herdr: Herdr,
  target: TrackedAgent,
  message: Message,
): Promise<Delivery | Problem> {
  const earlier = await earlierAttempt(herdr, message.receipt);
  if (earlier?.proof) return { outcome: 'delivered', proof: earlier.proof };
  if (earlier) return followUp(herdr, target, message, earlier);
  const view = await target.look();
  const problem = obstacleTo(view, message) ?? (await frozenObstacle(herdr, target, view));
  if (problem) return problem;
  if ((await message.stillWanted?.(view)) === false) {
    return obstacle('stale', 'The message was no longer wanted.', 'Nothing is needed.');
  }
  const mark = markOf(view, message.text, await message.countInTranscript?.());
  const untried = { seen: false, stirred: false, stuck: false, retyped: false, enters: 0 };
  const attempt = { id: message.receipt?.id ?? '', at: herdr.clock.now(), mark, ...untried };
  await storeAttempt(herdr, message, attempt);
  const stopped = await type(herdr, target, message, attempt);
  if (stopped && message.receipt) await forgetDelivery(herdr, message.receipt.sender);
  return stopped ?? followUp(herdr, target, message, attempt);
}

/** Waiting does not clear these. */
const lastingObstacles = ['usage_limit', 'no_suggestion', 'stale'];
const locked = obstacle('locked', 'Another sender is using the pane.');

/** Throws `agent_gone` only before it has typed. */
export async function deliver(
  herdr: Herdr,
  target: TrackedAgent,
  wanted: Message,
): Promise<Delivery> {
  // A program that does not know pastes would submit each line by itself.
  const text = screenProfile(target.identity.kind) ? wanted.text : oneLine(wanted.text);
  const message = wanted.suggestion ? wanted : { ...wanted, text: typeable(text) };
  let result = locked as Delivery | Problem;
  await poll(herdr, message.waitMs ?? rules.waitSeconds * 1000, async () => {
    // A move changes the pane's id and a restart its terminal's, so each has a lock.
    const { pane, terminal } = ((await target.tryLook()) ?? target).identity;
    const byPane = await herdr.store.tryLock(`pane ${pane}`);
    const byTerminal = byPane && (await herdr.store.tryLock(`terminal ${terminal}`));
    try {
      result = byTerminal ? await tryOnce(herdr, target, message) : locked;
    } finally {
      await byTerminal?.release();
      await byPane?.release();
    }
    return 'outcome' in result || lastingObstacles.includes(result.code);
  });
  if ('outcome' in result) return result;
  if (result === locked && (await earlierAttempt(herdr, message.receipt))) {
    return { outcome: 'unconfirmed', problem: locked };
  }
  const { pane } = target.identity;
  const rule = result.code === 'blocked' ? await herdr.client.explainBlocked(pane) : '';
  return { outcome: 'not_sent', problem: { ...result, message: result.message + rule } };
}
