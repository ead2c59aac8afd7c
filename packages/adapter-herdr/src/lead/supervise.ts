// The supervisor's loop: look at the worker, tell the dispatcher, and do what it says.

import { supervisorRules as rules } from '@advisor-kit/core/rules/supervisor';
import { withNotes } from '@advisor-kit/runtime/lead/outbox';
import { faultHold } from '@advisor-kit/runtime/lead/state';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead/view';
import { advance, hasChanged, type Next } from '@advisor-kit/runtime/session/advance';
import { holdForDriver, nudge } from '@advisor-kit/runtime/session/events';
import { settleMessage } from '@advisor-kit/runtime/session/outbox';
import { record } from '@advisor-kit/runtime/system/journal';
import { abortWhen } from '@advisor-kit/runtime/system/poll';
import { forgetDelivery } from '../deliver.js';
import type { Alarm } from './alarm.js';
import { alert, clearMarks, markPanes, tellOfDeparture } from './alerts.js';
import { findWorker } from './find-worker.js';
import { follow } from './follow.js';
import { describeActivity, mindObstacle, withDraft } from './obstacles.js';
import { drainReviews, showUnsentNotes } from './reviews.js';
import { recover, send, senderOf } from './send.js';
import { byHerdr, conversationOf, type Supervision, save } from './supervision.js';

interface Loop {
  supervision: Supervision;
  alarm: Alarm;
  /** The dispatcher's last answer, which stands until `hasChanged`. */
  next?: Next;
  /** Which turn was last reviewed. */
  reviewed?: number;
  reviews: Promise<unknown>;
}

const isCurrent = ({ supervision, next }: Loop) =>
  next !== undefined && !hasChanged(supervision.kit, next);

/** Rereads the lead. False once it has ended, or another has taken its place. */
async function reread(supervision: Supervision): Promise<boolean> {
  const lead = await findLead(supervision.kit, supervision.lead.conversation);
  supervision.lead =
    lead?.id === supervision.lead.id ? lead : { ...supervision.lead, state: 'stopped' };
  return isActive(supervision.lead);
}

/** Lets the dispatcher think, and cancels that as soon as the worker starts another turn. */
function think(supervision: Supervision): Promise<Next | undefined> {
  const { kit, worker, lead } = supervision;
  const screen = async () => (await worker.tryLook())?.screen;
  async function hasMoved(): Promise<boolean> {
    // The checks can take longer than a mark lasts.
    await markPanes(supervision);
    return lead.thinking && (await screen())?.state === 'working';
  }
  const driving = { ...byHerdr, suggestion: async () => (await screen())?.suggestion ?? undefined };
  return abortWhen(kit, hasMoved, async (signal) => {
    const next = await advance({ ...kit, signal }, conversationOf(supervision), driving);
    return signal.aborted ? undefined : next;
  });
}

function startReviews(loop: Loop): void {
  const { count } = loop.supervision.record.cursor;
  if (loop.reviewed === count) return;
  loop.reviewed = count;
  loop.reviews = Promise.all([loop.reviews, drainReviews(loop.supervision)]).then(() => {});
}

async function publish({ supervision }: Loop, activity: string): Promise<void> {
  supervision.display.show(supervision.lead, activity);
  await alert(supervision);
  await markPanes(supervision);
}

/** One look and what follows from it. Returns how long to sleep. */
async function pass(loop: Loop): Promise<number> {
  const { supervision, alarm } = loop;
  const reading = await findWorker(supervision);
  if (reading) alarm.listenTo(reading.agent.pane_id);
  if (reading && supervision.lead.pending?.state === 'claimed') {
    await recover(supervision, withNotes(supervision.lead.pending));
    return rules.settlingPollMilliseconds;
  }
  const seen = await follow(supervision, reading);
  startReviews(loop);
  if (!isCurrent(loop)) await reread(supervision);
  const activity = withDraft(supervision, seen, reading);
  await mindObstacle(supervision, activity);
  await publish(loop, describeActivity(activity));
  if (activity === 'settling') return rules.settlingPollMilliseconds;

  if (!isCurrent(loop)) {
    loop.next = await think(supervision);
    await reread(supervision);
    return rules.settlingPollMilliseconds;
  }
  // Notes that a hook was sending when the lead began. They are never sent twice.
  if (loop.next?.kind === 'verify' && loop.next.message.from === 'review') {
    await settleMessage(
      supervision.kit,
      conversationOf(supervision),
      loop.next.message.id,
      'unconfirmed',
    );
  }
  if (activity !== 'ready' || !reading) return rules.pollMilliseconds;
  if (loop.next?.kind === 'deliver') await send(supervision, loop.next.message, reading);
  // An idle worker, and nothing under way that would move it.
  else if (supervision.lead.state === 'leading')
    await nudge(supervision.kit, conversationOf(supervision));
  return isCurrent(loop) ? rules.pollMilliseconds : rules.settlingPollMilliseconds;
}

async function holdForFault({ kit, lead }: Supervision, error: unknown): Promise<number> {
  const why = faultHold(error, 'supervisor_error', 'The supervisor failed');
  await holdForDriver(kit, lead.conversation, why);
  return rules.pollMilliseconds;
}

async function runUntilEnd(loop: Loop): Promise<void> {
  const { supervision, alarm } = loop;
  const { signal } = supervision.kit;
  while (
    !signal.aborted &&
    (isCurrent(loop) ? isActive(supervision.lead) : await reread(supervision))
  ) {
    const pause = await pass(loop).catch(async (error: unknown) => {
      if (signal.aborted) return 0;
      const pause = await holdForFault(supervision, error);
      if (await reread(supervision)) await publish(loop, '');
      return pause;
    });
    await alarm.sleep(pause);
  }
}

async function noteArrival(supervision: Supervision): Promise<void> {
  if (!supervision.record.supervised) return save(supervision, { supervised: true });
  const text = 'A new supervisor took over from one that had ended.';
  await record(supervision.kit, {
    mode: 'lead',
    run: supervision.lead.id,
    event: 'supervisor_restarted',
    text,
  });
}

/** Drives the lead until it ends or `kit.signal` aborts. The caller holds the supervisor's lock. */
export async function supervise(supervision: Supervision, alarm: Alarm): Promise<LeadView> {
  const loop: Loop = { supervision, alarm, reviews: Promise.resolve() };
  const { signal } = supervision.kit;
  let departure: Promise<void> | undefined;
  const depart = () => {
    if (isActive(supervision.lead)) departure ??= tellOfDeparture(supervision);
  };
  signal.addEventListener('abort', depart);
  try {
    await noteArrival(supervision);
    await runUntilEnd(loop);
  } finally {
    alarm.close();
    signal.removeEventListener('abort', depart);
    depart();
    await departure;
  }
  if (isActive(supervision.lead)) {
    await loop.reviews;
    return supervision.lead;
  }
  await clearMarks(supervision);
  supervision.display.show(supervision.lead, '');
  await alert(supervision);
  await forgetDelivery(supervision.herdr, senderOf(supervision));
  await loop.reviews;
  await showUnsentNotes(supervision);
  return supervision.lead;
}
