import {
  formatDuration,
  isAdvisorError,
  oneLine,
  type Problem,
  stoppedByRule,
} from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { identifyProcess, isRunning } from '@advisor-kit/runtime/system/lock';
import * as z from 'zod';
import type { Herdr } from './connect.js';
import { type Envelope, formatEnvelope, peerKinds } from './conventions.js';
import type { TrackedAgent } from './tracking.js';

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

// Messages that still need their report. A sender that waits for one is busy, so nothing can be
// typed into its pane: the reply is left here, and becomes the output of the waiting command.

const { openRequests: rules } = herdrRules.peer;
const { waitPollMilliseconds, stallSeconds } = herdrRules.delivery;

/** A move changes the first and a restart the second. */
const endSchema = z.object({ pane: z.string(), terminal: z.string() });
const replySchema = z.object({ envelope: z.string(), kind: z.enum(peerKinds), text: z.string() });

const requestSchema = z.object({
  from: endSchema,
  to: endSchema,
  task: z.string(),
  kind: z.enum(peerKinds),
  at: z.number(),
  opening: z.string(),
  waiter: z.object({ pid: z.number(), birth: z.string() }).optional(),
  reply: replySchema.optional(),
});

type End = z.infer<typeof endSchema>;
type Request = z.infer<typeof requestSchema>;
export type Reply = z.infer<typeof replySchema>;
/** Who asked whom, and about what. */
export type Exchange = Pick<Request, 'from' | 'to' | 'task'>;

const requests = defineDocuments({
  name: 'herdr-requests',
  version: 1,
  schema: z.object({ open: z.array(requestSchema) }),
});

const isSameEnd = (a: End, b: End) => a.pane === b.pane || a.terminal === b.terminal;
const isAbout = (it: Request, { from, to, task }: Exchange) =>
  it.task === task && isSameEnd(it.from, from) && isSameEnd(it.to, to);
const isAwaited = ({ waiter }: Request) => waiter !== undefined && isRunning(waiter);

const current = ({ clock }: Herdr, open: Request[] = []) =>
  open.filter(({ at }) => clock.now() - at < rules.days * 86_400_000);
const stored = async (kit: Kit, herdr: Herdr) =>
  current(herdr, (await requests.read(kit, herdr.socket))?.open);
const find = async (kit: Kit, herdr: Herdr, exchange: Exchange) =>
  (await stored(kit, herdr)).find((it) => isAbout(it, exchange));

/** Replaces or removes one request under the lock. Returns it as it was. */
async function change(
  kit: Kit,
  herdr: Herdr,
  exchange: Exchange,
  edit: (old?: Request) => Request | undefined,
): Promise<Request | undefined> {
  let before: Request | undefined;
  await requests.update(kit, herdr.socket, (old) => {
    const open = current(herdr, old?.open);
    before = open.find((it) => isAbout(it, exchange));
    const after = edit(before);
    if (after === before) return old;
    const others = open.filter((it) => it !== before);
    return { open: [...others, ...(after ? [after] : [])].slice(-rules.kept) };
  });
  return before;
}

/** Noted before it is typed, since the reply may come at once. Returns the way to take it back. */
export async function openRequest(
  kit: Kit,
  herdr: Herdr,
  exchange: Exchange,
  { kind, body, waits }: { kind: Envelope['kind']; body: string; waits: boolean },
) {
  const about = { kind, at: herdr.clock.now(), opening: oneLine(body, rules.characters) };
  const waiter = waits ? identifyProcess() : undefined;
  const before = await change(kit, herdr, exchange, () => ({ ...exchange, ...about, waiter }));
  return () => change(kit, herdr, exchange, () => before);
}

export const closeRequest = (kit: Kit, herdr: Herdr, exchange: Exchange) =>
  change(kit, herdr, exchange, () => undefined);

/** Ends the wait, with the reply if there is one. Only a report closes the request. */
export async function stopWaiting(kit: Kit, herdr: Herdr, exchange: Exchange) {
  const before = await change(kit, herdr, exchange, (it) =>
    it && it.reply?.kind !== 'report' ? { ...it, waiter: undefined, reply: undefined } : undefined,
  );
  return before?.reply;
}

/** True once a waiting sender has taken the reply. Otherwise it has to be typed. */
export async function handOver(kit: Kit, herdr: Herdr, exchange: Exchange, reply: Reply) {
  const { clock, signal } = herdr;
  let isLeft = false;
  await change(kit, herdr, exchange, (it) => {
    if (!it || it.reply || !isAwaited(it)) return it;
    isLeft = true;
    return { ...it, reply };
  });
  if (!isLeft) return false;
  const deadline = clock.now() + stallSeconds * 1000;
  while (clock.now() < deadline && (await find(kit, herdr, exchange))?.reply) {
    await clock.sleep(waitPollMilliseconds, signal);
  }
  const last = await change(kit, herdr, exchange, (it) =>
    it?.reply ? { ...it, reply: undefined } : it,
  );
  return !last?.reply;
}

/** Returns when the peer has replied, or with the reason why it has not. */
export async function awaitReply(
  kit: Kit,
  herdr: Herdr,
  exchange: Exchange,
  { peer, seconds }: { peer: TrackedAgent; seconds: number },
): Promise<Problem | undefined> {
  const { clock, signal } = herdr;
  const deadline = clock.now() + seconds * 1000;
  while (!(await find(kit, herdr, exchange))?.reply) {
    if (clock.now() >= deadline) {
      return {
        code: 'no_report',
        message: `No report came within ${formatDuration(seconds * 1000)}.`,
        remedy: 'Do not send it again. End your turn, and the report will arrive as a prompt.',
      };
    }
    try {
      await peer.look();
    } catch (error) {
      if (!isAdvisorError(error) || error.code !== 'agent_gone') throw error;
      return { code: error.code, message: error.message, remedy: error.remedy };
    }
    await clock.sleep(waitPollMilliseconds, signal);
  }
  return undefined;
}

/** Oldest first, with each pane's present id. `status` is Herdr's word on who owes the report. */
export async function listRequests(kit: Kit, herdr: Herdr) {
  const agents = await herdr.client.agents();
  const agentAt = ({ pane, terminal }: End) =>
    agents.find((it) => it.terminal_id === terminal) ?? agents.find((it) => it.pane_id === pane);
  return (await stored(kit, herdr))
    .toSorted((a, b) => a.at - b.at)
    .map((it) => ({
      from: agentAt(it.from)?.pane_id ?? it.from.pane,
      to: agentAt(it.to)?.pane_id ?? it.to.pane,
      task: it.task,
      kind: it.kind,
      sentAt: new Date(it.at).toISOString(),
      opening: it.opening,
      status: agentAt(it.to)?.agent_status ?? 'gone',
      awaited: isAwaited(it),
    }));
}
