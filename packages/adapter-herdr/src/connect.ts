// A connection to one Herdr server, with the clock and the store that work on it needs.
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { inHostSandbox } from '@advisor-kit/runtime/system/explain';
import { tryLock } from '@advisor-kit/runtime/system/lock';
import { migrations } from '@advisor-kit/runtime/system/migrations/herdr-deliveries';
import * as z from 'zod';
import { createClient, ignoring, socketTransport, type Transport } from './client.js';
import { isSupportedHerdr, sessionOf, socketPath } from './conventions.js';

/** All waiting goes through a clock, so that a test can run hours in a moment. */
const systemClock = {
  now: () => Date.now(),
  sleep: (ms: number, signal?: AbortSignal): Promise<void> => sleep(ms, undefined, { signal }),
};

/** How the pane stood before typing. It holds digests, never the text. */
const markSchema = z.object({
  terminal: z.string(),
  sequence: z.number(),
  history: z.string(),
  lastPrompt: z.string().optional(),
  /** How many prompts on screen were this text already. */
  echoes: z.number(),
  /** What followed the latest prompt, when that prompt was this text. */
  response: z.object({ length: z.number(), digest: z.string() }).optional(),
  /** Whether the text's last words were on screen already. */
  hadEnding: z.boolean(),
  /** How often the transcript had the text already. Absent where it cannot be read. */
  inTranscript: z.number().optional(),
});

/** One try at typing a message. */
const attemptSchema = z.object({
  id: z.string(),
  /** When it began, or had its latest Enter. */
  at: z.number(),
  mark: markSchema,
  /** The box was seen to hold the text and nothing else. */
  seen: z.boolean(),
  /** The agent was seen to take something up. After that, no key is pressed again. */
  stirred: z.boolean(),
  /** The text outlasted the latest Enter, so it may have been erased rather than taken. */
  stuck: z.boolean().optional(),
  retyped: z.boolean(),
  enters: z.number(),
  proof: z.enum(['transcript', 'echo', 'box', 'status']).optional(),
});

export type Mark = z.infer<typeof markSchema>;
export type Attempt = z.infer<typeof attemptSchema>;

const attempts = defineDocuments({
  name: 'herdr-deliveries',
  version: 2,
  schema: attemptSchema,
  migrations,
});

/** What senders share across processes and crashes. */
export function deliveryStore(kit: Kit, socket: string) {
  const scoped = (key: string) => `herdr ${socket} ${key}`;
  return {
    tryLock: (name: string) => tryLock(kit, scoped(name)),
    read: (key: string) => attempts.read(kit, scoped(key)),
    write: (key: string, attempt: Attempt) => attempts.update(kit, scoped(key), () => attempt),
    remove: (key: string) => attempts.remove(kit, scoped(key)),
  };
}

interface ConnectOptions {
  /** A named Herdr session, instead of the one in the environment. */
  session?: string;
  socket?: string;
  transport?: Transport;
  clock?: typeof systemClock;
}

const outsideHerdr = (cause: string, hint = '') =>
  failed(
    'outside_herdr',
    `This is not running inside Herdr: ${cause}. Nothing was changed.`,
    `Run it in a Herdr pane, or carry on with the task without it.${hint}`,
  );

export type Herdr = Awaited<ReturnType<typeof connect>>;

export async function connect(kit: Kit, options: ConnectOptions = {}) {
  const { socket = socketPath(kit.env, options.session), clock = systemClock } = options;
  const client = createClient(options.transport ?? socketTransport(socket));
  const { version } = (await client.ping().catch(ignoring('herdr_unreachable'))) ?? {};
  if (version === undefined) {
    if (!inHostSandbox(kit.env)) throw outsideHerdr(`no server answers at ${socket}`);
    const remedy = 'Use the advisor-kit MCP tools, which run outside it.';
    throw failed('sandboxed', "The Codex sandbox keeps this shell from Herdr's socket.", remedy);
  }
  if (!isSupportedHerdr(version)) {
    throw failed(
      'unsupported_herdr',
      `Herdr ${version} is too old: a prompt could answer an open dialog.`,
      `Update Herdr to ${herdrRules.minimumVersion} or later, and restart its server.`,
    );
  }
  const store = deliveryStore(kit, socket);
  return { socket, session: sessionOf(socket), version, client, clock, store, signal: kit.signal };
}

export const inheritedPane = ({ env }: Kit) =>
  env.HERDR_ENV === '1' ? env.HERDR_PANE_ID : undefined;

/** Connects, for a caller that is in a pane or names one. A host may hide the variables. */
export async function connectFromPane(
  kit: Kit,
  { pane, flag = '--pane', session }: { pane?: string; flag?: string; session?: string },
): Promise<Herdr> {
  if (pane || inheritedPane(kit)) return connect(kit, { session });
  const hint = ` If you are in Herdr and your host hides its variables, name your pane with ${flag}.`;
  throw outsideHerdr('HERDR_ENV and HERDR_PANE_ID are not set', hint);
}

/**
 * The first result of `check` that is not false or undefined, or undefined when the time is up.
 * The last check starts after the deadline, so a stall in this process cannot pass for a timeout.
 */
export async function poll<T>(
  { clock, signal }: Herdr,
  timeoutMs: number,
  check: () => Promise<T | false | undefined>,
  intervalMs = 500,
): Promise<T | undefined> {
  const deadline = clock.now() + timeoutMs;
  for (;;) {
    const isLast = clock.now() >= deadline;
    const result = await check();
    if (result || isLast) return result || undefined;
    await clock.sleep(intervalMs, signal);
  }
}
