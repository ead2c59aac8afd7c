// The stdio driver: gives the plugin's events to the conversation, and offers it what comes out.
import { isAdvisorError, messageOf, plainText } from '@advisor-kit/core';
import { hermesRules } from '@advisor-kit/core/hermes';
import { contentText, turnFrom } from '@advisor-kit/core/review';
import type { Turn } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import {
  advance,
  confirmOffer,
  handle,
  type Offer,
  offerMessage,
  takeNews,
  type WorkerEvent,
} from '@advisor-kit/runtime/dispatch';
import { runReviews } from '@advisor-kit/runtime/review';
import { host, scopeOf } from './places.js';
import { claimInherited, openProfile } from './profile.js';
import type { ConversationEvent, Incoming, Link } from './protocol.js';
import { hermesAdvisor } from './route.js';

type Place = Pick<ConversationEvent, 'session' | 'event' | 'home' | 'cwd' | 'model'>;

export const explain = (error: unknown): string =>
  isAdvisorError(error) ? `${error.message}\n${error.remedy}` : messageOf(error);

const byStdio = { driver: 'stdio' } as const;

function toEvent(event: Incoming<'open' | 'turn'>): WorkerEvent {
  if (event.type === 'open') {
    const { prompt } = event;
    return prompt === undefined
      ? { type: 'opened' }
      : { type: 'turn_started', prompt: contentText(prompt), reviewScope: scopeOf(event.home) };
  }
  const { id, ending, home, model, cwd } = event;
  const content = turnFrom(event.prompt, event.messages);
  const byHost = hermesRules.hostPrompts.some((start) => content.prompt.startsWith(start));
  const reply = content.reply || contentText(event.reply);
  const turn: Turn = { ...content, reply, id, cwd, ending, startedBy: byHost ? 'host' : 'user' };
  return { type: 'turn_ended', turn, worker: { model }, reviewScope: scopeOf(home) };
}

export function createConversations(base: Kit, link: Link) {
  const latest = new Map<string, Place>();
  const offered = new Set<string>();
  const reviews = new Map<Promise<unknown>, string>();
  const warned = new Set<string>();
  let queue: Promise<unknown> = Promise.resolve();

  const tell = (session: string | null, text: string) =>
    link.send({ type: 'notice', session, text: plainText(text) });

  /** A warning, such as one about a config file, would otherwise come with every event. */
  function warn(session: string | null, text: string): void {
    if (!warned.has(text)) tell(session, text);
    warned.add(text);
  }

  const kitFor = ({ cwd, session }: { cwd: string; session: string | null }): Kit => ({
    ...base,
    cwd,
    warn: (text) => warn(session, text),
  });

  /** One step at a time, so that an offer reflects every event before the one that it names. */
  function inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = queue.then(step);
    queue = result.catch(() => {});
    return result;
  }

  async function offer(session: string): Promise<void> {
    const place = latest.get(session);
    if (!place) return;
    const [kit, conversation] = [kitFor(place), { host, session }];
    let message: Offer = { ids: [], text: '', mayStartTurn: false };
    try {
      const next = await advance(kit, conversation, byStdio);
      const ready = next.kind === 'deliver' ? next.message : undefined;
      for (const notice of await takeNews(kit, conversation, byStdio)) tell(session, notice);
      message = (await offerMessage(kit, conversation, ready)) ?? message;
    } catch (error) {
      warn(session, explain(error));
    }
    if (message.ids.length > 0) offered.add(session);
    else offered.delete(session);
    link.send({ type: 'offer', session, event: place.event, ...message });
  }

  function startReviews(place: Place): void {
    const { session, home } = place;
    const kit = kitFor(place);
    const advisor = async () => {
      const workerModel = latest.get(session)?.model ?? '';
      return hermesAdvisor(link, { ...(await openProfile(kit, home)), home, session, workerModel });
    };
    const onChange = () => inTurn(() => offer(session));
    const running = runReviews(kit, { host, session }, { advisor, onChange })
      .catch((error) => tell(session, `Not reviewed: ${explain(error)}`))
      .finally(() => reviews.delete(running));
    reviews.set(running, session);
  }

  async function apply(event: ConversationEvent): Promise<void> {
    const { session, home, cwd, model } = event;
    const place = { session, home, cwd, model, event: event.event };
    const [kit, conversation] = [kitFor(place), { host, session }];
    latest.set(session, place);
    try {
      await openProfile(kit, home);
      await claimInherited(kit, home, conversation);
      if (event.type === 'delivered') await confirmOffer(kit, conversation, event);
      else await handle(kit, conversation, toEvent(event), byStdio);
      startReviews(place);
    } catch (error) {
      if (event.type === 'turn') tell(session, `Not reviewed: ${explain(error)}`);
      else warn(session, explain(error));
    }
    await offer(session);
  }

  return {
    kitFor,
    tell,
    handle: (event: ConversationEvent) => inTurn(() => apply(event)),
    /** Renews the standing offers, and that of one more conversation. */
    refresh: (session?: string | null) =>
      inTurn(async () => {
        for (const id of new Set([...offered, session])) if (id) await offer(id);
      }),
    /** Ends when every event so far is stored. */
    caughtUp: () => queue,
    reviewsEnded: () => Promise.all(reviews.keys()),
    underReview: () => new Set(reviews.values()),
  };
}
