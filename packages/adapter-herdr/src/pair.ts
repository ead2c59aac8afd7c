import { basename } from 'node:path';
import { badInput, isAdvisorError, stoppedByRule } from '@advisor-kit/core';
import {
  type Choice,
  effortAbove,
  isDowngrade,
  mergeChoices,
  type Pairing,
  vendorIds,
} from '@advisor-kit/core/pairing';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { modelRules } from '@advisor-kit/core/rules/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { chooseAdvisor, configuredChoice } from '@advisor-kit/runtime/advisor/choose';
import { causeIn } from '@advisor-kit/runtime/advisor/failures';
import { recordUsageLimit } from '@advisor-kit/runtime/advisor/track-record';
import { digest } from '@advisor-kit/runtime/system/files';
import { record } from '@advisor-kit/runtime/system/journal';
import { withLock } from '@advisor-kit/runtime/system/lock';
import { type AgentRecord, folderOf, ignoreHerdrError } from './client.js';
import type { Herdr } from './connect.js';
import { advisorName, choicesIn } from './conventions.js';
import {
  argumentsOf,
  isAdvisorPane,
  launchAdvisor,
  limitsOf,
  type Pair,
  type PanePairing,
  pairsOn,
  removePair,
  savePair,
} from './launch.js';
import { callerPane, shareProject } from './panes.js';
import { findAgent, isSameAgent, type Look, type TrackedAgent, trackAgent } from './tracking.js';

// The advisor that a worker has already, and whether it will still do.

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

const rules = herdrRules.pair;

export interface PairRequest extends Choice {
  pane?: string;
  workerModel?: string;
  workerEffort?: string;
}

export interface Paired {
  pair: Pair;
  advisor: TrackedAgent;
  reused: boolean;
  /** What the user should know about this advisor. */
  notes: string[];
}

const unconfirmedNote =
  'The kit did not start this advisor, so only its brief keeps it read-only. Close its pane and pair again to have the host enforce that.';

/** Runs `work` for the calling worker, one call at a time. */
export async function asWorker<T>(
  kit: Kit,
  herdr: Herdr,
  { pane }: PairRequest,
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  const tracked = await findAgent(herdr, (await callerPane(kit, herdr, { pane })).pane_id);
  const isAdvisor = async () =>
    kit.env.ADVISOR_KIT_ADVISOR ||
    (await tracked.look()).agent.name?.endsWith(rules.suffix) ||
    isAdvisorPane(kit, herdr, tracked.identity);
  if (await isAdvisor()) {
    const remedy = 'Answer the question yourself.';
    throw stoppedByRule('advisor_is_leaf', 'An advisor never gets an advisor of its own.', remedy);
  }
  const waiting = { waitMs: rules.answerSeconds * 1000, signal: kit.signal };
  const locked = async () => work({ tracked, look: await tracked.look() });
  return withLock(kit, `herdr pair ${herdr.socket} ${tracked.identity.terminal}`, locked, waiting);
}

async function describeWorker(herdr: Herdr, { look }: Worker, request: PairRequest, kit: Kit) {
  const { agent, screen } = look;
  const launched = choicesIn(await argumentsOf(herdr, agent.pane_id));
  const vendor = Object.entries(modelRules.vendors).find(([id]) => id === agent.agent)?.[1];
  return {
    model: request.workerModel ?? kit.worker.model ?? launched.model,
    effort: request.workerEffort ?? kit.worker.effort ?? screen.effort ?? launched.effort,
    family: vendor?.family,
  };
}

async function whatIsWanted(
  kit: Kit,
  settings: Settings,
  choice: Choice,
  worker: Awaited<ReturnType<typeof describeWorker>>,
): Promise<Wanted> {
  const chosen = mergeChoices(configuredChoice(settings), choice);
  const { via, ...rest } =
    chosen.via === 'api'
      ? { via: chosen.via }
      : await chooseAdvisor(kit, settings, { choice, worker });
  if (via === 'api' || !('model' in rest)) {
    throw badInput(
      'no_pane_for_api',
      'The api backend has no interface to put in a pane.',
      'Pass --via claude or --via codex, or use `advisor consult`.',
    );
  }
  return {
    pairing: { via, ...rest },
    chosen,
    limits: digest(JSON.stringify(limitsOf(settings))),
    effortAbove: (vendor) => effortAbove(vendor, worker.effort),
  };
}

/** The host's own notice is an error report. Recording it makes the pairing fall back. */
async function noteUsageLimit(kit: Kit, { pair, look }: Existing): Promise<void> {
  if (look.screen.state !== 'usage_limit' || pair.limitNoted) return;
  const { resetsAt, modelOnly } = causeIn(look.screen.notice ?? '', kit.now(), 'usage_limit');
  // The model of a pane that the kit did not open may not be known.
  await recordUsageLimit(kit, pair.pairing, resetsAt?.toISOString(), {
    modelOnly: modelOnly && !!pair.limits,
  });
}

/** Closes a pane only if the kit opened it and nobody is using it. */
async function retire(kit: Kit, herdr: Herdr, { pair, advisor }: Existing, objection: string) {
  const look = await advisor.tryLook();
  const unused = pair.limits && look?.screen.draft === '' && look.screen.state !== 'working';
  const closed =
    unused && (await herdr.client.closePane(look.agent.pane_id).catch(ignoreHerdrError));
  await removePair(kit, pair);
  const fate = closed ? 'was closed' : 'is left open';
  return `The earlier advisor in ${advisor.identity.pane} ${fate}: ${objection}.`;
}

async function reuse(kit: Kit, { pair, advisor, look }: Existing, worker: Worker): Promise<Paired> {
  const identities = { worker: worker.tracked.identity, advisor: advisor.identity };
  const limitNoted = look.screen.state === 'usage_limit';
  const saved = await savePair(kit, { ...pair, ...identities, limitNoted });
  return { pair: saved, advisor, reused: true, notes: pair.limits ? [] : [unconfirmedNote] };
}

async function create(kit: Kit, herdr: Herdr, settings: Settings, worker: Worker, wanted: Wanted) {
  const { pairing, limits } = wanted;
  const { pane: beside, cwd = kit.cwd } = worker.tracked.identity;
  const taken = (await herdr.client.agents()).flatMap((agent) => agent.name ?? []);
  const name = advisorName(worker.look.agent.name ?? basename(cwd), taken);
  const advisor = await launchAdvisor(kit, herdr, settings, { name, pairing, beside, cwd });
  const pair = await savePair(kit, {
    id: pairId(herdr, worker),
    socket: herdr.socket,
    worker: worker.tracked.identity,
    advisor: advisor.identity,
    name,
    pairing,
    limits,
    briefed: false,
    limitNoted: false,
  });
  const text = `${name} (${pairing.model}) opened beside ${beside}. ${pairing.reason}`;
  await record(kit, { mode: 'consult', event: 'paired', text, data: pairing });
  return { pair, advisor };
}

/** The worker's advisor pane: the one it has if that will do, else a new one. */
export async function ensurePair(
  kit: Kit,
  herdr: Herdr,
  settings: Settings,
  worker: Worker,
  request: PairRequest,
): Promise<Paired> {
  const existing = await findExisting(kit, herdr, worker);
  if (existing) await noteUsageLimit(kit, existing);
  const described = await describeWorker(herdr, worker, request, kit);
  const wanted = await whatIsWanted(kit, settings, request, described);
  const objection = existing && objectionTo(existing, worker, wanted);
  if (existing && !objection) return reuse(kit, existing, worker);

  const retired = existing && objection ? [await retire(kit, herdr, existing, objection)] : [];
  const created = await create(kit, herdr, settings, worker, wanted);
  const fallback = wanted.pairing.fallback ? [wanted.pairing.reason] : [];
  return { ...created, reused: false, notes: [...retired, ...fallback, ...rules.caveats] };
}

export async function requireNoDialog({ pair, advisor }: Paired): Promise<void> {
  if ((await advisor.look()).screen.state !== 'dialog') return;
  throw stoppedByRule(
    'advisor_dialog',
    `${pair.name} is showing a dialog in pane ${advisor.identity.pane}, which the kit never answers.`,
    'The user answers it there. Then run the command again.',
  );
}
