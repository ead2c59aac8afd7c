// The supervisor's loop: look at the worker, tell the session, and type the message that it returns.
import { messageOf, stoppedByRule } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { withNotes } from '@advisor-kit/runtime/lead/outbox';
import type { Message } from '@advisor-kit/runtime/lead/state';
import { errorWait, isActive } from '@advisor-kit/runtime/lead/step';
import { findLead, type LeadView, supervisorLock } from '@advisor-kit/runtime/lead/view';
import { pendingNotes, takeNotices } from '@advisor-kit/runtime/review/outbox';
import { runReviews } from '@advisor-kit/runtime/review/queue';
import { advance, hasChanged, type Next } from '@advisor-kit/runtime/session/advance';
import { holdForDriver, nudge } from '@advisor-kit/runtime/session/events';
import { claimMessage, settleMessage } from '@advisor-kit/runtime/session/outbox';
import { record } from '@advisor-kit/runtime/system/journal';
import { tryLock } from '@advisor-kit/runtime/system/lock';
import { abortWhen } from '@advisor-kit/runtime/system/poll';
import { type Chat, changeSince, openingOf, readChat } from '../chat.js';
import { ignoring } from '../client.js';
import { connect, type Herdr } from '../connect.js';
import { deliver, earlierAttempt, forgetDelivery } from '../deliver.js';
import { matches } from '../input-box.js';
import { chosenForPane } from '../pair.js';
import type { PaneView } from '../panes.js';
import { cutShortStates, lettersOf } from '../screen.js';
import {
  activities,
  alert,
  announceExit,
  clearLabels,
  trackObstacle,
  updateLabels,
} from './alerts.js';
import { follow } from './follow.js';
import { createSupervisor, driverOptions, recordOf, type Supervisor } from './state.js';
import { openDisplay } from './view.js';
import { findWorker } from './worker.js';

/** Herdr's events get lost and replayed, so the worker is looked at this often whatever they say. */
const pollMs = 1500;
const soonMs = 200;
/** After this many refusals in a row that waiting may not clear, the lead waits for the user. */
const refusals = { codes: ['refused', 'frozen', 'blocked', 'locked'], most: 3, pauseMs: 5000 };
/** How long a host gets to go on by itself after a usage limit, if it says that it will. */
const continuesItselfMs = 120_000;

const senderOf = ({ lead }: Supervisor): string => `lead ${lead.id}`;
const receiptOf = (supervisor: Supervisor, { id }: Message) => ({
  sender: senderOf(supervisor),
  id,
});

/** The verdict is about the handled turn, so any other end of the conversation makes it stale. */
async function isStillWanted(supervisor: Supervisor, { id }: Message, view: PaneView) {
  const { kit, lead, record, transcripts } = supervisor;
  const now = await findLead(kit, lead.conversation);
  if (now?.id !== lead.id || now.state !== 'leading' || now.pending?.id !== id) return false;
  const chat = readChat(view);
  const match = await transcripts.match(chat, record.session, { trusted: true });
  return !chat.scrolled && changeSince(record.cursor, chat, match?.last) === 'none';
}

/** Types the message, or finishes an earlier try, and tells the session how it fared. */
async function send(supervisor: Supervisor, message: Message, suggestion: boolean): Promise<void> {
  const { kit, herdr, worker, conversation, transcripts } = supervisor;
  const { session, cursor } = supervisor.record;
  const { id, text } = message;
  const delivery = await deliver(herdr, worker, {
    text,
    suggestion,
    receipt: receiptOf(supervisor, message),
    // The notice of the handled turn stays on screen after the lead goes on.
    accept: cutShortStates.filter((state) => state === cursor.handled?.state),
    waitMs: 0,
    stillWanted: (view) => isStillWanted(supervisor, message, view),
    async countInTranscript() {
      if (!session || !cursor.handled?.turn) return undefined;
      const turn = (await transcripts.lastTurn(session))?.turn;
      const isNew = turn !== undefined && turn.id !== cursor.handled.turn;
      return isNew && lettersOf(turn.prompt) === lettersOf(text) ? 1 : 0;
    },
  }).catch(ignoring('agent_gone'));

  if (delivery?.outcome === 'delivered') {
    await supervisor.save({ cursor: { ...cursor, begun: { by: 'kit', prompt: openingOf(text) } } });
    await settleMessage(kit, conversation, id, 'delivered');
    if (delivery.warning) kit.warn(delivery.warning);
    supervisor.refusals = 0;
  } else if (delivery?.outcome === 'unconfirmed') {
    const { message, remedy } = delivery.problem;
    await settleMessage(kit, conversation, id, 'unconfirmed', `${message} ${remedy}`);
  } else {
    await settleMessage(kit, conversation, id, 'unsent');
    if (!delivery || !refusals.codes.includes(delivery.problem.code)) return;
    if (++supervisor.refusals < refusals.most) return;
    supervisor.refusals = 0;
    const reason = `The worker takes no message. ${delivery.problem.message} Look at pane ${worker.identity.pane}, then run \`advisor lead resume\`.`;
    await holdForDriver(kit, conversation, { cause: 'refused', reason });
  }
}

async function claimAndSend(supervisor: Supervisor, { id }: Message, { screen }: Chat) {
  const waited = supervisor.lasted('message', `${id} ${supervisor.refusals}`);
  const goesOn = matches(herdrRules.patterns.continuesItself, screen.history.at(-1));
  const limitPauseMs = screen.state === 'usage_limit' && goesOn ? continuesItselfMs : 0;
  if (waited < (supervisor.refusals > 0 ? refusals.pauseMs : limitPauseMs)) return;
  const message = await claimMessage(supervisor.kit, supervisor.conversation, id);
  // A suggestion that the user's keys have dismissed is still the step that was chosen.
  const onScreen = message?.kind === 'suggestion' && screen.suggestion === message.text;
  if (message) await send(supervisor, message, onScreen);
}

/** Finishes what a supervisor left half done. The receipt knows which keys were pressed. */
async function recover(supervisor: Supervisor, message: Message): Promise<void> {
  const attempt = await earlierAttempt(supervisor.herdr, receiptOf(supervisor, message));
  if (attempt) await send(supervisor, message, message.kind === 'suggestion');
  else await settleMessage(supervisor.kit, supervisor.conversation, message.id, 'unsent');
}

/** Lets the session decide, and cancels that as soon as the worker starts another turn. */
async function decide(supervisor: Supervisor): Promise<Next | undefined> {
  const { kit, worker, lead, conversation } = supervisor;
  const screen = async () => (await worker.tryLook())?.screen;
  const suggestion = async () => (await screen())?.suggestion ?? undefined;
  async function hasMoved(): Promise<boolean> {
    // The checks can take longer than a label lasts.
    await updateLabels(supervisor);
    return lead.thinking && (await screen())?.state === 'working';
  }
  const hostAdvisor = await chosenForPane(kit, supervisor.herdr, worker.identity);
  return abortWhen(kit, hasMoved, async (signal) => {
    const next = await advance({ ...kit, signal, hostAdvisor }, conversation, {
      ...driverOptions,
      suggestion,
    });
    return signal.aborted ? undefined : next;
  });
}

/** Never rejects. Notes join the lead's next message, so a review sends none itself. */
async function reviewQueuedTurns({ kit, conversation }: Supervisor): Promise<void> {
  const onChange = async () => {
    for (const notice of await takeNotices(kit, conversation)) kit.warn(notice);
  };
  try {
    await runReviews(kit, conversation, { onChange });
    await onChange();
  } catch (error) {
    if (!kit.signal.aborted) kit.warn(`Not reviewed: ${messageOf(error)}`);
  }
}

/** A sleep that Herdr's events, a key or a signal cut short. */
function createSleeper({ client, clock, signal }: Herdr) {
  let woken = new AbortController();
  let watched: { pane: string; since: number; isOpen(): boolean; close(): void } | undefined;
  const wake = () => woken.abort();
  signal.addEventListener('abort', wake, { once: true });
  return {
    wake,
    async sleep(milliseconds: number): Promise<void> {
      if (!signal.aborted) await clock.sleep(milliseconds, woken.signal).catch(() => {});
      if (woken.signal.aborted) woken = new AbortController();
    },
    /** Keeps one subscription to this pane. A server that refuses it is not asked in a loop. */
    listenTo(pane: string): void {
      const isRecent = clock.now() - (watched?.since ?? 0) < 5000;
      if (watched?.pane === pane && (watched.isOpen() || isRecent)) return;
      watched?.close();
      watched = { pane, since: clock.now(), ...client.watch(pane, wake) };
    },
    close: () => watched?.close(),
  };
}

/** Drives the lead until it ends or `kit.signal` aborts. The caller holds the supervisor's lock. */
export async function supervise(supervisor: Supervisor, sleeper = createSleeper(supervisor.herdr)) {
  const { kit, display } = supervisor;
  const { id, conversation: led } = supervisor.lead;
  /** The session's last answer, which stands until the conversation changes. */
  let next: Next | undefined;
  const isCurrent = () => next !== undefined && !hasChanged(kit, next);
  let reviews: { turn?: number; done?: Promise<unknown> } = {};
  let announced: Promise<unknown> | undefined;
  const onExit = () => {
    if (isActive(supervisor.lead)) announced ??= announceExit(supervisor);
  };

  /** False once the lead has ended, or another has taken its place. */
  async function reread(): Promise<boolean> {
    const lead = await findLead(kit, led);
    supervisor.lead = lead?.id === id ? lead : { ...supervisor.lead, state: 'stopped' };
    return isActive(supervisor.lead);
  }

  async function publish(activity: string): Promise<void> {
    display.show(supervisor.lead, activity);
    await alert(supervisor);
    if (isActive(supervisor.lead)) await updateLabels(supervisor);
  }

  /** One look and what follows from it. Returns how long to sleep. */
  async function step(): Promise<number> {
    const chat = await findWorker(supervisor);
    if (chat) sleeper.listenTo(chat.agent.pane_id);
    if (chat && supervisor.lead.pending?.state === 'claimed') {
      await recover(supervisor, withNotes(supervisor.lead.pending));
      return soonMs;
    }
    let activity = await follow(supervisor, chat);
    const turn = supervisor.record.cursor.count;
    if (reviews.turn !== turn) {
      reviews = { turn, done: Promise.all([reviews.done, reviewQueuedTurns(supervisor)]) };
    }
    if (!isCurrent()) await reread();
    // A draft is in the way only of a message that waits.
    if (activity === 'ready' && chat?.screen.draft && supervisor.lead.pending) activity = 'draft';
    await trackObstacle(supervisor, activity);
    await publish(activities[activity]);
    if (activity === 'settling') return soonMs;

    if (!isCurrent()) {
      next = await decide(supervisor);
      await reread();
      return soonMs;
    }
    // Notes that a hook was sending when the lead began. They are never sent twice.
    if (next?.kind === 'verify' && next.message.from === 'review') {
      await settleMessage(kit, supervisor.conversation, next.message.id, 'unconfirmed');
    }
    if (activity !== 'ready' || !chat) return pollMs;
    if (next?.kind === 'deliver') await claimAndSend(supervisor, next.message, chat);
    // An idle worker, and nothing under way that would move it.
    else if (supervisor.lead.state === 'leading') await nudge(kit, supervisor.conversation);
    return isCurrent() ? pollMs : soonMs;
  }

  async function onFault(error: unknown): Promise<number> {
    if (kit.signal.aborted) return 0;
    const { code, text } = errorWait(error, 'supervisor_error', 'The supervisor failed');
    await holdForDriver(kit, led, { cause: code, reason: text });
    if (await reread()) await publish('');
    return pollMs;
  }

  kit.signal.addEventListener('abort', onExit);
  try {
    if (supervisor.record.supervised) {
      const text = 'A new supervisor took over from one that had ended.';
      await record(kit, { mode: 'lead', run: id, event: 'supervisor_restarted', text });
    }
    await supervisor.save({ supervised: true });
    while (!kit.signal.aborted && (isCurrent() ? isActive(supervisor.lead) : await reread())) {
      await sleeper.sleep(await step().catch(onFault));
    }
  } finally {
    sleeper.close();
    kit.signal.removeEventListener('abort', onExit);
    onExit();
    await announced;
  }
  const hasEnded = !isActive(supervisor.lead);
  if (hasEnded) {
    await clearLabels(supervisor);
    await publish('');
    await forgetDelivery(supervisor.herdr, senderOf(supervisor));
  }
  await reviews.done;
  if (hasEnded && (await pendingNotes(kit, supervisor.conversation, { startsTurn: false }))) {
    kit.warn('Review has notes that the worker has not had: `advisor review notes`.');
  }
  return supervisor.lead;
}

/** Supervises in this terminal. Returns the lead as it stands when it, or the supervisor, ends. */
export async function runSupervisor(kit: Kit, lead: LeadView): Promise<LeadView> {
  const herdr = await connect(kit, { socket: recordOf(lead).socket });
  const lock = await tryLock(kit, supervisorLock(lead.id));
  if (!lock) {
    const message = `${lead.id} has a supervisor already.`;
    throw stoppedByRule('supervisor_exists', message, 'Close this pane: nothing is needed.');
  }
  const sleeper = createSleeper(herdr);
  const display = openDisplay(kit, (act) =>
    act(supervisor.kit, lead.conversation).then(sleeper.wake),
  );
  const supervisor = createSupervisor(kit, herdr, lead, display);
  try {
    return await supervise(supervisor, sleeper);
  } finally {
    display.close?.();
    await lock.release();
  }
}
