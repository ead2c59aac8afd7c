import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments, type Lock, tryLock } from '@advisor-kit/runtime/store';
import * as z from 'zod';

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
