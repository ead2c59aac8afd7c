import { stoppedByRule } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import type { Herdr } from '../client/connect.js';
import { type Envelope, formatEnvelope } from '../conventions.js';

const { messagesPerHour, remembered } = herdrRules.peer;
const hour = 3_600_000;

const sentSchema = z.object({ at: z.number(), envelope: z.string(), opening: z.string() });
export type Sent = z.infer<typeof sentSchema>;

/** What each pane has sent, newest last. */
const outboxes = defineDocuments({
  name: 'herdr-outboxes',
  version: 1,
  schema: z.object({ messages: z.array(sentSchema) }),
});
const idOf = ({ socket }: Herdr, { from }: Envelope) => `${socket} ${from}`;

/**
 * Noted before it is typed, since the receiver may check it at once. Returns the way to take the
 * note back.
 */
export async function noteSent(kit: Kit, herdr: Herdr, envelope: Envelope, body: string) {
  const at = herdr.clock.now();
  const opening = body.slice(0, remembered.characters);
  const note = { at, envelope: formatEnvelope(envelope), opening };
  await outboxes.update(kit, idOf(herdr, envelope), ({ messages } = { messages: [] }) => {
    const recent = messages.filter((sent) => at - sent.at < hour).length;
    if (kit.caller === 'agent' && recent >= messagesPerHour) {
      throw stoppedByRule(
        'peer_limit',
        `Pane ${envelope.from} has sent ${messagesPerHour} peer messages within an hour.`,
        'Stop the exchange, and tell the user where it stands.',
      );
    }
    return { messages: [...messages, note].slice(-remembered.messages) };
  });
  return () =>
    outboxes.update(kit, idOf(herdr, envelope), (outbox) => ({
      messages: (outbox?.messages ?? []).filter(
        (sent) => sent.at !== at || sent.envelope !== note.envelope,
      ),
    }));
}

export async function sentUnder(kit: Kit, herdr: Herdr, envelope: Envelope): Promise<Sent[]> {
  const line = formatEnvelope(envelope);
  const { messages = [] } = (await outboxes.read(kit, idOf(herdr, envelope))) ?? {};
  return messages.filter((sent) => sent.envelope === line);
}
