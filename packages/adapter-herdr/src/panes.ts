// Herdr's panes: following the agent in one, telling which one is calling, and opening one.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { AdvisorError, badInput, exitCodes } from '@advisor-kit/core';
import { vendorOfFamily } from '@advisor-kit/core/pairing';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import * as z from 'zod';
import { ignoreHerdrError, ignoring, type PaneRecord, type Split } from './client.js';
import { type Herdr, inheritedPane, poll } from './connect.js';
import { lastReplyIn, readScreen, type Screen } from './screen.js';

/** An agent drops off Herdr's list for a moment when a nested program or a restart confuses it. */
export const missingGraceMs = 15_000;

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

async function identityOf({ client }: Herdr, agent: PaneRecord): Promise<Identity> {
  return {
    pane: agent.pane_id,
    terminal: agent.terminal_id,
    kind: agent.agent ?? 'unknown',
    cwd: agent.cwd,
    process: (await client.processes(agent.pane_id)).foreground_process_group_id,
    conversation: agent.agent_session?.value,
  };
}

/** Names play no part: they vanish on a restart, and pass to other agents. */
export function isSameAgent(known: Identity, found: Identity): boolean {
  if (known.kind !== found.kind) return false;
  const same = (key: 'process' | 'conversation') => !!known[key] && known[key] === found[key];
  if (known.terminal === found.terminal) {
    return known.process === found.process || same('conversation');
  }
  // A restart renews every terminal and keeps pane ids.
  const isSamePlace = known.pane === found.pane && known.cwd === found.cwd;
  return isSamePlace && (same('process') || same('conversation'));
}

/** What one look at an agent shows. The screen was captured no earlier than `at`. */
export interface PaneView {
  kind: string;
  identity: Identity;
  agent: PaneRecord;
  screen: Screen;
  at: number;
}

export const agentGone = ({ kind, pane }: Identity) => ({
  code: 'agent_gone',
  message: `The ${kind} agent that was in pane ${pane} is gone, or Herdr has stopped.`,
  remedy: 'Find its pane with `herdr agent list`, and name that one.',
});

export type TrackedAgent = ReturnType<typeof trackAgent>;

/** Follows an agent through moves and restarts. `identity` is as of the latest look. */
export function trackAgent(herdr: Herdr, start: Identity) {
  const { client, clock } = herdr;
  const { kind } = start;

  async function lookOnce(): Promise<PaneView | undefined> {
    const known = tracked.identity;
    const atPane = await client.agent(known.pane).catch(ignoreHerdrError);
    const isHere = (agent?: PaneRecord) => agent?.terminal_id === known.terminal;
    const agent = isHere(atPane) ? atPane : ((await client.agents()).find(isHere) ?? atPane);
    const found = agent && (await identityOf(herdr, agent));
    if (!found || !isSameAgent(known, found)) return undefined;
    const identity = { ...found, conversation: found.conversation ?? known.conversation };
    tracked.identity = identity;
    const at = clock.now();
    const screen = await readScreen(kind, await client.capture(agent.pane_id));
    return { kind, identity, agent, screen, at };
  }

  /** Undefined while the agent is missing. */
  const tryLook = () => lookOnce().catch(ignoreHerdrError);

  async function look(): Promise<PaneView> {
    const view = await poll(herdr, missingGraceMs, tryLook);
    if (view) return view;
    throw new AdvisorError(agentGone(tracked.identity), exitCodes.failed);
  }

  const tracked = { identity: start, tryLook, look };
  return tracked;
}

/** Starts to follow the agent that has this pane id or name now. */
export async function findAgent(herdr: Herdr, target: string): Promise<TrackedAgent> {
  const { client } = herdr;
  const named = await client.agent(target).catch(ignoring('herdr_agent_not_found'));
  if (named) return trackAgent(herdr, await identityOf(herdr, named));
  // After a move to another workspace, only pane.get still knows the old id.
  const moved = await client.pane(target).catch(ignoreHerdrError);
  if (moved?.agent) return trackAgent(herdr, await identityOf(herdr, moved));
  const known = (await client.agents()).map((it) => `${it.pane_id} (${it.name ?? it.agent})`);
  throw badInput(
    'no_such_agent',
    `Herdr has no agent at "${target}".`,
    known.length > 0 ? `Name one of: ${known.join(', ')}.` : 'Start an agent in a pane first.',
  );
}

/** The last reply. A long one is looked for in a taller capture, and only then by scrolling. */
export async function wholeReply({ client }: Herdr, { kind, agent, screen }: PaneView) {
  const reads = [() => client.capture(agent.pane_id, 1000), () => client.scrollback(agent.pane_id)];
  let { history } = screen;
  for (const read of reads) {
    if (lastReplyIn(kind, history) !== undefined) break;
    const taller = await readScreen(kind, (await read().catch(ignoreHerdrError)) ?? '');
    if (taller.draft !== null && taller.history.length > history.length) history = taller.history;
  }
  const cut = '[The start of this answer has scrolled out of reach.]';
  return lastReplyIn(kind, history) ?? [cut, ...history].join('\n');
}

function rootOf(folder: string): string {
  try {
    return projectRoot(realpathSync(folder)) + sep;
  } catch {
    return folder + sep;
  }
}

/** Whether one folder's project holds the other. An unknown folder contradicts nothing. */
export function shareProject(one: string | undefined, other: string | undefined): boolean {
  if (!one || !other) return true;
  const [a, b] = [rootOf(one), rootOf(other)];
  return a.startsWith(b) || b.startsWith(a);
}

/**
 * The caller's pane, after checking that its agent and folder fit the caller: HERDR_PANE_ID is
 * inherited, so it can be any other pane's. `claim.pane` is what the caller says with `flag`, and
 * `notTerminal` a terminal that it is known not to be.
 */
export async function callerPane(
  kit: Kit,
  { client }: Herdr,
  claim: { pane?: string; flag?: string; notTerminal?: string },
): Promise<PaneRecord> {
  const kind = kit.worker.host === 'hermes' ? 'hermes' : vendorOfFamily(kit.worker.family);
  const named = claim.pane ?? inheritedPane(kit) ?? '';
  const pane =
    (await client.pane(named).catch(ignoring('herdr_pane_not_found'))) ??
    (await client.agent(named).catch(ignoreHerdrError));
  const folder = claim.pane ? kit.workspace : kit.cwd;
  const possible = (await client.agents()).filter(
    (agent) =>
      (!kind || agent.agent === kind) &&
      agent.terminal_id !== claim.notTerminal &&
      !agent.name?.endsWith(herdrRules.pair.suffix) &&
      shareProject(kit.cwd, agent.cwd),
  );
  let cause: string;
  if (!pane) cause = 'it does not exist';
  else if (kind && pane.agent !== kind) {
    cause = `it runs ${pane.agent ?? 'no agent'}, and you are ${kind}`;
  } else if (!shareProject(folder, pane.cwd)) {
    cause = `it works in ${pane.cwd}, and you are in ${folder}`;
  } else if (!claim.pane && kind === 'codex' && possible.length > 1) {
    // Codex panes share a daemon, whose tools all inherit the first pane's id.
    cause = 'several Codex panes work here, and they can share one id';
  } else return pane;
  const listed = possible.map(({ pane_id, agent_status }) => `${pane_id} (${agent_status})`);
  const choices = listed.length > 0 ? ` In this project: ${listed.join(', ')}.` : '';
  throw badInput(
    'wrong_pane',
    `Pane ${named} cannot be taken for yours: ${cause}. Nothing was changed.`,
    `Name your own pane with ${claim.flag ?? '--pane'}.${choices}`,
  );
}

/** The panes that the kit has opened on each server, oldest first. Their ids outlive a restart. */
const sidePanes = defineDocuments({
  name: 'herdr-panes',
  version: 1,
  schema: z.object({ panes: z.array(z.object({ pane: z.string(), beside: z.string() })) }),
});

/** A supervisor's shell prints this row when the supervisor ends, in whatever way. */
export const endMarker = '[advisor-kit]';

/** Only a prompt, of two rows at most, follows the marker, so nobody has used the shell since. */
async function isLeftOver({ client }: Herdr, pane: string): Promise<boolean> {
  const running = await client.processes(pane).catch(ignoreHerdrError);
  if (!running?.shell_pid || running.shell_pid !== running.foreground_process_group_id)
    return false;
  const rows = (await client.scrollback(pane)).split('\n').flatMap((row) => row.trim() || []);
  return rows.slice(-3).includes(endMarker);
}

/**
 * Closes what earlier supervisors left, then has `open` make a pane. The kit's panes share one
 * column beside their worker, which so keeps half of its width.
 */
export async function openBeside(
  kit: Kit,
  herdr: Herdr,
  worker: string,
  open: (where: Split) => Promise<PaneRecord>,
): Promise<string> {
  const { client } = herdr;
  const { tab_id } = await client.pane(worker);
  let opened = '';
  await sidePanes.update(kit, herdr.socket, async (old) => {
    const panes = [];
    let where: Split = { target_pane_id: worker, direction: 'right' };
    for (const known of old?.panes ?? []) {
      const found = await client.pane(known.pane).catch(ignoreHerdrError);
      const isBeside = known.beside === worker && found?.tab_id === tab_id;
      if (isBeside && (await isLeftOver(herdr, known.pane))) {
        await client.tryCall('pane.close', { pane_id: known.pane });
      } else if (found) {
        panes.push(known);
        if (isBeside) where = { target_pane_id: known.pane, direction: 'down' };
      }
    }
    opened = (await open(where)).pane_id;
    return { panes: [...panes, { pane: opened, beside: worker }] };
  });
  return opened;
}
