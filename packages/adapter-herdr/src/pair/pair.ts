import { basename } from 'node:path';
import { badInput, stoppedByRule } from '@advisor-kit/core';
import { causeIn } from '@advisor-kit/core/failures';
import { herdrRules } from '@advisor-kit/core/herdr';
import { type Choice, effortAbove, mergeChoices, modelRules } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { chooseAdvisor, configuredChoice, recordOutage } from '@advisor-kit/runtime/advisor';
import { record } from '@advisor-kit/runtime/journal';
import { digest, withLock } from '@advisor-kit/runtime/store';
import { callerPane } from '../client/caller.js';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import { findAgent, type TrackedAgent } from '../client/tracking.js';
import { advisorName, choicesIn } from '../conventions.js';
import {
  type Existing,
  findExisting,
  objectionTo,
  pairId,
  type Wanted,
  type Worker,
} from './existing.js';
import { argumentsOf, launchAdvisor, limitsOf } from './launch.js';
import { isAdvisorPane, type Pair, removePair, savePair } from './pairs.js';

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
  await recordOutage(kit, pair.pairing, resetsAt?.toISOString(), {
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
