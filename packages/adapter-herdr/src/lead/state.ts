// What a supervisor knows: the record that is stored with its lead, and its working state.
import { failed } from '@advisor-kit/core';
import { agentInPane } from '@advisor-kit/core/agents';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import * as z from 'zod';
import { cursorSchema } from '../chat.js';
import type { Herdr } from '../connect.js';
import { type Identity, identitySchema, terminalName, trackAgent } from '../panes.js';
import { createTranscripts } from '../transcripts.js';
import type { Display } from './view.js';

/** Lets a new supervisor carry on where the last one died. */
const recordSchema = z.object({
  version: z.literal(1),
  socket: z.string(),
  identity: identitySchema,
  /** The host's session, once its transcript, if it keeps one, has agreed with the screen. */
  session: z.string().optional(),
  /** The session of the agent that started the lead. */
  caller: z.string().optional(),
  cursor: cursorSchema,
  /** A supervisor has run before. */
  supervised: z.boolean().optional(),
  /** A digest of what the user was last alerted to. */
  told: z.string().optional(),
});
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

/** A restart keeps the first name and a move keeps the second, so neither admits a second lead. */
export const paneNames = (socket: string, identity: Identity): string[] => [
  `pane ${identity.pane} ${socket}`,
  terminalName(socket, identity),
];

export const driverOptions = { driver: 'herdr', leadOnly: true } as const;

export type Supervisor = ReturnType<typeof createSupervisor>;

export function createSupervisor(kit: Kit, herdr: Herdr, lead: LeadView, display: Display) {
  const record = recordOf(lead);
  return {
    kit: { ...kit, cwd: lead.cwd, warn: display.notice, progress() {} } as Kit,
    herdr,
    display,
    lead,
    record,
    worker: trackAgent(herdr, record.identity),
    transcripts: createTranscripts(kit, record.identity.kind),
    /** For each subject, its present value and since when. Lost in a crash, which only delays. */
    timers: new Map<string, { value: string; since: number }>(),
    /** Sends in a row that Herdr has refused. */
    refusals: 0,
    /** The host's own session where it is known, so that its hooks see the same review notes. */
    get conversation(): Conversation {
      const { session, identity } = this.record;
      const host = agentInPane(identity.kind)?.host;
      return session && host ? { host, session } : lead.conversation;
    },
    async save(change: Partial<SupervisorRecord>): Promise<void> {
      const json = JSON.stringify({ ...this.record, ...change });
      if (json === JSON.stringify(this.record)) return;
      await updateDriver(this.kit, lead.conversation, { record: JSON.parse(json) });
      this.record = JSON.parse(json);
    },
    /** For how many milliseconds `subject` had had this value at the time `at`. */
    lasted(subject: string, value: string, at = herdr.clock.now()): number {
      const timer = this.timers.get(subject);
      if (timer?.value === value) return at - timer.since;
      this.timers.set(subject, { value, since: herdr.clock.now() });
      return 0;
    },
  };
}
