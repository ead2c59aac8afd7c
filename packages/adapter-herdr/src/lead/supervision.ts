// One supervisor's working state, and the few ways in which it is stored.
import { isDeepStrictEqual } from 'node:util';
import { agentInPane } from '@advisor-kit/core/agents';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import type { Herdr } from '../connect.js';
import { type TrackedAgent, trackAgent } from '../tracking.js';
import { recordOf, type SupervisorRecord } from './record.js';
import { createTranscripts, type Transcripts } from './transcripts.js';

export const byHerdr = { driver: 'herdr', leadOnly: true } as const;

/** Whatever shows the lead to the user. */
export interface Display {
  /** `activity` is what the supervisor sees the worker do, as a sentence. */
  show(lead: LeadView, activity: string): void;
  notice(text: string): void;
  bell(): void;
}

export interface Supervision {
  kit: Kit;
  herdr: Herdr;
  display: Display;
  lead: LeadView;
  record: SupervisorRecord;
  worker: TrackedAgent;
  transcripts: Transcripts;
  /** For each subject, its present value and since when. Lost in a crash, which only delays. */
  timers: Map<string, { value: string; since: number }>;
  /** Sends in a row that Herdr has refused. */
  refusals: number;
}

export function startSupervision(
  kit: Kit,
  herdr: Herdr,
  lead: LeadView,
  display: Display,
): Supervision {
  const record = recordOf(lead);
  return {
    kit: { ...kit, cwd: lead.cwd, warn: display.notice, progress() {} },
    herdr,
    display,
    lead,
    record,
    worker: trackAgent(herdr, record.identity),
    transcripts: createTranscripts(kit, record.identity.kind),
    timers: new Map(),
    refusals: 0,
  };
}

/** The host's own session where it is known, so that review's notes are the ones its hooks see. */
export function conversationOf({ lead, record: { session, identity } }: Supervision): Conversation {
  const host = agentInPane(identity.kind)?.host;
  return session && host ? { host, session } : lead.conversation;
}

export async function save(
  supervision: Supervision,
  change: Partial<SupervisorRecord>,
): Promise<void> {
  const record = JSON.parse(JSON.stringify({ ...supervision.record, ...change }));
  if (isDeepStrictEqual(record, supervision.record)) return;
  await updateDriver(supervision.kit, supervision.lead.conversation, { record });
  supervision.record = record;
}

/** Milliseconds for which `subject` has had this value. */
export function lasted({ timers, herdr }: Supervision, subject: string, value: string): number {
  const now = herdr.clock.now();
  const timer = timers.get(subject);
  if (timer?.value === value) return now - timer.since;
  timers.set(subject, { value, since: now });
  return 0;
}
