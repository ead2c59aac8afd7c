// The lines of JSON that the plugin and this process exchange.
import { EventEmitter, once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Offer } from '@advisor-kit/runtime/session/outbox';
import * as z from 'zod';

/** Both sides must speak the same one. The plugin has its own copy in child.py. */
export const protocolVersion = 1;

const location = { home: z.string(), cwd: z.string() };
/** `event` numbers what the plugin has said of one conversation. */
const about = {
  ...location,
  session: z.string(),
  event: z.number(),
  model: z.string(),
  /** `cli` for the classic command line, `once` for a single query, or Hermes's own word. */
  surface: z.string().default(''),
  working: z.boolean().default(false),
  /** The id that the conversation had before Hermes compressed it. */
  continues: z.string().nullish(),
};
const asked = { ...location, id: z.number(), session: z.string().nullable() };
const hostError = z.object({ name: z.string(), text: z.string(), status: z.unknown() });

export const incoming = z.discriminatedUnion('type', [
  /** With a prompt, a turn has started. */
  z.object({ type: z.literal('open'), ...about, prompt: z.unknown().optional() }),
  z.object({
    type: z.literal('turn'),
    ...about,
    id: z.string(),
    ending: z.enum(['finished', 'interrupted', 'error']),
    prompt: z.unknown(),
    reply: z.unknown(),
    context: z.object({ used: z.number(), window: z.number() }).optional().catch(undefined),
    messages: z.array(z.record(z.string(), z.unknown())),
  }),
  z.object({
    type: z.literal('delivered'),
    ...about,
    ids: z.array(z.string()),
    startsTurn: z.boolean(),
  }),
  z.object({ type: z.literal('command'), ...asked, arguments: z.string() }),
  z.object({
    type: z.literal('answer'),
    id: z.number(),
    result: z.unknown().optional(),
    error: hostError.optional(),
  }),
  z.object({ type: z.literal('closed'), ...about }),
  /** The agent calls the consult tool. */
  z.object({ type: z.literal('consult'), ...asked, arguments: z.record(z.string(), z.unknown()) }),
  /** A single query waits for its review, since Hermes exits next. */
  z.object({ type: z.literal('finish'), ...asked }),
  z.object({
    type: z.literal('tool'),
    ...location,
    session: z.string(),
    name: z.string(),
    input: z.unknown(),
    result: z.string(),
    failed: z.boolean(),
  }),
  /** An approval prompt has been open for a while, or is answered. */
  z.object({ type: z.literal('approval'), ...location, session: z.string(), open: z.boolean() }),
  z.object({ type: z.literal('close') }),
]);

export type Incoming<Type> = Extract<z.infer<typeof incoming>, { type: Type }>;
export type ConversationEvent = Incoming<'open' | 'turn' | 'delivered' | 'closed'>;
export type Answer = Pick<Incoming<'answer'>, 'result' | 'error'>;

type Request = { method: 'complete' | 'providers' | 'models' | 'pick' } & Record<string, unknown>;

type Outgoing =
  | { type: 'hello'; protocol: number }
  /** What to deliver next, as of `event`. Without ids, there is nothing. */
  | ({ type: 'offer'; session: string; event: number } & Offer)
  /** For the turn's next tool result, unless it is empty. */
  | { type: 'note'; session: string; text: string }
  | { type: 'notice'; session: string | null; text: string }
  /** How long the reply may take, where that is longer than a command's usual wait. */
  | { type: 'patience'; id: number; seconds: number }
  | { type: 'reply'; id: number; text: string }
  | ({ type: 'request'; id: number } & Request);

export type Link = ReturnType<typeof createLink>;

export function createLink(output: Writable) {
  const answers = new EventEmitter().setMaxListeners(0);
  let requests = 0;
  const send = (message: Outgoing) => void output.write(`${JSON.stringify(message)}\n`);
  // Hermes may be gone already. The end of its input then ends this process.
  output.on('error', () => {});

  return {
    send,
    answered: ({ id, ...answer }: Incoming<'answer'>) => answers.emit(`${id}`, answer),
    /** Asks Hermes for something. Undefined when the time runs out or the signal ends the wait. */
    async ask(request: Request, timeoutMs: number, signal: AbortSignal) {
      if (signal.aborted) return undefined;
      const id = ++requests;
      const late = new AbortController();
      const timer = setTimeout(() => late.abort(), timeoutMs);
      const answered = once(answers, `${id}`, { signal: AbortSignal.any([signal, late.signal]) });
      send({ ...request, type: 'request', id });
      const [answer]: Answer[] = await answered.catch(() => []);
      clearTimeout(timer);
      return answer;
    },
  };
}
