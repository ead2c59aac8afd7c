// What the supervisor stores with its lead, so that its successor carries on where it died.
import { failed } from '@advisor-kit/core';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import { digest } from '@advisor-kit/runtime/system/files';
import * as z from 'zod';
import { type Identity, identitySchema, terminalName } from '../tracking.js';

/** How a prompt begins. Like every mark here it is a digest, so no screen text is stored. */
const opening = z.object({ length: z.number(), digest: z.string() });

/** The conversation as it stood when the supervisor last dealt with it. */
const handled = z.object({
  state: z.string(),
  ending: z.string(),
  prompt: opening.optional(),
  terminal: z.string(),
  sequence: z.number(),
  /** The transcript's id for that turn. */
  turn: z.string().optional(),
});

const cursor = z.object({
  /** Rises with each handled turn, and tells two turns with the same words apart. */
  count: z.number(),
  handled: handled.optional(),
  /** A turn that is known to have begun since. */
  begun: z.object({ by: z.enum(['user', 'kit', 'host']), prompt: opening.optional() }).optional(),
  /** Prompts in a row that got no reply. */
  lost: z.number(),
});

const recordSchema = z.object({
  version: z.literal(1),
  socket: z.string(),
  identity: identitySchema,
  /** The host's session, once its transcript, if it keeps one, has agreed with the screen. */
  session: z.string().optional(),
  /** The session of the agent that started the lead. */
  caller: z.string().optional(),
  cursor,
  /** A supervisor has run before. */
  supervised: z.boolean().optional(),
  /** The hold that the user was last alerted to. */
  told: z.string().optional(),
});

export type Opening = z.infer<typeof opening>;
export type Cursor = z.infer<typeof cursor>;
export type SupervisorRecord = z.infer<typeof recordSchema>;

export function recordOf({ id, driver }: LeadView): SupervisorRecord {
  const parsed = recordSchema.safeParse(driver.record);
  if (parsed.success) return parsed.data;
  throw failed(
    'unreadable_lead',
    `${id} was not started in Herdr by this version of advisor-kit.`,
    `End it with \`advisor lead stop ${id}\`, and start another.`,
  );
}

/** Names the lead's conversation for good, wherever its pane goes. */
export const conversationKey = (socket: string, { pane, terminal, process }: Identity): string =>
  `${pane}@${digest(`${socket} ${terminal} ${process}`).slice(0, 6)}`;

/** A restart keeps the first and a move keeps the second, so neither admits a second lead. */
export const paneNames = (socket: string, identity: Identity): string[] => [
  `pane ${identity.pane} ${socket}`,
  terminalName(socket, identity),
];
