// Finds the worker: when its lead starts, and again after it has moved or been reopened.
import { badInput } from '@advisor-kit/core';
import { agentInPane } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import type { LeadTarget } from '@advisor-kit/runtime/agents/adapter';
import { updateDriver } from '@advisor-kit/runtime/lead/lifecycle';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { findLead } from '@advisor-kit/runtime/lead/view';
import { digest } from '@advisor-kit/runtime/system/files';
import { type Chat, isUnchanged, openingOf, readChat } from '../chat.js';
import { ignoreHerdrError } from '../client.js';
import type { Herdr } from '../connect.js';
import { profiledKinds, screenProfile } from '../input-box.js';
import { callerPane, findAgent, missingGraceMs, type PaneView, shareProject } from '../panes.js';
import { createTranscripts } from '../transcripts.js';
import { labelPane } from './alerts.js';
import { paneNames, type Supervisor, type SupervisorRecord } from './state.js';

/** An agent that calls is in mid-turn. Codex panes can share an id, which then names an idle one. */
async function requireBusy({ client }: Herdr, { kind, agent, screen }: PaneView): Promise<void> {
  if (screen.state === 'working' || agent.agent_status === 'working') return;
  const busy = (await client.agents()).filter(
    (it) => it.agent === kind && it.agent_status === 'working' && shareProject(it.cwd, agent.cwd),
  );
  if (busy.length === 0) return;
  throw badInput(
    'wrong_pane',
    `Pane ${agent.pane_id} cannot be taken for yours: it is idle. Nothing was changed.`,
    `Name your own pane with --pane. Working now: ${busy.map((it) => it.pane_id).join(', ')}.`,
  );
}

/** The worker of a new lead. The user may name any pane, and an agent only its own. */
export async function locate(kit: Kit, herdr: Herdr, pane?: string): Promise<LeadTarget> {
  const isOwn = kit.caller === 'agent' || pane === undefined;
  const target = isOwn ? (await callerPane(kit, herdr, { pane })).pane_id : pane;
  const chat = readChat(await (await findAgent(herdr, target)).look());
  const { kind, identity, screen } = chat;
  if (!screenProfile(kind)) {
    throw badInput(
      'no_profile',
      `Pane ${identity.pane} runs ${kind}, whose screen the kit cannot read, so a turn's end or a draft would go unseen.`,
      `Lead a pane that runs ${profiledKinds.join(' or ')}.`,
    );
  }
  if (isOwn) await requireBusy(herdr, chat);

  const { socket } = herdr;
  // An Esc may come before the supervisor's first look.
  const begun = { by: 'user' as const, prompt: openingOf(chat.prompt || undefined) };
  const cursor = { count: 0, lost: 0, begun: screen.state === 'working' ? begun : undefined };
  const caller = isOwn ? kit.worker.session : undefined;
  const transcripts = createTranscripts(kit, kind);
  const match = await transcripts.search(chat, { identity, caller });
  // With no transcript to check it against, a name is taken on trust, so that a plugin stays quiet.
  const named = caller ?? identity.conversation;
  const session = (await transcripts.areKept()) ? match?.session : named;
  const record: SupervisorRecord = { version: 1, socket, identity, session, caller, cursor };
  // This names the lead's conversation for good, wherever its pane goes.
  const key = digest(`${socket} ${identity.terminal} ${identity.process}`).slice(0, 6);
  return {
    conversation: { host: 'herdr', session: `${identity.pane}@${key}` },
    driver: { kind: 'herdr', record },
    aliases: [...paneNames(socket, identity), ...(session ? [session] : [])],
    cwd: identity.cwd,
    worker: {
      family: agentInPane(kind)?.family,
      model: match?.last.worker?.model ?? (isOwn ? kit.worker.model : undefined),
      effort: match?.last.worker?.effort ?? screen.effort ?? undefined,
    },
  };
}

async function showsLedConversation({ record, transcripts }: Supervisor, chat: Chat) {
  const { identity: known, session, cursor } = record;
  const isSamePane = chat.identity.pane === known.pane;
  if (session && (await transcripts.areKept())) {
    const match = await transcripts.search(chat, { identity: isSamePane ? known : chat.identity });
    return match?.session === session;
  }
  // Two conversations may well end in the same words, so another pane needs Herdr's word too.
  const isNamed = !!known.conversation && known.conversation === chat.identity.conversation;
  return (isSamePane || isNamed) && chat.ending !== '' && isUnchanged(cursor, chat);
}

async function hasOtherLead({ kit, herdr, lead }: Supervisor, { identity }: PaneView) {
  const leads = await Promise.all(
    paneNames(herdr.socket, identity).map((session) => findLead(kit, { host: 'herdr', session })),
  );
  return leads.some((other) => other?.id !== lead.id && isActive(other));
}

/** A new process is the worker if it alone has reopened the conversation, in the same folder. */
export async function findReopened(supervisor: Supervisor, { anywhere }: { anywhere: boolean }) {
  const { herdr, record } = supervisor;
  const { pane, kind, cwd } = record.identity;
  const found = [];
  for (const agent of (await herdr.client.agents().catch(ignoreHerdrError)) ?? []) {
    const isHere = agent.pane_id === pane;
    if (agent.agent !== kind || agent.cwd !== cwd || !(anywhere || isHere)) continue;
    const worker = await findAgent(herdr, agent.pane_id).catch(() => undefined);
    const view = await worker?.tryLook();
    if (!worker || !view || !(await showsLedConversation(supervisor, readChat(view)))) continue;
    if (isHere) return { view, worker };
    if (!(await hasOtherLead(supervisor, view))) found.push({ view, worker });
  }
  return found.length === 1 ? found[0] : undefined;
}

/** Looks at the worker wherever it is now, and remembers that place. */
export async function findWorker(supervisor: Supervisor): Promise<Chat | undefined> {
  const { kit, herdr, lead, record } = supervisor;
  let view = await supervisor.worker.tryLook();
  if (!view) {
    // A worker that is only off Herdr's list for a moment must not lose its lead to another pane.
    const anywhere = supervisor.lasted('worker', 'missing') >= missingGraceMs;
    const reopened = await findReopened(supervisor, { anywhere });
    if (!reopened) return undefined;
    supervisor.worker = reopened.worker;
    view = reopened.view;
  }
  supervisor.timers.delete('worker');
  const { identity } = view;
  if (identity.pane !== record.identity.pane || identity.terminal !== record.identity.terminal) {
    await labelPane(herdr, record.identity.pane, null);
    await updateDriver(kit, lead.conversation, { aliases: paneNames(record.socket, identity) });
  }
  await supervisor.save({ identity });
  return readChat(view);
}
