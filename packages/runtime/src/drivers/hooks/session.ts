// What the hooks of one conversation, each a process of its own, know in common.
import * as z from 'zod';
import type { Kit } from '../../platform/kit.js';
import { defineDocuments } from '../../platform/store/document.js';
import { digest } from '../../platform/store/files.js';

const schema = z.object({
  /** The host has opened the conversation and taken no prompt, whatever the transcript ends with. */
  opened: z.boolean().optional(),
  /** A prompt was taken while this turn was the last, so the worker is busy until another ends. */
  promptedAfter: z.string().optional(),
  /** The `promptMark` of the user's newest prompt, until a Stop hook has looked for it in a turn. */
  awaited: z.string().optional(),
  /** The message that a Stop hook answered with, until the transcript shows it. */
  handed: z.string().optional(),
  /** The last turn that the conversation was given. */
  recorded: z.string().optional(),
  /** Messages handed to the host's queue that the prompt hook has not seen yet. */
  wakes: z.array(
    z.object({ id: z.string(), from: z.string(), text: z.string(), stale: z.boolean() }),
  ),
  /** A doorbell is on its way. */
  rung: z.boolean().optional(),
  /** Left by 0.1.0, and shown with the next news. New ones go to the conversation's queue. */
  notices: z.array(z.string()),
  /** Left by 0.1.0, and not read. */
  told: z.string().optional(),
  /** A lead's waiter has started and not said goodbye, so the next one knows that it was killed. */
  served: z.boolean().optional(),
  /** The waiter's last failure, which is told only once. */
  failure: z.string().optional(),
});

export type Session = z.infer<typeof schema>;

export const sessions = defineDocuments({ name: 'hook-sessions', version: 1, schema });

const empty: Session = { wakes: [], notices: [] };

export const readSession = async (kit: Kit, session: string): Promise<Session> =>
  (await sessions.read(kit, session)) ?? empty;

/** Returns the state as it was before the change. */
export async function changeSession(
  kit: Kit,
  session: string,
  change: Partial<Session> | ((current: Session) => Partial<Session>),
): Promise<Session> {
  const changed = (current: Session) => ({
    ...current,
    ...(typeof change === 'function' ? change(current) : change),
  });
  let before = await readSession(kit, session);
  // Most changes change nothing, and those need no lock.
  if (JSON.stringify(changed(before)) === JSON.stringify(before)) return before;
  await sessions.update(kit, session, (current = empty) => {
    before = current;
    return changed(current);
  });
  return before;
}

/** Enough to find a prompt again in a transcript, without keeping its words. */
export const promptMark = (prompt: string): string =>
  digest(prompt.trim().slice(0, 40).split('\n')[0]?.trim() ?? '');

export const stopHookLock = (session: string) => `stop-hook/${session}`;
