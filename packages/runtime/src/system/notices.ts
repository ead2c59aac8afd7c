// The one queue of lines for the user. Any mode adds to it, and the conversation's driver shows it.
import { type Conversation, conversationId } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { defineDocuments } from './documents.js';
import type { Kit } from './kit.js';

const schema = z.object({
  lines: z.array(z.string()),
  /** Where the lead stood when the user was last told. */
  standing: z.string().optional(),
});

export type Notices = z.infer<typeof schema>;

const queues = defineDocuments({ name: 'notices', version: 1, schema });
const none: Notices = { lines: [] };
const keptLines = 20;

export const noticesPath = (kit: Pick<Kit, 'home'>, conversation: Conversation): string =>
  queues.path(kit, conversationId(conversation));

export const readNotices = async (kit: Kit, conversation: Conversation): Promise<Notices> =>
  (await queues.read(kit, conversationId(conversation))) ?? none;

/** Returns the queue as it was before the change. */
export async function changeNotices(
  kit: Kit,
  conversation: Conversation,
  change: (current: Notices) => Notices,
): Promise<Notices> {
  let before = none;
  await queues.update(kit, conversationId(conversation), (current = none) => {
    before = current;
    return change(current);
  });
  return before;
}

export async function addNotices(kit: Kit, conversation: Conversation, added: readonly string[]) {
  if (added.length === 0) return;
  await changeNotices(kit, conversation, ({ lines, standing }) => ({
    lines: [...lines, ...added].slice(-keptLines),
    standing,
  }));
}

export const forgetNotices = (kit: Kit, conversation: Conversation): Promise<void> =>
  queues.remove(kit, conversationId(conversation));
