// The supervisor's loop: look at the worker, tell the dispatcher, and do what it says.
import { isAdvisorError, messageOf } from '@advisor-kit/core';
import { isActive, withNotes } from '@advisor-kit/core/lead';
import { supervisorRules as rules } from '@advisor-kit/core/supervisor';
import {
  advance,
  hasChanged,
  holdForDriver,
  type Next,
  nudge,
  settleMessage,
} from '@advisor-kit/runtime/dispatch';
import { record } from '@advisor-kit/runtime/journal';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead';
import { abortWhen } from '@advisor-kit/runtime/store';
import { forgetDelivery } from '../delivery/deliver.js';
import type { Alarm } from './alarm.js';
import { alert, markPanes } from './alerts.js';
import { describeActivity, mindObstacle, withDraft } from './obstacles.js';
import { drainReviews, showUnsentNotes } from './reviews.js';
import { recover, send, senderOf } from './send.js';
import { byHerdr, conversationOf, type Post, save } from './supervision.js';
import { findWorker } from './watch/find-worker.js';
import { follow } from './watch/follow.js';

interface Loop {
  post: Post;
  alarm: Alarm;
  /** The dispatcher's last answer, which stands until `hasChanged`. */
  next?: Next;
  /** What the panes were last marked with, and which turn was last reviewed. */
  marked?: string;
  reviewed?: number;
  reviews: Promise<unknown>;
}

const isCurrent = ({ post, next }: Loop) => next !== undefined && !hasChanged(post.kit, next);

/** Rereads the lead. False once it has ended, or another has taken its place. */
async function reread(post: Post): Promise<boolean> {
  const lead = await findLead(post.kit, post.lead.conversation);
  post.lead = lead?.id === post.lead.id ? lead : { ...post.lead, state: 'stopped' };
  return isActive(post.lead);
}

/** Lets the dispatcher think, and cancels that as soon as the worker starts another turn. */
function think(post: Post): Promise<Next | undefined> {
  const { kit, worker, lead } = post;
  const hasMoved = async () =>
    lead.thinking && (await worker.tryLook())?.screen.state === 'working';
  return abortWhen(kit, hasMoved, async (signal) => {
    const next = await advance({ ...kit, signal }, conversationOf(post), byHerdr);
    return signal.aborted ? undefined : next;
  });
}

function startReviews(loop: Loop): void {
  const { count } = loop.post.record.cursor;
  if (loop.reviewed === count) return;
  loop.reviewed = count;
  loop.reviews = Promise.all([loop.reviews, drainReviews(loop.post)]).then(() => {});
}

async function publish(loop: Loop, activity: string): Promise<void> {
  const { post } = loop;
  post.display.show(post.lead, activity);
  await alert(post);
  const mark = `${post.lead.state} ${post.worker.identity.terminal}`;
  if (loop.marked !== mark) await markPanes(post, post.lead.state);
  loop.marked = mark;
}

/** One look and what follows from it. Returns how long to sleep. */
async function pass(loop: Loop): Promise<number> {
  const { post, alarm } = loop;
  const reading = await findWorker(post);
  if (reading) alarm.listenTo(reading.agent.pane_id);
  if (reading && post.lead.pending?.state === 'claimed') {
    await recover(post, withNotes(post.lead.pending));
    return rules.settlingPollMilliseconds;
  }
  const seen = await follow(post, reading);
  startReviews(loop);
  if (!isCurrent(loop)) await reread(post);
  const activity = withDraft(post, seen, reading);
  await mindObstacle(post, activity);
  await publish(loop, describeActivity(activity));
  if (activity === 'settling') return rules.settlingPollMilliseconds;

  if (!isCurrent(loop)) {
    loop.next = await think(post);
    await reread(post);
    return rules.settlingPollMilliseconds;
  }
  // Notes that a hook was sending when the lead began. They are never sent twice.
  if (loop.next?.kind === 'verify' && loop.next.message.from === 'review') {
    await settleMessage(post.kit, conversationOf(post), loop.next.message.id, 'unconfirmed');
  }
  if (activity !== 'ready' || !reading) return rules.pollMilliseconds;
  if (loop.next?.kind === 'deliver') await send(post, loop.next.message, reading);
  // An idle worker, and nothing under way that would move it.
  else if (post.lead.state === 'leading') await nudge(post.kit, conversationOf(post));
  return isCurrent(loop) ? rules.pollMilliseconds : rules.settlingPollMilliseconds;
}

async function holdForFault({ kit, lead }: Post, error: unknown): Promise<number> {
  const why = isAdvisorError(error)
    ? { cause: error.code, reason: `${error.message} ${error.remedy}` }
    : { cause: 'supervisor_error', reason: `The supervisor failed: ${messageOf(error)}` };
  await holdForDriver(kit, lead.conversation, why);
  return rules.pollMilliseconds;
}

async function runUntilEnd(loop: Loop): Promise<void> {
  const { post, alarm } = loop;
  const { signal } = post.kit;
  while (!signal.aborted && (isCurrent(loop) ? isActive(post.lead) : await reread(post))) {
    const pause = await pass(loop).catch(async (error: unknown) => {
      if (signal.aborted) return 0;
      const pause = await holdForFault(post, error);
      if (await reread(post)) await publish(loop, '');
      return pause;
    });
    await alarm.sleep(pause);
  }
}

async function noteArrival(post: Post): Promise<void> {
  if (!post.record.supervised) return save(post, { supervised: true });
  const text = 'A new supervisor took over from one that had ended.';
  await record(post.kit, { mode: 'lead', run: post.lead.id, event: 'supervisor_restarted', text });
}

/** Drives the lead until it ends or `kit.signal` aborts. The caller holds the supervisor's lock. */
export async function supervise(post: Post, alarm: Alarm): Promise<LeadView> {
  const loop: Loop = { post, alarm, reviews: Promise.resolve() };
  try {
    await noteArrival(post);
    await runUntilEnd(loop);
  } finally {
    alarm.close();
  }
  await markPanes(post, undefined);
  if (isActive(post.lead)) {
    await loop.reviews;
    return post.lead;
  }
  post.display.show(post.lead, '');
  await alert(post);
  await forgetDelivery(post.herdr, senderOf(post));
  await loop.reviews;
  await showUnsentNotes(post);
  return post.lead;
}
