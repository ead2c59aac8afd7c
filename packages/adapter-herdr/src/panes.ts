import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { badInput } from '@advisor-kit/core';
import { vendorOfFamily } from '@advisor-kit/core/pairing';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import * as z from 'zod';
import {
  type AgentRecord,
  folderOf,
  herdrCodeOf,
  ignoreHerdrError,
  type PaneRecord,
  type Split,
} from './client.js';
import { connect, type Herdr, outsideHerdr } from './connect.js';

// Which pane is calling. HERDR_PANE_ID is inherited, so it can be any other pane's.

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

// The kit's panes share one column beside their worker, which so keeps half of its width.

const sidePane = z.object({ pane: z.string(), beside: z.string() });

/** The panes that the kit has opened on each server, oldest first. Their ids outlive a restart. */
const sidePanes = defineDocuments({
  name: 'herdr-panes',
  version: 1,
  schema: z.object({ panes: z.array(sidePane) }),
});

const { lastWords, promptRows } = herdrRules.endedSupervisor;

/** A supervisor has ended there, and nobody has used the shell since. */
async function isLeftOver({ client }: Herdr, pane: string): Promise<boolean> {
  const { shell_pid: shell, foreground_process_group_id: foreground } =
    (await client.processes(pane).catch(ignoreHerdrError)) ?? {};
  if (shell === undefined || shell !== foreground) return false;
  const rows = ((await client.deepRead(pane).catch(ignoreHerdrError)) ?? '').trim().split('\n');
  const last = rows.filter((row) => row.trim()).slice(-1 - promptRows);
  return last.some((row) => new RegExp(lastWords).test(row.trim()));
}

/** Closes what earlier supervisors left, then has `open` make a pane in the place that it names. */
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
    const panes: z.infer<typeof sidePane>[] = [];
    let where: Split = { target_pane_id: worker, direction: 'right' };
    for (const known of old?.panes ?? []) {
      const found = await client.pane(known.pane).catch(ignoreHerdrError);
      const isBeside = known.beside === worker && found?.tab_id === tab_id;
      if (isBeside && (await isLeftOver(herdr, known.pane))) {
        await client.closePane(known.pane).catch(ignoreHerdrError);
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
