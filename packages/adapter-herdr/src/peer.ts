import {
  badInput,
  formatLocalTime,
  isAdvisorError,
  type Problem,
  plainText,
  stoppedByRule,
} from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { digest } from '@advisor-kit/runtime/system/files';
import { record } from '@advisor-kit/runtime/system/journal';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { folderOf, ignoreHerdrError } from './client.js';
import type { Herdr } from './connect.js';
import {
  type Envelope,
  envelopeWord,
  formatEnvelope,
  type PeerKind,
  peerMessage,
  typeable,
} from './conventions.js';
import { type Delivery, deliver, forgetDelivery, type Message, senderKey } from './deliver.js';
import { isAdvisorPane } from './launch.js';
import { callerPane, shareProject } from './panes.js';
import {
  awaitReply,
  closeRequest,
  handOver,
  noteSent,
  openRequest,
  type Reply,
  sentUnder,
  stopWaiting,
} from './peer-records.js';
import { lettersOf, type Proof } from './proof.js';
import { findAgent, type Look, type TrackedAgent } from './tracking.js';
import { transcriptCounter } from './transcript-count.js';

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

interface Finding {
  name: 'origin' | 'recipient' | 'folder' | 'message';
  ok: boolean;
  detail: string;
}

export interface Verification {
  verified: boolean;
  envelope: Envelope;
  checks: Finding[];
  /** How the latest such message from that pane began, by the kit's own record. */
  recorded: string | null;
  /** The last rows of the origin's conversation, for the receiver's own judgment. */
  context: string;
}

export interface Received {
  envelope: Envelope;
  body: string;
  /** The receiver's own pane. */
  pane?: string;
}

const contextRows = 20;

function unless<T>(code: string, work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (isAdvisorError(error) && error.code === code) return undefined;
    throw error;
  });
}

async function recipientFinding(kit: Kit, herdr: Herdr, { envelope, pane }: Received) {
  if (!pane && !kit.env.HERDR_PANE_ID) return [];
  const asking = callerPane(kit, herdr, { pane });
  const own = await (pane ? asking : unless('wrong_pane', asking));
  if (!own?.agent) return [];
  const addressee = await herdr.client.pane(envelope.to).catch(ignoreHerdrError);
  const ok = addressee?.terminal_id === own.terminal_id;
  const detail = `It is addressed to ${envelope.to}, and you are in ${own.pane_id}.`;
  return [{ name: 'recipient', ok, detail } as const];
}

function mentions(text: string, task: string): boolean {
  const words = (any: string) =>
    ` ${any
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  return words(task).trim() !== '' && words(text).includes(words(task));
}

/** For a peer without the kit. Deep history is read once, and only from a settled agent. */
async function screenFinding(herdr: Herdr, { agent, screen }: Look, task: string) {
  // Herdr 0.9 calls an idle Codex `unknown`. An input box with no spinner says more than that.
  const isIdle =
    agent.agent_status === 'unknown'
      ? screen.draft !== null
      : ['idle', 'done'].includes(agent.agent_status);
  const settled = isIdle && screen.state !== 'working';
  const deep = () => herdr.client.deepRead(agent.pane_id).catch(ignoreHerdrError);
  const ok =
    mentions(screen.history.join('\n'), task) || (settled && mentions((await deep()) ?? '', task));
  const detail = `The kit did not send it, ${ok ? 'but' : 'and'} the origin's screen ${ok ? 'mentions' : 'does not mention'} "${task}".`;
  return { name: 'message', ok, detail } as const;
}

async function messageFinding(kit: Kit, herdr: Herdr, { envelope, body }: Received, look: Look) {
  const sent = await sentUnder(kit, herdr, envelope);
  if (sent.length === 0) return { finding: await screenFinding(herdr, look, envelope.task) };
  const match = sent.findLast(
    ({ opening }) => !body || lettersOf(body).startsWith(lettersOf(opening)),
  );
  const detail = match
    ? `The kit sent it from that pane at ${formatLocalTime(new Date(match.at))}.`
    : 'That pane has used this envelope, but never with this text.';
  return { finding: { name: 'message', ok: Boolean(match), detail } as const, match };
}

/** Context for cooperating agents, not authentication: any pane can claim another's id. */
export async function verifyOrigin(
  kit: Kit,
  herdr: Herdr,
  received: Received,
): Promise<Verification> {
  const { envelope } = received;
  const origin = await unless('no_such_agent', findAgent(herdr, envelope.from));
  const look = await origin?.tryLook();
  if (!look) {
    const detail = `No agent is running in pane ${envelope.from}.`;
    const checks = [{ name: 'origin', ok: false, detail } as const];
    return { verified: false, envelope, checks, recorded: null, context: '' };
  }

  const { agent, screen } = look;
  const { finding, match } = await messageFinding(kit, herdr, received, look);
  const folder = folderOf(agent);
  const together = shareProject(kit.cwd, folder);
  const who = `${agent.agent}${agent.name ? ` as "${agent.name}"` : ''}`;
  const checks: Finding[] = [
    {
      name: 'origin',
      ok: true,
      detail: `Pane ${agent.pane_id} runs ${who}, now ${agent.agent_status}.`,
    },
    ...(await recipientFinding(kit, herdr, received)),
    {
      name: 'folder',
      // Peers may well span two projects, but then a word on a screen is too little to go on.
      ok: together || Boolean(match),
      detail: `It works in ${folder ?? 'an unknown folder'}${together ? '' : ', another project'}.`,
    },
    finding,
  ];
  const verified = checks.every(({ ok }) => ok);
  // A peer without the kit types its report, which the kit first sees here.
  if (verified && envelope.kind === 'report') {
    const from = { pane: envelope.to, terminal: '' };
    const to = { pane: agent.pane_id, terminal: agent.terminal_id };
    await closeRequest(kit, herdr, { from, to, task: envelope.task });
  }
  const conversation = await redact(kit, screen.history.filter(Boolean).join('\n'));
  return {
    verified,
    envelope,
    checks,
    recorded: match?.opening ?? null,
    context: conversation.split('\n').slice(-contextRows).join('\n'),
  };
}
