import { isAdvisorError, messageOf, oneLine, plainText } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import { hermesRules } from '@advisor-kit/core/rules/hermes';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import { runReviews } from '@advisor-kit/runtime/review/queue';
import { contentText, turnFrom } from '@advisor-kit/runtime/review/transcript';
import { advance, hasChanged, type Next } from '@advisor-kit/runtime/session/advance';
import { nudge } from '@advisor-kit/runtime/session/events';
import { handle, type WorkerEvent } from '@advisor-kit/runtime/session/handle';
import {
  confirmOffer,
  type Offer,
  offerMessage,
  takeNotices,
} from '@advisor-kit/runtime/session/outbox';
import { lookAt, trailIn } from '@advisor-kit/runtime/watch/conversation';
import { listSession, unlistSession } from './lead.js';
import { host, scopeOf } from './paths.js';
import { claimInherited, openProfile } from './profile.js';
import type { ConversationEvent, Incoming, Link } from './protocol.js';
import { hermesAdvisor } from './route.js';

// The watch in Hermes. A note goes to the plugin, which adds it to the turn's next tool result.

const mostLooks = 3;

function callIn({ name, input, result, failed }: Incoming<'tool'>): ToolCall {
  // A result is JSON, in which the lines of a denied path could not be told apart.
  const lines = result.replaceAll('\\n', '\n');
  return {
    ...typeToolCall(host, name, input),
    name,
    input: JSON.stringify(input),
    result: lines,
    failed,
  };
}

function toEvent(message: Incoming<'tool' | 'approval'>): WorkerEvent {
  if (message.type === 'tool') return { type: 'tool_finished', call: callIn(message) };
  const call = { name: 'terminal', input: '', result: '' };
  if (!message.open) return { type: 'tool_requested', call };
  return {
    type: 'waiting_for_user',
    reason: 'The worker waits at a prompt to approve a command.',
    reviewScope: scopeOf(message.home),
  };
}

export function createWatch(link: Link) {
  let looks = 0;
  /** Ends when the event is stored. A look goes on beside the worker. */
  return async (kit: Kit, message: Incoming<'tool' | 'approval'>): Promise<void> => {
    const { session, home } = message;
    const conversation = { host, session };
    const sendNotes = (text = '') => link.send({ type: 'note', session, text });
    // The plugin takes a long silence for a hang.
    sendNotes();
    const event = toEvent(message);
    const { signals = [] } = await handle(kit, conversation, event, { driver: 'stdio' });
    if (event.type !== 'tool_finished' || signals.length === 0 || looks >= mostLooks) return;
    looks += 1;
    lookAt(kit, conversation, { signals, call: event.call }, scopeOf(home))
      .then(() => sendNotes(trailIn(kit, conversation).takeNotes()))
      .catch((error: unknown) => kit.warn(`The watch failed: ${oneLine(String(error), 200)}`))
      .finally(() => looks--);
  };
}

// The stdio driver: gives the plugin's events to the conversation, and offers it what comes out.

/** What this process knows of one conversation. */
interface Known
  extends Pick<
    ConversationEvent,
    'session' | 'event' | 'home' | 'cwd' | 'model' | 'surface' | 'working'
  > {
  /** The loop's last answer, which stands until `hasChanged`. */
  next?: Next;
  isAdvancing?: boolean;
  isDue?: boolean;
  hasOffer?: boolean;
  isClosed?: boolean;
}

type Asker = Pick<Incoming<'command'>, 'cwd' | 'home' | 'session'>;

export const explain = (error: unknown): string =>
  isAdvisorError(error) ? `${error.message}\n${error.remedy}` : messageOf(error);

const byStdio = { driver: 'stdio' } as const;
const noOffer: Offer = { ids: [], text: '', mayStartTurn: false };

function toEvent2(event: Incoming<'open' | 'turn' | 'closed'>): WorkerEvent {
  if (event.type === 'closed') return { type: 'closed' };
  if (event.type === 'open') {
    const { prompt } = event;
    return prompt === undefined
      ? { type: 'opened' }
      : { type: 'turn_started', prompt: contentText(prompt), reviewScope: scopeOf(event.home) };
  }
  const { id, ending, home, model, cwd, context } = event;
  const content = turnFrom(event.prompt, event.messages);
  const byHost = hermesRules.hostPrompts.some((start) => content.prompt.startsWith(start));
  const reply = content.reply || contentText(event.reply);
  const turn: Turn = {
    ...content,
    reply,
    id,
    cwd,
    ending,
    context,
    startedBy: byHost ? 'host' : 'user',
  };
  return { type: 'turn_ended', turn, worker: { model }, reviewScope: scopeOf(home) };
}

export function createConversations(base: Kit, link: Link) {
  const known = new Map<string, Known>();
  /** Reviews and steps that are under way, with their sessions. */
  const running = new Map<Promise<unknown>, { session: string; isReview: boolean }>();
  const warned = new Set<string>();
  const watch = createWatch(link);
  let queue: Promise<unknown> = Promise.resolve();

  const tell = (session: string | null, text: string) =>
    link.send({ type: 'notice', session, text: plainText(text) });

  /** A warning, such as one about a config file, would otherwise come with every event. */
  function warn(session: string | null, text: string): void {
    if (!warned.has(text)) tell(session, text);
    warned.add(text);
  }

  async function ownRoute({ home, session }: Asker) {
    const profile = await openProfile({ ...base, warn: (text) => warn(session, text) }, home);
    const workerModel = known.get(session ?? '')?.model ?? '';
    const advisor = hermesAdvisor(link, { ...profile, home, session: session ?? '', workerModel });
    return { advisor, outranksConfig: Boolean(profile.model || profile.provider) };
  }

  const kitFor = (asker: Asker): Kit => ({
    ...base,
    cwd: asker.cwd,
    worker: {
      host,
      session: asker.session ?? undefined,
      model: known.get(asker.session ?? '')?.model || undefined,
    },
    hostAdvisor: () => ownRoute(asker),
    warn: (text) => warn(asker.session, text),
  });

  /** One step at a time, so that an offer reflects every event before the one that it names. */
  function inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = queue.then(step);
    queue = result.catch(() => {});
    return result;
  }

  function inBackground({ session }: Known, isReview: boolean, work: Promise<unknown>): void {
    const settled = work
      .catch((error) =>
        isReview ? tell(session, `Not reviewed: ${explain(error)}`) : warn(session, explain(error)),
      )
      .finally(() => running.delete(settled));
    running.set(settled, { session, isReview });
  }

  async function offer(it: Known): Promise<void> {
    const { session } = it;
    const [kit, conversation] = [kitFor(it), { host, session }];
    let message = noOffer;
    try {
      for (const notice of await takeNotices(kit, conversation, byStdio)) tell(session, notice);
      message = (await offerMessage(kit, conversation, byStdio)) ?? noOffer;
    } catch (error) {
      warn(session, explain(error));
    }
    it.hasOffer = message !== noOffer;
    link.send({ type: 'offer', session, event: it.event, ...message });
  }

  /** A verdict or a check takes long, so this runs beside the queue of events, which can cancel it. */
  async function advanceWhileDue(it: Known): Promise<void> {
    const [kit, conversation] = [kitFor(it), { host, session: it.session }];
    it.isAdvancing = true;
    try {
      while (it.isDue && !kit.signal.aborted) {
        it.isDue = false;
        const next = await advance(kit, conversation, byStdio);
        it.next = next;
        await inTurn(async () => {
          const isIdle = !it.working && !it.isDue && !it.isClosed;
          if (isIdle && next.kind === 'wait' && next.on === 'worker')
            await nudge(kit, conversation);
          await offer(it);
        });
      }
    } finally {
      it.isAdvancing = false;
    }
  }

  function move(it: Known): void {
    it.isDue = true;
    if (!it.isAdvancing) inBackground(it, false, advanceWhileDue(it));
  }

  function startReviews(it: Known): void {
    const advisor = async () => (await ownRoute(it)).advisor;
    const onChange = () => inTurn(() => offer(it)).then(() => move(it));
    const conversation = { host, session: it.session };
    inBackground(it, true, runReviews(kitFor(it), conversation, { advisor, onChange }));
  }

  /** Compression gives a conversation a new id, and its lead must go with it. */
  async function followCompression(kit: Kit, { session, continues }: ConversationEvent) {
    const earlier = known.get(continues ?? '');
    if (!earlier) return;
    earlier.isClosed = true;
    known.delete(earlier.session);
    await unlistSession(kit, earlier.session);
    await updateDriver(kit, { host, session: earlier.session }, { aliases: [session] });
  }

  async function apply(event: ConversationEvent): Promise<void> {
    const { session, home, cwd, model, surface } = event;
    // An injected message has begun a turn, although no hook has said so yet.
    const working = event.working || (event.type === 'delivered' && event.startsTurn);
    const isClosed = event.type === 'closed';
    const facts = { session, home, cwd, model, surface, working, isClosed, event: event.event };
    const it: Known = Object.assign(known.get(session) ?? {}, facts);
    const [kit, conversation] = [kitFor(it), { host, session }];
    known.set(session, it);
    try {
      await openProfile(kit, home);
      await claimInherited(kit, home, conversation);
      await followCompression(kit, event);
      await (isClosed ? unlistSession(kit, session) : listSession(kit, it));
      if (event.type === 'delivered') await confirmOffer(kit, conversation, event);
      else await handle(kit, conversation, toEvent2(event), byStdio);
      startReviews(it);
    } catch (error) {
      if (event.type === 'turn') tell(session, `Not reviewed: ${explain(error)}`);
      else warn(session, explain(error));
    }
    await offer(it);
    move(it);
  }

  async function settled(): Promise<void> {
    await queue;
    while (running.size > 0) await Promise.all(running.keys());
  }

  return {
    kitFor,
    tell,
    watch(message: Incoming<'tool' | 'approval'>): void {
      inTurn(() => watch(kitFor(message), message)).catch((error) =>
        warn(message.session, explain(error)),
      );
    },
    handle: (event: ConversationEvent) => inTurn(() => apply(event)),
    /** Takes in what other processes have stored, and moves one more conversation in any case. */
    refresh(session?: string | null): void {
      for (const it of known.values()) {
        const isStale = it.hasOffer || !it.next || hasChanged(base, it.next);
        if (it.session === session || (isStale && !it.isClosed && !it.isAdvancing)) move(it);
      }
    },
    /** A command may have withdrawn what was offered. */
    renewOffers: () =>
      inTurn(async () => {
        for (const it of known.values()) if (it.hasOffer) await offer(it);
      }),
    /** Ends when every event so far is stored. */
    caughtUp: () => queue,
    settled,
    underReview: () =>
      new Set([...running.values()].filter((it) => it.isReview).map((it) => it.session)),
    /** Hermes is going, so each lead holds until its conversation is opened again. */
    async closeAll(): Promise<void> {
      for (const it of known.values()) {
        await handle(kitFor(it), { host, session: it.session }, { type: 'closed' }, byStdio)
          .then(() => unlistSession(base, it.session))
          .catch((error) => tell(it.session, explain(error)));
      }
    },
  };
}
