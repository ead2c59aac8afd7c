// Where a conversation's lead and outbox are stored, and how its other names lead there.

import type { Conversation } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { conversationSchema, leadSchema, type StoredConversation } from '../lead/state.js';
import { restored } from '../lead/step.js';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';
import { backupMigrations, migrations } from '../system/migrations/conversations.js';

/** Keyed by session id alone, because `lead start --session` may not know the host. */
export const conversations = defineDocuments({
  name: 'conversations',
  version: 4,
  migrations,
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
  version: 3,
  migrations,
  schema: z.object({ conversation: conversationSchema.shape.conversation, lead: leadSchema }),
});

/** A conversation with a lead, as of its last milestone. It stands in for a damaged one. */
export const backups = defineDocuments({
  name: 'conversation-backups',
  version: 3,
  migrations: backupMigrations,
  schema: conversationSchema,
});

export const unknownHost = 'unknown';

export const keyOf = async (kit: Kit, name: string): Promise<string> =>
  (await aliases.read(kit, name))?.session ?? name;

export async function readBackup(kit: Kit, key: string): Promise<StoredConversation | undefined> {
  const backup = await backups.read(kit, key);
  return backup && restored(backup, kit.now());
}

export async function readConversation(kit: Kit, { session }: Conversation) {
  const key = await keyOf(kit, session);
  return (await conversations.read(kit, key)) ?? readBackup(kit, key);
}

export async function listConversations(kit: Kit): Promise<StoredConversation[]> {
  const whole = await conversations.list(kit);
  const lost = await backups.list(kit, { missingFrom: conversations });
  return [...whole, ...lost.map((backup) => restored(backup, kit.now()))];
}

export const emptyConversation = ({ host, session }: Conversation): StoredConversation => ({
  conversation: { host, session },
  messages: 0,
  seenTurns: [],
});
