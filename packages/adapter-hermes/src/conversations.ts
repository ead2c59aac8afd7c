// Feeds the plugin's events to the review engine, and offers the plugin what the engine has.
import { isAdvisorError, messageOf, plainText } from '@advisor-kit/core';
import { hermesRules } from '@advisor-kit/core/hermes';
import { contentText, isAdviceMessage, turnFrom } from '@advisor-kit/core/review';
import type { Turn } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import {
  markDelivered,
  pendingNotes,
  runReviews,
  submitTurn,
  takeNotices,
} from '@advisor-kit/runtime/review';
import { host, scopeOf } from './places.js';
import { claimInherited, openProfile } from './profile.js';
import type { ConversationEvent, Incoming, Link } from './protocol.js';
import { hermesAdvisor } from './route.js';

type Place = Pick<ConversationEvent, 'session' | 'event' | 'home' | 'cwd' | 'model'>;

export const explain = (error: unknown): string =>
  isAdvisorError(error) ? `${error.message}\n${error.remedy}` : messageOf(error);

function toTurn({ id, ending, prompt, reply, messages }: Incoming<'turn'>): Turn {
  const content = turnFrom(prompt, messages);
  const byHost = hermesRules.hostPrompts.some((start) => content.prompt.startsWith(start));
  const startedBy = isAdviceMessage(content.prompt) ? 'kit' : byHost ? 'host' : 'user';
  return { ...content, reply: content.reply || contentText(reply), id, ending, startedBy };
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
    let message = { ids: [] as string[], text: '', mayStartTurn: false };
    try {
      for (const notice of await takeNotices(kit, conversation)) tell(session, notice);
      const alone = await pendingNotes(kit, conversation);
      const notes = alone ?? (await pendingNotes(kit, conversation, { startsTurn: false }));
      if (notes) message = { ...notes, mayStartTurn: alone !== undefined };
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
      if (event.type === 'delivered') await markDelivered(kit, conversation, event.ids, event);
      if (event.type === 'turn') {
        const options = { scope: scopeOf(home), worker: { model } };
        await submitTurn(kit, conversation, toTurn(event), options);
      }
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
