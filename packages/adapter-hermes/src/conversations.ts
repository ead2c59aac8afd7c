// The stdio driver: gives the plugin's events to the conversation, and offers it what comes out.
import { describeError, oneLine, plainText } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { Turn } from '@advisor-kit/core/turn';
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
import { adviseOnTrigger, turnLogOf } from '@advisor-kit/runtime/watch/conversation';
import { listSession, unlistSession } from './lead.js';
import { host, scopeOf } from './paths.js';
import { claimInherited, openProfile } from './profile.js';
import type { ConversationEvent, Incoming, Link } from './protocol.js';
import { ownAdvisor } from './route.js';

/** How prompts begin that Hermes sends by itself, for a background process or a standing goal. */
const hostPrompts = ['[IMPORTANT:', '[Continuing toward'];

/** How many of the watch's advisor calls may be under way at once. */
const maxAdvising = 3;

function toolEvent(message: Incoming<'tool' | 'approval'>): WorkerEvent {
  if (message.type === 'tool') {
    const { name, input, failed } = message;
    // A result is JSON, in which the lines of a denied path could not be told apart.
    const result = message.result.replaceAll('\\n', '\n');
    const call = { ...typeToolCall(host, name, input), name, input: JSON.stringify(input) };
    return { type: 'tool_finished', call: { ...call, result, failed } };
  }
  if (!message.open) return { type: 'user_answered' };
  const reason = 'The worker waits at a prompt to approve a command.';
  return { type: 'waiting_for_user', reason, reviewScope: scopeOf(message.home) };
}

/** What this process knows of one conversation. */
interface OpenConversation {
  session: string;
  /** The plugin's newest event, which also says where the conversation is and whether it works. */
  latest: ConversationEvent;
  /** `rerun`: something has happened since the running `advance` began. */
  loop: 'idle' | 'running' | 'rerun';
  /** The loop's last answer, which stands until `hasChanged`. */
  next?: Next;
  hasOffer?: boolean;
}

const isClosed = ({ latest }: OpenConversation) => latest.type === 'closed';

/** An injected message has begun a turn, although no hook has said so yet. */
const isWorking = ({ latest }: OpenConversation) =>
  latest.working || (latest.type === 'delivered' && latest.startsTurn);

type Asker = Pick<Incoming<'command'>, 'cwd' | 'home' | 'session'>;

const byStdio = { driver: 'stdio' } as const;
const noOffer: Offer = { ids: [], text: '', mayStartTurn: false };

function conversationEvent(event: Incoming<'open' | 'turn' | 'closed'>): WorkerEvent {
  if (event.type === 'closed') return { type: 'closed' };
  if (event.type === 'open') {
    const { prompt } = event;
    return prompt === undefined
      ? { type: 'opened' }
      : { type: 'turn_started', prompt: contentText(prompt), reviewScope: scopeOf(event.home) };
  }
  const { id, ending, home, model, cwd, context } = event;
  const content = turnFrom(event.prompt, event.messages);
  const byHost = hostPrompts.some((start) => content.prompt.startsWith(start));
  const reply = content.reply || contentText(event.reply);
  const startedBy = byHost ? 'host' : 'user';
  const turn: Turn = { ...content, reply, id, cwd, ending, context, startedBy };
  return { type: 'turn_ended', turn, worker: { model }, reviewScope: scopeOf(home) };
}

export function createConversations(base: Kit, link: Link) {
  const known = new Map<string, OpenConversation>();
  /** Reviews and steps that are under way, with their sessions. */
  const running = new Map<Promise<unknown>, { session: string; isReview: boolean }>();
  const warned = new Set<string>();
  let advising = 0;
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
    const workerModel = known.get(session ?? '')?.latest.model ?? '';
    return ownAdvisor({ ...profile, home, session: session ?? '', workerModel }, link);
  }

  const kitFor = (asker: Asker): Kit => ({
    ...base,
    cwd: asker.cwd,
    worker: {
      host,
      session: asker.session ?? undefined,
      model: known.get(asker.session ?? '')?.latest.model || undefined,
    },
    hostAdvisor: () => ownRoute(asker),
    warn: (text) => warn(asker.session, text),
  });

  /** One step at a time, so that an offer reflects every event before the one that it names. */
  function inOrder<T>(step: () => Promise<T>): Promise<T> {
    const result = queue.then(step);
    queue = result.catch(() => {});
    return result;
  }

  /** A turn that goes unreviewed is told every time. */
  function reportError(session: string, isReview: boolean, error: unknown): void {
    if (isReview) tell(session, `Not reviewed: ${describeError(error)}`);
    else warn(session, describeError(error));
  }

  function inBackground(session: string, isReview: boolean, work: Promise<unknown>): void {
    const settled = work
      .catch((error) => reportError(session, isReview, error))
      .finally(() => running.delete(settled));
    running.set(settled, { session, isReview });
  }

  async function offer(it: OpenConversation): Promise<void> {
    const { session } = it;
    const [kit, conversation] = [kitFor(it.latest), { host, session }];
    let message = noOffer;
    try {
      for (const notice of await takeNotices(kit, conversation, byStdio)) tell(session, notice);
      message = (await offerMessage(kit, conversation, byStdio)) ?? noOffer;
    } catch (error) {
      warn(session, describeError(error));
    }
    it.hasOffer = message !== noOffer;
    link.send({ type: 'offer', session, event: it.latest.event, ...message });
  }

  /** A verdict or a check takes long, so this runs beside the queue of events, which can cancel it. */
  async function advanceWhileDue(it: OpenConversation): Promise<void> {
    const conversation = { host, session: it.session };
    const mustRerun = () => it.loop === 'rerun';
    try {
      do {
        it.loop = 'running';
        const kit = kitFor(it.latest);
        const next = await advance(kit, conversation, byStdio);
        it.next = next;
        await inOrder(async () => {
          const isIdle = !isWorking(it) && !mustRerun() && !isClosed(it);
          if (isIdle && next.kind === 'wait' && next.on === 'worker')
            await nudge(kit, conversation);
          await offer(it);
        });
      } while (mustRerun() && !base.signal.aborted);
    } finally {
      it.loop = 'idle';
    }
  }

  function advanceSoon(it: OpenConversation): void {
    if (it.loop !== 'idle') it.loop = 'rerun';
    else if (!base.signal.aborted) inBackground(it.session, false, advanceWhileDue(it));
  }

  function startReviews(it: OpenConversation): void {
    const advisor = async () => (await ownRoute(it.latest)).advisor;
    const onChange = () => inOrder(() => offer(it)).then(() => advanceSoon(it));
    const { session, latest } = it;
    inBackground(
      session,
      true,
      runReviews(kitFor(latest), { host, session }, { advisor, onChange }),
    );
  }

  /** Compression gives a conversation a new id, and its lead must go with it. */
  async function followCompression(kit: Kit, { session, continues }: ConversationEvent) {
    const earlier = known.get(continues ?? '');
    if (!earlier) return;
    earlier.latest = { ...earlier.latest, type: 'closed' };
    known.delete(earlier.session);
    await unlistSession(kit, earlier.session);
    await updateDriver(kit, { host, session: earlier.session }, { aliases: [session] });
  }

  async function apply(event: ConversationEvent): Promise<void> {
    const { session, home } = event;
    const it: OpenConversation = known.get(session) ?? { session, latest: event, loop: 'idle' };
    it.latest = event;
    const [kit, conversation] = [kitFor(event), { host, session }];
    known.set(session, it);
    try {
      await openProfile(kit, home);
      await claimInherited(kit, home, conversation);
      await followCompression(kit, event);
      await (isClosed(it) ? unlistSession(kit, session) : listSession(kit, event));
      if (event.type === 'delivered') await confirmOffer(kit, conversation, event);
      else await handle(kit, conversation, conversationEvent(event), byStdio);
      startReviews(it);
    } catch (error) {
      reportError(session, event.type === 'turn', error);
    }
    await offer(it);
    advanceSoon(it);
  }

  /** Ends when the event is stored. A note goes to the plugin, for the turn's next tool result. */
  async function watch(message: Incoming<'tool' | 'approval'>): Promise<void> {
    const { session, home } = message;
    const [kit, conversation] = [kitFor(message), { host, session }];
    const sendNotes = (text = '') => link.send({ type: 'note', session, text });
    // The plugin takes a long silence for a hang.
    sendNotes();
    const event = toolEvent(message);
    const { signals = [] } = await handle(kit, conversation, event, byStdio);
    if (event.type !== 'tool_finished' || signals.length === 0 || advising >= maxAdvising) return;
    advising += 1;
    adviseOnTrigger(kit, conversation, { signals, call: event.call }, scopeOf(home))
      .then(() => sendNotes(turnLogOf(kit, conversation).takeNotes()))
      .catch((error: unknown) => kit.warn(`The watch failed: ${oneLine(String(error), 200)}`))
      .finally(() => advising--);
  }

  const underReview = () =>
    new Set([...running.values()].filter((it) => it.isReview).map((it) => it.session));

  async function settled(): Promise<void> {
    await queue;
    while (running.size > 0) await Promise.all(running.keys());
  }

  return {
    kitFor,
    tell,
    watch: (message: Incoming<'tool' | 'approval'>) =>
      inOrder(() => watch(message)).catch((error) => warn(message.session, describeError(error))),
    handle: (event: ConversationEvent) => inOrder(() => apply(event)),
    /** Takes in what other processes have stored, and advances one more conversation in any case. */
    refresh(session?: string | null): void {
      for (const it of known.values()) {
        const isStale = it.hasOffer || !it.next || hasChanged(base, it.next);
        if (it.session === session || (isStale && !isClosed(it) && it.loop === 'idle'))
          advanceSoon(it);
      }
    },
    /** A command may have withdrawn what was offered, or shown a note that is not offered yet. */
    renewOffers: () =>
      inOrder(async () => {
        for (const it of known.values()) {
          if (it.hasOffer || underReview().has(it.session)) await offer(it);
        }
      }),
    /** Ends when every event so far is stored. */
    caughtUp: () => queue,
    settled,
    underReview,
    /** Hermes is going, so each lead waits until its conversation is opened again. */
    async closeAll(): Promise<void> {
      for (const it of known.values()) {
        await handle(kitFor(it.latest), { host, session: it.session }, { type: 'closed' }, byStdio)
          .then(() => unlistSession(base, it.session))
          .catch((error) => tell(it.session, describeError(error)));
      }
    },
  };
}
