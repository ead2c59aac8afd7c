// Finds the worker or the lead that a command means, and the adapters that drive it.
import { badInput, failed, oneLine } from '@advisor-kit/core';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import type { LeadHost, LeadTarget } from '@advisor-kit/runtime/agents/adapter';
import { noLead } from '@advisor-kit/runtime/lead/lifecycle';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { findLead, type LeadView, listLeads } from '@advisor-kit/runtime/lead/view';
import { unknownHost } from '@advisor-kit/runtime/session/store';
import {
  adapterPackage,
  findAdapter,
  hookHosts,
  requireAdapter,
  sessionHosts,
} from '../../adapters.js';

interface Named {
  lead?: string;
  pane?: string;
  session?: string;
}

async function leadHosts(kit: Kit, hosts: readonly string[]): Promise<LeadHost[]> {
  const found = await Promise.all(hosts.map(async (it) => (await findAdapter(kit, it))?.lead?.()));
  return found.filter((host) => host !== undefined);
}

export async function driversOf(kit: Kit, { driver, conversation }: LeadTarget) {
  const ofSession = conversation.host === unknownHost ? hookHosts : [conversation.host];
  const names = driver.kind === 'herdr' ? ['herdr'] : ofSession;
  const hosts = await leadHosts(kit, names);
  if (hosts.length > 0) return hosts;
  throw failed(
    'adapter_missing',
    `Leading this worker needs ${names.map(adapterPackage).join(' or ')}.`,
    'Install it beside @advisor-kit/cli, in the way that you installed that.',
  );
}

async function byPane(kit: Kit, pane: string | undefined): Promise<LeadTarget> {
  const target = await (await (await requireAdapter(kit, 'herdr')).lead?.())?.locate(kit, { pane });
  if (target) return target;
  throw badInput('no_worker', 'No agent was found in that pane.', 'See `herdr agent list`.');
}

async function bySession(kit: Kit, session: string): Promise<LeadTarget> {
  for (const host of await leadHosts(kit, sessionHosts)) {
    const target = await host.locate(kit, { session });
    if (target) return target;
  }
  const own = kit.worker.session === session ? kit.worker.host : undefined;
  return { conversation: { host: own ?? unknownHost, session }, driver: { kind: 'hooks' } };
}

export async function locateWorker(kit: Kit, { pane, session }: Named): Promise<LeadTarget> {
  const remedy = 'Pass --pane P for a worker in Herdr, or --session ID for one outside it.';
  if (pane && session) throw badInput('bad_input', 'Both --pane and --session were given.', remedy);
  if (pane) return byPane(kit, pane);
  const id = session ?? kit.worker.session;
  if (id) return bySession(kit, id);
  if (kit.caller === 'agent' && kit.env.HERDR_PANE_ID) return byPane(kit, undefined);
  throw badInput('no_worker', 'No worker was named.', remedy);
}

async function leadOf(kit: Kit, { conversation, aliases = [] }: Omit<LeadTarget, 'driver'>) {
  for (const session of [conversation.session, ...aliases]) {
    const lead = await findLead(kit, { ...conversation, session });
    if (lead && isActive(lead)) return lead;
  }
  return undefined;
}

/** The named lead, else the caller's own, else the only one in this project or anywhere. */
export async function chooseLead(kit: Kit, named: Named): Promise<LeadView> {
  const { session = kit.worker.session } = named;
  if (!named.lead && (named.pane || session)) {
    const conversation = { host: unknownHost, session: session ?? '' };
    const own = await leadOf(kit, named.pane ? await byPane(kit, named.pane) : { conversation });
    if (own) return own;
    if (named.pane || named.session) throw noLead();
  }
  const active = (await listLeads(kit)).filter(isActive);
  const here = active.filter(({ cwd }) => projectRoot(cwd) === projectRoot(kit.cwd));
  // An agent that names no lead must not reach another conversation's by accident.
  const near =
    kit.caller === 'agent'
      ? here.filter((it) => !session || it.conversation.host === 'herdr')
      : here;
  const likely = near.length > 0 || kit.caller === 'agent' ? near : active;
  const isNamed = ({ id }: LeadView) => id === named.lead || id === `lead-${named.lead}`;
  const [first, second] = named.lead ? active.filter(isNamed) : likely;
  if (first && !second) return first;
  if (active.length === 0 || (!first && !named.lead)) throw noLead();
  throw badInput(
    'which_lead',
    first ? 'More than one lead is active.' : `No active lead is called ${named.lead}.`,
    `Name one: ${active.map(({ id, goal }) => `${id} (${oneLine(goal, 40)})`).join(', ')}.`,
  );
}
