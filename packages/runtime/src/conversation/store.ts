// Where a conversation's lead and outbox are stored, and how its other names lead there.
import { conversationSchema, leadSchema, type StoredConversation } from '@advisor-kit/core/lead';
import type { Conversation } from '@advisor-kit/core/turn';
import * as z from 'zod';
import type { Kit } from '../platform/kit.js';
import { defineDocuments } from '../platform/store/document.js';

/** It only adds optional fields, which 0.1.0 would drop if it took the file for its own. */
const secondVersion = { version: 2, migrations: { 1: (data: unknown) => data } };

/** Keyed by session id alone, because `lead start --session` may not know the host. */
export const conversations = defineDocuments({
  name: 'conversations',
  ...secondVersion,
  schema: conversationSchema,
});

/** A pane's key, or a session id learned later, pointing at the session that keys the conversation. */
export const aliases = defineDocuments({
  name: 'conversation-names',
  version: 1,
  schema: z.object({ name: z.string(), session: z.string() }),
});

/** Ended leads whose conversation has since had another. */
export const pastLeads = defineDocuments({
  name: 'past-leads',
  ...secondVersion,
  schema: z.object({ conversation: conversationSchema.shape.conversation, lead: leadSchema }),
});

export const unknownHost = 'unknown';

export const keyOf = async (kit: Kit, name: string): Promise<string> =>
  (await aliases.read(kit, name))?.session ?? name;

export const readConversation = async (
  kit: Kit,
  { session }: Conversation,
): Promise<StoredConversation | undefined> => conversations.read(kit, await keyOf(kit, session));

export const emptyConversation = ({ host, session }: Conversation): StoredConversation => ({
  conversation: { host, session },
  messages: 0,
  seenTurns: [],
});

/** If none of these files exists, the session has never had a lead or a message. */
export const conversationFiles = (kit: Pick<Kit, 'home'>, session: string): string[] => [
  conversations.path(kit, session),
  aliases.path(kit, session),
];
