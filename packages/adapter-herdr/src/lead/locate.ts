import { badInput } from '@advisor-kit/core';
import { agentInPane } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import type { LeadTarget } from '@advisor-kit/runtime/agents/adapter';
import { folderOf } from '../client.js';
import type { Herdr } from '../connect.js';
import { profiledKinds, screenProfile } from '../input-box.js';
import { callerPane, shareProject } from '../panes.js';
import { findAgent, type Look } from '../tracking.js';
import { openingOf, readingOf } from './reading.js';
import { conversationKey, paneNames, type SupervisorRecord } from './record.js';
import { createTranscripts } from './transcripts.js';

/** An agent that calls is in mid-turn. Codex panes can share an id, which then names an idle one. */
async function requireBusy({ client }: Herdr, { agent, screen }: Look): Promise<void> {
  if (screen.state === 'working' || agent.agent_status === 'working') return;
  const busy = (await client.agents()).filter(
    (other) =>
      other.agent === agent.agent &&
      other.agent_status === 'working' &&
      shareProject(folderOf(other), folderOf(agent)),
  );
  if (busy.length === 0) return;
  throw badInput(
    'wrong_pane',
    `Pane ${agent.pane_id} cannot be taken for yours: it is idle. Nothing was changed.`,
    `Name your own pane with --pane. Working now: ${busy.map((it) => it.pane_id).join(', ')}.`,
  );
}

/** The user may name any pane. An agent gets only its own. */
export async function locate(kit: Kit, herdr: Herdr, pane?: string): Promise<LeadTarget> {
  const isOwn = kit.caller === 'agent' || pane === undefined;
  const target = isOwn ? (await callerPane(kit, herdr, { pane })).pane_id : pane;
  const worker = await findAgent(herdr, target);
  const reading = readingOf(await worker.look());
  const { identity } = worker;
  if (!screenProfile(identity.kind)) {
    throw badInput(
      'no_profile',
      `Pane ${identity.pane} runs ${identity.kind}, whose screen the kit cannot read, so a turn's end or a draft would go unseen.`,
      `Lead a pane that runs ${profiledKinds.join(' or ')}.`,
    );
  }
  if (isOwn) await requireBusy(herdr, reading);

  const { socket } = herdr;
  const { prompt, screen } = reading;
  // An Esc may come before the supervisor's first look.
  const begun = { by: 'user' as const, prompt: prompt ? openingOf(prompt) : undefined };
  const cursor = { count: 0, lost: 0, begun: screen.state === 'working' ? begun : undefined };
  const caller = isOwn ? kit.worker.session : undefined;
  const record: SupervisorRecord = { version: 1, socket, identity, caller, cursor };
  const transcripts = createTranscripts(kit, identity.kind);
  const match = await transcripts.search(reading, record);
  // With no transcript to check it against, a name is taken on trust, so that a plugin stands down.
  const session = (await transcripts.areKept())
    ? match?.session
    : (caller ?? identity.conversation);
  const written = match?.last.worker;
  return {
    conversation: { host: 'herdr', session: conversationKey(socket, identity) },
    driver: { kind: 'herdr', record: { ...record, session } },
    aliases: [...paneNames(socket, identity), ...(session ? [session] : [])],
    cwd: identity.cwd,
    worker: {
      family: agentInPane(identity.kind)?.family,
      model: written?.model ?? (isOwn ? kit.worker.model : undefined),
      effort: written?.effort ?? screen.effort ?? undefined,
    },
  };
}
