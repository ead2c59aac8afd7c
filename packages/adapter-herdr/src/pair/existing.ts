// The advisor that a worker has already, and whether it will still do.
import { isAdvisorError } from '@advisor-kit/core';
import { isDowngrade, modelRules, type Pairing, vendorIds } from '@advisor-kit/core/models';
import type { Kit } from '@advisor-kit/runtime';
import { shareProject } from '../client/caller.js';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import { type AgentRecord, folderOf } from '../client/records.js';
import {
  findAgent,
  isSameAgent,
  type Look,
  type TrackedAgent,
  trackAgent,
} from '../client/tracking.js';
import { advisorName, choicesIn } from '../conventions.js';
import { argumentsOf } from './launch.js';
import { type Pair, type PanePairing, pairsOn, removePair } from './pairs.js';

export interface Existing {
  pair: Pair;
  advisor: TrackedAgent;
  look: Look;
}

export interface Worker {
  tracked: TrackedAgent;
  look: Look;
}

const isBeside = (one: AgentRecord, other: AgentRecord) =>
  one.tab_id === other.tab_id && shareProject(folderOf(one), folderOf(other));

export const pairId = ({ socket }: Herdr, { tracked }: Worker) =>
  `${socket} ${tracked.identity.terminal}`;

function unlessGone(error: unknown): undefined {
  if (isAdvisorError(error) && error.code === 'agent_gone') return undefined;
  throw error;
}

async function recorded(kit: Kit, herdr: Herdr, worker: Worker): Promise<Existing | undefined> {
  const pairs = await pairsOn(kit, herdr);
  const pair = pairs.find((each) => isSameAgent(each.worker, worker.tracked.identity));
  if (!pair) return undefined;
  const advisor = trackAgent(herdr, pair.advisor);
  // An agent can drop off Herdr's list for a moment, but a closed pane is not worth waiting for.
  const isOpen = await herdr.client.pane(pair.advisor.pane).catch(ignoreHerdrError);
  const look = isOpen ? await advisor.look().catch(unlessGone) : await advisor.tryLook();
  if (look) return { pair, advisor, look };
  await removePair(kit, pair);
  return undefined;
}

/** One that somebody else started under the worker's name. */
async function named(herdr: Herdr, worker: Worker): Promise<Existing | undefined> {
  const { agent } = worker.look;
  const name = agent.name && advisorName(agent.name, []);
  const found = name && (await herdr.client.agents()).find((each) => each.name === name);
  const via = found && isBeside(found, agent) && vendorIds.find((id) => id === found.agent);
  if (!found || !via) return undefined;

  const advisor = await findAgent(herdr, found.pane_id);
  const look = await advisor.look();
  const { model = 'unknown', effort } = choicesIn(await argumentsOf(herdr, found.pane_id));
  const pairing = {
    via,
    model,
    effort: effort ?? look.screen.effort,
    reason: `${name} was running already.`,
    explicit: false,
    fallback: false,
    sameFamily: via === agent.agent,
  };
  const pair = {
    id: pairId(herdr, worker),
    socket: herdr.socket,
    worker: worker.tracked.identity,
    advisor: advisor.identity,
    name,
    pairing,
    briefed: false,
    limitNoted: false,
  };
  return { pair, advisor, look };
}

export const findExisting = async (kit: Kit, herdr: Herdr, worker: Worker) =>
  (await recorded(kit, herdr, worker)) ?? named(herdr, worker);

export interface Wanted {
  pairing: PanePairing & Pick<Pairing, 'unusual'>;
  limits: string;
  /** What the user chose, by flag or config. */
  chosen: { model?: string; effort?: string };
  /** The least effort at which the worker's own family outranks it. */
  effortAbove(via: PanePairing['via']): string;
}

function pairingObjection(has: PanePairing, wanted: Wanted): string | undefined {
  const { pairing, chosen } = wanted;
  const differs = (key: 'model' | 'effort') => chosen[key] && chosen[key] !== has[key];
  if ((pairing.explicit && has.via !== pairing.via) || differs('model') || differs('effort')) {
    return 'you chose another';
  }
  if (has.via !== pairing.via && has.fallback) return 'the usual advisor is available again';
  if (has.via !== pairing.via && pairing.fallback) return 'it is out of quota or logged out';
  const isAsWanted = has.via === pairing.via && has.effort === pairing.effort;
  if (!has.sameFamily || chosen.effort || isAsWanted) return undefined;
  const { efforts } = modelRules.vendors[has.via];
  const outranks =
    efforts.indexOf(has.effort ?? '') >= efforts.indexOf(wanted.effortAbove(has.via));
  return outranks ? undefined : "it is of the worker's family and does not outrank the worker";
}

/** A pane that the kit opened steps down when its model reaches a limit, and back up after it. */
function modelObjection(has: PanePairing, wanted: Wanted['pairing']): string | undefined {
  if (has.explicit || has.via !== wanted.via || has.model === wanted.model) return undefined;
  if (wanted.unusual) return 'its model has reached a limit';
  return isDowngrade(wanted.model, has.model) ? 'a better model is available' : undefined;
}

/** Why this advisor cannot be reused, if there is a reason. */
export function objectionTo({ pair, advisor, look }: Existing, worker: Worker, wanted: Wanted) {
  if (!isBeside(look.agent, worker.look.agent)) return 'it is in another tab or project';
  if (pair.limits && pair.advisor.process !== advisor.identity.process) {
    // Herdr resumes a conversation after a restart, with none of its launch arguments.
    return 'it was restarted without its read-only arguments';
  }
  if (pair.limits && pair.limits !== wanted.limits) return 'its limits have changed';
  return (
    (pair.limits && modelObjection(pair.pairing, wanted.pairing)) ||
    pairingObjection(pair.pairing, wanted)
  );
}
