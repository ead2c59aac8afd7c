import { badInput, type Problem, plainText, stoppedByRule } from '@advisor-kit/core';
import {
  type Envelope,
  envelopeWord,
  formatEnvelope,
  herdrRules,
  type PeerKind,
  peerMessage,
  typeable,
} from '@advisor-kit/core/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { record } from '@advisor-kit/runtime/journal';
import { redact } from '@advisor-kit/runtime/redaction';
import { digest } from '@advisor-kit/runtime/store';
import { callerPane } from '../client/caller.js';
import type { Herdr } from '../client/connect.js';
import { findAgent, type TrackedAgent } from '../client/tracking.js';
import { deliver, forgetDelivery } from '../delivery/deliver.js';
import { senderKey } from '../delivery/follow-up.js';
import type { Proof } from '../delivery/proof.js';
import { transcriptCounter } from '../delivery/transcript-count.js';
import type { Delivery, Message } from '../delivery/types.js';
import { isAdvisorPane } from '../pair/pairs.js';
import { noteSent } from './outbox.js';

export interface PeerRequest {
  text: string;
  to: string;
  task: string;
  kind: PeerKind;
  from?: string;
  /** Seconds. */
  wait?: number;
  steer?: boolean;
  allowUnprofiled?: boolean;
}

export interface PeerResult {
  delivered: boolean;
  outcome: Delivery['outcome'];
  envelope: string;
  to: string;
  proof: Proof | null;
  error?: Problem;
}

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
  return { session: herdr.session, from: origin.pane_id, to, task, kind: request.kind };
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

export async function sendPeer(kit: Kit, herdr: Herdr, request: PeerRequest): Promise<PeerResult> {
  const body = (await redact(kit, plainText(request.text))).trim();
  if (!body) throw badInput('empty_message', 'The message has no text.', 'Write a message.');
  const target = await findAgent(herdr, request.to);
  const envelope = await addressed(kit, herdr, request, target);
  const text = typeable(peerMessage(envelope, body));
  const receipt = await receiptFor(herdr, envelope, text);
  const withdraw = await noteSent(kit, herdr, envelope, body);

  kit.progress(`Delivering to ${envelope.to}`);
  const delivery = await deliver(herdr, target, {
    text,
    receipt,
    countInTranscript: await transcriptCounter(kit, target, text),
    accept: acceptedStates(kit, request),
    unprofiled: request.allowUnprofiled,
    waitMs: request.wait === undefined ? undefined : request.wait * 1000,
  });
  const { outcome } = delivery;
  const line = formatEnvelope(envelope);
  const data = { ...envelope, ...delivery };
  await record(kit, {
    mode: 'peer',
    event: outcome,
    run: envelope.task,
    text: `${line} ${body}`,
    data,
  });

  const result = { outcome, envelope: line, to: target.identity.pane };
  if (outcome === 'not_sent') await withdraw();
  if (outcome !== 'delivered') {
    return { delivered: false, ...result, proof: null, error: delivery.problem };
  }
  await forgetDelivery(herdr, receipt.sender);
  if (delivery.warning) kit.warn(delivery.warning);
  return { delivered: true, ...result, proof: delivery.proof };
}
