// Which pane is calling. HERDR_PANE_ID is inherited, so it can be any other pane's.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { badInput } from '@advisor-kit/core';
import { herdrRules } from '@advisor-kit/core/herdr';
import { vendorOfFamily } from '@advisor-kit/core/models';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import { herdrCodeOf, ignoreHerdrError } from './client.js';
import { connect, type Herdr, outsideHerdr } from './connect.js';
import { type AgentRecord, folderOf, type PaneRecord } from './records.js';

export interface Claim {
  /** What the caller says is its pane id or agent name. */
  pane?: string;
  /** The flag that says it, for errors. */
  flag?: string;
  /** A terminal that the caller is known not to be. */
  notTerminal?: string;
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

const inheritedPane = ({ env }: Kit) => (env.HERDR_ENV === '1' ? env.HERDR_PANE_ID : undefined);
const callerKind = ({ worker }: Kit) =>
  worker.host === 'hermes' ? worker.host : vendorOfFamily(worker.family);

/** Connects, for a caller that is in a pane or names one. A host may hide the variables. */
export async function connectFromPane(
  kit: Kit,
  { pane, flag = '--pane', session }: Claim & { session?: string },
): Promise<Herdr> {
  if (pane || inheritedPane(kit)) return connect(kit, { session });
  const hint = ` If you are in Herdr and your host hides its variables, name your pane with ${flag}.`;
  throw outsideHerdr('HERDR_ENV and HERDR_PANE_ID are not set', hint);
}

function contradiction(kit: Kit, pane: PaneRecord, isExplicit: boolean): string | undefined {
  const kind = callerKind(kit);
  if (kind && pane.agent !== kind)
    return `it runs ${pane.agent ?? 'no agent'}, and you are ${kind}`;
  const folder = isExplicit ? kit.workspace : kit.cwd;
  return shareProject(folder, folderOf(pane))
    ? undefined
    : `it works in ${folderOf(pane)}, and you are in ${folder}`;
}

/** The agents that the caller could be. */
async function candidates(kit: Kit, herdr: Herdr, claim: Claim): Promise<AgentRecord[]> {
  const kind = callerKind(kit);
  return (await herdr.client.agents()).filter(
    (agent) =>
      (!kind || agent.agent === kind) &&
      agent.terminal_id !== claim.notTerminal &&
      !agent.name?.endsWith(herdrRules.pair.suffix) &&
      shareProject(kit.cwd, folderOf(agent)),
  );
}

async function paneNamed({ client }: Herdr, name: string): Promise<PaneRecord | undefined> {
  return client.pane(name).catch((error: unknown) => {
    if (herdrCodeOf(error) !== 'pane_not_found') throw error;
    return client.agent(name).catch(ignoreHerdrError);
  });
}

/** The caller's pane, after checking that its agent and folder fit the caller. */
export async function callerPane(kit: Kit, herdr: Herdr, claim: Claim): Promise<PaneRecord> {
  const named = claim.pane ?? inheritedPane(kit) ?? '';
  const pane = await paneNamed(herdr, named);
  const cause = pane ? contradiction(kit, pane, claim.pane !== undefined) : 'it does not exist';
  // Codex panes share a daemon, whose tools all inherit the first pane's id.
  const doubtful = !claim.pane && callerKind(kit) === 'codex';
  if (pane && !cause && !doubtful) return pane;

  const possible = await candidates(kit, herdr, claim);
  if (pane && !cause && possible.length <= 1) return pane;
  const listed = possible.map(({ pane_id, agent_status }) => `${pane_id} (${agent_status})`);
  const choices = listed.length > 0 ? ` In this project: ${listed.join(', ')}.` : '';
  throw badInput(
    'wrong_pane',
    `Pane ${named} cannot be taken for yours: ${cause ?? 'several Codex panes work here, and they can share one id'}. Nothing was changed.`,
    `Name your own pane with ${claim.flag ?? '--pane'}.${choices}`,
  );
}
