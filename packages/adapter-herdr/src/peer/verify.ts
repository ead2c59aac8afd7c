import { formatLocalTime, isAdvisorError } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { redact } from '@advisor-kit/runtime/redaction';
import { callerPane, shareProject } from '../client/caller.js';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import { folderOf } from '../client/records.js';
import { findAgent, type Look } from '../client/tracking.js';
import type { Envelope } from '../conventions.js';
import { lettersOf } from '../delivery/proof.js';
import { sentUnder } from './outbox.js';
import { closeRequest } from './requests.js';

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
