import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { inCodexSandbox } from '@advisor-kit/runtime/advisor/failures';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { type Lock, tryLock } from '@advisor-kit/runtime/system/lock';
import * as z from 'zod';
import { sessionOf, socketPath } from './address.js';
import {
  type Client,
  createClient,
  herdrCodeOf,
  socketTransport,
  type Transport,
} from './client.js';
import { isSupportedHerdr } from './conventions.js';

/** All waiting goes through this, so that a test can run hours in a moment. */
export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Rejects when the signal aborts. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }),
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

/** What senders share across processes and crashes. */
export interface Ledger {
  tryLock(name: string): Promise<Lock | undefined>;
  read(key: string): Promise<Attempt | undefined>;
  write(key: string, attempt: Attempt): Promise<void>;
  remove(key: string): Promise<void>;
}

function fromVersion1(attempt: unknown): unknown {
  const { witnessed, ...mark } = Object(Object(attempt).mark);
  return { ...Object(attempt), mark: { ...mark, inTranscript: witnessed } };
}

const attempts = defineDocuments({
  name: 'herdr-deliveries',
  version: 2,
  schema: attemptSchema,
  migrations: { 1: fromVersion1 },
});

export function fileLedger(kit: Kit, socket: string): Ledger {
  const scoped = (key: string) => `herdr ${socket} ${key}`;
  return {
    tryLock: (name) => tryLock(kit, scoped(name)),
    read: (key) => attempts.read(kit, scoped(key)),
    write: async (key, attempt) => void (await attempts.update(kit, scoped(key), () => attempt)),
    remove: (key) => attempts.remove(kit, scoped(key)),
  };
}

/** One Herdr server, and the side effects that work with it needs. */
export interface Herdr {
  socket: string;
  session: string;
  version: string;
  client: Client;
  clock: Clock;
  ledger: Ledger;
  signal: AbortSignal;
}

export interface Connection {
  /** A named Herdr session, instead of the one in the environment. */
  session?: string;
  socket?: string;
  transport?: Transport;
  clock?: Clock;
  ledger?: Ledger;
}

export const outsideHerdr = (cause: string, hint = '') =>
  failed(
    'outside_herdr',
    `This is not running inside Herdr: ${cause}. Nothing was changed.`,
    `Run it in a Herdr pane, or carry on with the task without it.${hint}`,
  );

export async function connect(kit: Kit, connection: Connection = {}): Promise<Herdr> {
  const socket = connection.socket ?? socketPath(kit.env, connection.session);
  const client = createClient(connection.transport ?? socketTransport(socket));
  const { version } = await client.ping().catch((error: unknown) => {
    if (herdrCodeOf(error) !== 'unreachable') throw error;
    if (inCodexSandbox(kit.env)) {
      const remedy = 'Use the advisor-kit MCP tools, which run outside it.';
      throw failed('sandboxed', "The Codex sandbox keeps this shell from Herdr's socket.", remedy);
    }
    throw outsideHerdr(`no server answers at ${socket}`);
  });
  if (!isSupportedHerdr(version)) {
    throw failed(
      'unsupported_herdr',
      `Herdr ${version} is too old: a prompt could answer an open dialog.`,
      `Update Herdr to ${herdrRules.minimumVersion} or later, and restart its server.`,
    );
  }
  return {
    socket,
    session: sessionOf(socket),
    version,
    client,
    clock: connection.clock ?? systemClock,
    ledger: connection.ledger ?? fileLedger(kit, socket),
    signal: kit.signal,
  };
}
