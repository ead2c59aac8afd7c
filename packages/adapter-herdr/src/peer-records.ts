// What is stored of peer messages: what each pane has sent, and which still need their report.
import { formatLocalTime, oneLine, stoppedByRule } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { identifyProcess, isRunning } from '@advisor-kit/runtime/system/lock';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { connect, type Herdr, poll } from './connect.js';
import { type Envelope, formatEnvelope, peerKinds, sessionField } from './conventions.js';

const hourMs = 3_600_000;
const requestLifeMs = 7 * 24 * hourMs;
const keptEntries = 200;
/** From one pane, when an agent sends them. Two agents that answer each other stop here. */
export const messagesPerHour = 60;

const sentSchema = z.object({ at: z.number(), envelope: z.string(), opening: z.string() });

/** What each pane has sent, newest last, for `herdr verify`. */
const outboxes = defineDocuments({
  name: 'herdr-outboxes',
  version: 1,
  schema: z.object({ messages: z.array(sentSchema) }),
});

/** Noted before it is typed, since the receiver may check it at once. Returns the way to undo it. */
export async function noteSent(kit: Kit, herdr: Herdr, envelope: Envelope, body: string) {
  const id = `${herdr.socket} ${envelope.from}`;
  const at = herdr.clock.now();
  const note = { at, envelope: formatEnvelope(envelope), opening: body.slice(0, 1000) };
  await outboxes.update(kit, id, ({ messages } = { messages: [] }) => {
    const recent = messages.filter((sent) => at - sent.at < hourMs).length;
    if (kit.caller === 'agent' && recent >= messagesPerHour) {
      throw stoppedByRule(
        'peer_limit',
        `Pane ${envelope.from} has sent ${messagesPerHour} peer messages within an hour.`,
        'Stop the exchange, and tell the user where it stands.',
      );
    }
    return { messages: [...messages, note].slice(-keptEntries) };
  });
  return () =>
    outboxes.update(kit, id, ({ messages } = { messages: [] }) => ({
      messages: messages.filter((sent) => sent.at !== at || sent.envelope !== note.envelope),
    }));
}

export async function sentUnder(kit: Kit, { socket }: Herdr, envelope: Envelope) {
  const { messages = [] } = (await outboxes.read(kit, `${socket} ${envelope.from}`)) ?? {};
  return messages.filter((sent) => sent.envelope === formatEnvelope(envelope));
}

/** A move changes the first field and a restart the second. */
const peerSchema = z.object({ pane: z.string(), terminal: z.string() });
const replySchema = z.object({ envelope: z.string(), kind: z.enum(peerKinds), text: z.string() });

const requestSchema = z.object({
  from: peerSchema,
  to: peerSchema,
  task: z.string(),
  kind: z.enum(peerKinds),
  at: z.number(),
  opening: z.string(),
  /** A sender that waits is busy, so nothing can be typed into its pane: its reply is left here. */
  waiter: z.object({ pid: z.number(), birth: z.string() }).optional(),
  reply: replySchema.optional(),
});

type Peer = z.infer<typeof peerSchema>;
type Request = z.infer<typeof requestSchema>;
export type Reply = z.infer<typeof replySchema>;

const requests = defineDocuments({
  name: 'herdr-requests',
  version: 1,
  schema: z.object({ open: z.array(requestSchema) }),
});

const isSamePeer = (a: Peer, b: Peer) => a.pane === b.pane || a.terminal === b.terminal;
const isAwaited = ({ waiter }: Request) => waiter !== undefined && isRunning(waiter);
const unexpired = ({ clock }: Herdr, stored?: { open: Request[] }) =>
  (stored?.open ?? []).filter(({ at }) => clock.now() - at < requestLifeMs);

/** The request that one peer has made of another about a task, whether or not it is open. */
export function requestBetween(kit: Kit, herdr: Herdr, from: Peer, to: Peer, task: string) {
  const isThis = (it: Request) =>
    it.task === task && isSamePeer(it.from, from) && isSamePeer(it.to, to);
  const read = async () => unexpired(herdr, await requests.read(kit, herdr.socket)).find(isThis);

  /** Replaces or removes it under the lock. Returns it as it was. */
  async function change(edit: (old?: Request) => Request | undefined) {
    let before: Request | undefined;
    await requests.update(kit, herdr.socket, (stored) => {
      const open = unexpired(herdr, stored);
      before = open.find(isThis);
      const after = edit(before);
      const others = open.filter((it) => it !== before);
      return after === before ? stored : { open: others.concat(after ?? []).slice(-keptEntries) };
    });
    return before;
  }

  return {
    /** Noted before it is typed, since the reply may come at once. Returns the way to undo it. */
    async open(kind: Envelope['kind'], body: string, { waits }: { waits: boolean }) {
      const about = { kind, at: herdr.clock.now(), opening: oneLine(body, 200) };
      const waiter = waits ? identifyProcess() : undefined;
      const before = await change(() => ({ from, to, task, ...about, waiter }));
      return () => change(() => before);
    },
    close: () => change(() => undefined),
    hasReply: async () => (await read())?.reply !== undefined,
    /** Returns the reply if there is one. Only a report closes the request. */
    async stopWaiting() {
      const before = await change((it) =>
        it && it.reply?.kind !== 'report'
          ? { ...it, waiter: undefined, reply: undefined }
          : undefined,
      );
      return before?.reply;
    },
    /** True once a waiting sender has taken the reply. Otherwise it has to be typed. */
    async handOver(reply: Reply): Promise<boolean> {
      let isLeft = false;
      await change((it) => {
        isLeft = it !== undefined && !it.reply && isAwaited(it);
        return it && isLeft ? { ...it, reply } : it;
      });
      if (!isLeft) return false;
      // The sender may still be looking for proof of its own message, which can take 40 seconds.
      await poll(herdr, 45_000, () => read().then((it) => !it?.reply || !isAwaited(it)));
      return !(await change((it) => (it?.reply ? { ...it, reply: undefined } : it)))?.reply;
    },
  };
}

/** Oldest first, with each pane's present id. `status` is Herdr's word on who owes the report. */
export async function listRequests(kit: Kit, herdr: Herdr) {
  const agents = await herdr.client.agents();
  const agentAt = ({ pane, terminal }: Peer) =>
    agents.find((it) => it.terminal_id === terminal) ?? agents.find((it) => it.pane_id === pane);
  return unexpired(herdr, await requests.read(kit, herdr.socket))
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

export const requestsOperation = defineOperation({
  command: 'herdr requests',
  summary: 'List the peer messages that still need their report',
  input: z.object({ session: sessionField }),
  tool: { name: 'herdr_requests', readOnly: true },
  run: async (input, kit) => ({ requests: await listRequests(kit, await connect(kit, input)) }),
  render: ({ requests }) =>
    requests
      .map(({ from, to, task, kind, sentAt, opening, status, awaited }) => {
        const sent = `${kind} from ${from}${awaited ? ', which waits,' : ''} at ${formatLocalTime(sentAt)}`;
        return `${task}: ${to} (${status}) owes a report on the ${sent}.\n  ${opening}`;
      })
      .join('\n') || 'No request is open.',
});
