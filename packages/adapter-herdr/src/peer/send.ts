import { badInput, type Problem, plainText, stoppedByRule } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { record } from '@advisor-kit/runtime/journal';
import { redact } from '@advisor-kit/runtime/redaction';
import { digest } from '@advisor-kit/runtime/store';
import { callerPane } from '../client/caller.js';
import type { Herdr } from '../client/connect.js';
import { findAgent, type TrackedAgent } from '../client/tracking.js';
import {
  type Envelope,
  envelopeWord,
  formatEnvelope,
  type PeerKind,
  peerMessage,
  typeable,
} from '../conventions.js';
import { deliver, forgetDelivery } from '../delivery/deliver.js';
import { senderKey } from '../delivery/follow-up.js';
import type { Proof } from '../delivery/proof.js';
import { transcriptCounter } from '../delivery/transcript-count.js';
import type { Delivery, Message } from '../delivery/types.js';
import { isAdvisorPane } from '../pair/pairs.js';
import { noteSent } from './outbox.js';
import {
  awaitReply,
  closeRequest,
  handOver,
  openRequest,
  type Reply,
  stopWaiting,
} from './requests.js';

export interface PeerRequest {
  text: string;
  to: string;
  task: string;
  kind: PeerKind;
  from?: string;
  /** Seconds. */
  wait?: number;
  /** Seconds. */
  awaitReport?: number;
  steer?: boolean;
  allowUnprofiled?: boolean;
}

export interface PeerResult {
  delivered: boolean;
  outcome: Delivery['outcome'];
  envelope: string;
  to: string;
  proof: Proof | typeof handedOver.proof | null;
  /** What the peer sent back while the sender waited: its report, or a question of its own. */
  reply?: Reply;
  error?: Problem;
}

const handedOver = { outcome: 'delivered', proof: 'awaited' } as const;

async function addressed(kit: Kit, herdr: Herdr, request: PeerRequest, target: TrackedAgent) {
  const { pane: to, terminal } = target.identity;
  const claim = { pane: request.from, flag: '--from', notTerminal: terminal };
  const origin = await callerPane(kit, herdr, claim);
  if (origin.terminal_id === terminal) {
    const remedy = 'Name another agent with --to, or your real pane with --from.';
    throw badInput('send_to_self', `Pane ${to} is the sender's own.`, remedy);
  }
  if (await isAdvisorPane(kit, herdr, target.identity)) {
    const remedy = 'Use `advisor herdr ask`, which keeps to the budget.';
    throw stoppedByRule('advisor_pane', `Pane ${to} is an advisor, which is not a peer.`, remedy);
  }
  if (!origin.agent) kit.warn(`Pane ${origin.pane_id} runs no agent, so no report can reach it.`);
  const task = envelopeWord(await redact(kit, request.task));
  const from = { pane: origin.pane_id, terminal: origin.terminal_id };
  return {
    envelope: { session: herdr.session, from: from.pane, to, task, kind: request.kind },
    exchange: { from, to: { pane: to, terminal }, task },
  };
}

/** While an attempt is unconfirmed, the same message again only looks for proof of that one. */
async function receiptFor(herdr: Herdr, { from, to }: Envelope, text: string) {
  const sender = `peer ${from} ${to}`;
  const earlier = await herdr.ledger.read(senderKey(sender));
  const age = herdr.clock.now() - (earlier?.at ?? herdr.clock.now());
  if (age > herdrRules.delivery.unconfirmedMinutes * 60_000) await forgetDelivery(herdr, sender);
  return { sender, id: digest(text) };
}

/** A pane that its user stopped, or that is out of quota, is the user's to start again. */
const acceptedStates = (kit: Kit, { steer }: PeerRequest): Message['accept'] => [
  'error',
  ...(kit.caller === 'user' ? (['interrupted', 'usage_limit'] as const) : []),
  ...(steer ? (['working'] as const) : []),
];

interface Outgoing {
  envelope: Envelope;
  body: string;
  target: TrackedAgent;
}

async function typeIn(kit: Kit, herdr: Herdr, request: PeerRequest, outgoing: Outgoing) {
  const { envelope, body, target } = outgoing;
  const text = typeable(peerMessage(envelope, body));
  const receipt = await receiptFor(herdr, envelope, text);
  const delivery = await deliver(herdr, target, {
    text,
    receipt,
    countInTranscript: await transcriptCounter(kit, target, text),
    accept: acceptedStates(kit, request),
    unprofiled: request.allowUnprofiled,
    waitMs: request.wait === undefined ? undefined : request.wait * 1000,
  });
  if (delivery.outcome === 'delivered') await forgetDelivery(herdr, receipt.sender);
  return delivery;
}

async function resultOf(
  kit: Kit,
  { envelope, body, target }: Outgoing,
  delivery: Delivery | typeof handedOver,
): Promise<PeerResult> {
  const { outcome } = delivery;
  const line = formatEnvelope(envelope);
  const entry = { run: envelope.task, text: `${line} ${body}`, data: { ...envelope, ...delivery } };
  await record(kit, { mode: 'peer', event: outcome, ...entry });
  const result = { outcome, envelope: line, to: target.identity.pane };
  if (outcome !== 'delivered') {
    return { delivered: false, ...result, proof: null, error: delivery.problem };
  }
  if ('warning' in delivery && delivery.warning) kit.warn(delivery.warning);
  return { delivered: true, ...result, proof: delivery.proof };
}

export async function sendPeer(kit: Kit, herdr: Herdr, request: PeerRequest): Promise<PeerResult> {
  const { kind, awaitReport: seconds } = request;
  const { needsReport } = herdrRules.peer.kinds[kind];
  if (seconds && !needsReport) {
    throw badInput('bad_input', `A ${kind} gets no report.`, 'Leave out --await-report.');
  }
  const body = (await redact(kit, plainText(request.text))).trim();
  if (!body) throw badInput('empty_message', 'The message has no text.', 'Write a message.');
  const target = await findAgent(herdr, request.to);
  const { envelope, exchange } = await addressed(kit, herdr, request, target);
  const outgoing = { envelope, body, target };
  // Refuses a message that is too long before anything is noted.
  typeable(peerMessage(envelope, body));
  const answered = { ...exchange, from: exchange.to, to: exchange.from };
  const reply = { envelope: formatEnvelope(envelope), kind, text: body };
  const notes: (() => Promise<unknown>)[] = [await noteSent(kit, herdr, envelope, body)];
  let result: PeerResult | undefined;
  try {
    const waits = seconds !== undefined;
    if (needsReport) notes.push(await openRequest(kit, herdr, exchange, { kind, body, waits }));
    kit.progress(`Delivering to ${envelope.to}`);
    const isTaken = await handOver(kit, herdr, answered, reply);
    const delivery = isTaken ? handedOver : await typeIn(kit, herdr, request, outgoing);
    if (delivery.outcome === 'not_sent') for (const withdraw of notes) await withdraw();
    if (delivery.outcome === 'delivered' && !needsReport) await closeRequest(kit, herdr, answered);
    result = await resultOf(kit, outgoing, delivery);
    if (seconds && result.delivered) {
      kit.progress(`Waiting for the report from ${envelope.to}`);
      result.error = await awaitReply(kit, herdr, exchange, { peer: target, seconds });
    }
    return result;
  } finally {
    const taken = seconds ? await stopWaiting(kit, herdr, exchange) : undefined;
    // A reply can come in the moment that the time runs out.
    if (taken && result) Object.assign(result, { reply: taken, error: undefined });
  }
}
