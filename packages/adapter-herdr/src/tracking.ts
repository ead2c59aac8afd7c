import { badInput, failed } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import * as z from 'zod';
import { type AgentRecord, folderOf, herdrCodeOf, ignoreHerdrError } from './client.js';
import type { Herdr } from './connect.js';
import { readScreen, type Screen } from './screen.js';

/** What tells one running agent from every other. Safe to store. */
export const identitySchema = z.object({
  pane: z.string(),
  terminal: z.string(),
  kind: z.string(),
  cwd: z.string().optional(),
  /** The foreground process group, which a move or a live handoff keeps. */
  process: z.number().optional(),
  /** The conversation that Herdr has on record, which can be stale or another pane's. */
  conversation: z.string().optional(),
});
export type Identity = z.infer<typeof identitySchema>;

/** One of the names under which a lead knows its worker. */
export const terminalName = (socket: string, { terminal }: Identity) =>
  `terminal ${terminal} ${socket}`;

export interface Look {
  agent: AgentRecord;
  screen: Screen;
}

export interface TrackedAgent {
  /** As of the latest look. */
  readonly identity: Identity;
  /** Finds the agent wherever it is now, and reads its screen. Undefined while it is missing. */
  tryLook(): Promise<Look | undefined>;
  /** The same, with a grace period. Throws `agent_gone` after that. */
  look(): Promise<Look>;
}

async function identityOf({ client }: Herdr, agent: AgentRecord): Promise<Identity> {
  const processes = await client.processes(agent.pane_id).catch((error: unknown) => {
    // A server that cannot list processes is one thing; a server that is going away is another.
    const lost = ['unreachable', 'no_reply', 'server_unavailable', 'pane_not_found', undefined];
    if (lost.includes(herdrCodeOf(error))) throw error;
  });
  return {
    pane: agent.pane_id,
    terminal: agent.terminal_id,
    kind: agent.agent ?? 'unknown',
    cwd: folderOf(agent),
    process: processes?.foreground_process_group_id,
    conversation: agent.agent_session?.value,
  };
}

/** Names play no part: they vanish on a restart, and pass to other agents. */
export function isSameAgent(known: Identity, found: Identity): boolean {
  if (known.kind !== found.kind) return false;
  const sameProcess = known.process !== undefined && known.process === found.process;
  const sameConversation =
    known.conversation !== undefined && known.conversation === found.conversation;
  if (known.terminal === found.terminal) {
    return known.process === found.process || sameConversation;
  }
  // A restart renews every terminal and keeps pane ids.
  return known.pane === found.pane && known.cwd === found.cwd && (sameProcess || sameConversation);
}

export function trackAgent(herdr: Herdr, start: Identity): TrackedAgent {
  const { client, clock, signal } = herdr;
  let identity = start;

  async function locate(): Promise<AgentRecord | undefined> {
    const atPane = await client.agent(identity.pane).catch(ignoreHerdrError);
    const isHere = (agent?: AgentRecord) => agent?.terminal_id === identity.terminal;
    const agent = isHere(atPane) ? atPane : ((await client.agents()).find(isHere) ?? atPane);
    if (!agent) return undefined;
    const found = await identityOf(herdr, agent);
    if (!isSameAgent(identity, found)) return undefined;
    identity = { ...found, conversation: found.conversation ?? identity.conversation };
    return agent;
  }

  async function lookOnce(): Promise<Look | undefined> {
    const agent = await locate();
    if (!agent) return undefined;
    return { agent, screen: await readScreen(identity.kind, await client.capture(agent.pane_id)) };
  }

  const tryLook = () => lookOnce().catch(ignoreHerdrError);
  return {
    get identity() {
      return identity;
    },
    tryLook,
    async look() {
      const deadline = clock.now() + herdrRules.missingGraceSeconds * 1000;
      for (;;) {
        const look = await tryLook();
        if (look) return look;
        if (clock.now() >= deadline) break;
        await clock.sleep(herdrRules.delivery.waitPollMilliseconds, signal);
      }
      throw failed(
        'agent_gone',
        `The ${identity.kind} agent that was in pane ${identity.pane} is gone, or Herdr has stopped.`,
        'Find its pane with `herdr agent list`, and name that one.',
      );
    },
  };
}

/** Starts to follow the agent that has this pane id or name now. */
export async function findAgent(herdr: Herdr, target: string): Promise<TrackedAgent> {
  const { client } = herdr;
  const agent = await client.agent(target).catch(async (error: unknown) => {
    if (herdrCodeOf(error) !== 'agent_not_found') throw error;
    // After a move to another workspace, only pane.get still knows the old id.
    const moved = await client.pane(target).catch(ignoreHerdrError);
    const agents = await client.agents();
    const found = agents.find(({ terminal_id }) => terminal_id === moved?.terminal_id);
    if (found) return found;
    const known = agents.map(({ pane_id, name, agent }) => `${pane_id} (${name ?? agent})`);
    throw badInput(
      'no_such_agent',
      `Herdr has no agent at "${target}".`,
      known.length > 0 ? `Name one of: ${known.join(', ')}.` : 'Start an agent in a pane first.',
    );
  });
  return trackAgent(herdr, await identityOf(herdr, agent));
}
