// `herdr pair`: gives a worker its advisor pane, reusing the one it has if that will still do.
import { basename } from 'node:path';
import { badInput, stoppedByRule } from '@advisor-kit/core';
import { effortAbove, isDowngrade, mergeChoices, vendorIds } from '@advisor-kit/core/pairing';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { modelRules } from '@advisor-kit/core/rules/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import {
  choiceInput,
  chooseAdvisor,
  configuredChoice,
  workerInput,
} from '@advisor-kit/runtime/advisor/choose';
import { causeIn } from '@advisor-kit/runtime/advisor/failures';
import { recordUsageLimit } from '@advisor-kit/runtime/advisor/track-record';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { digest } from '@advisor-kit/runtime/system/files';
import { record } from '@advisor-kit/runtime/system/journal';
import { withLock } from '@advisor-kit/runtime/system/lock';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { ignoreHerdrError, ignoring, type PaneRecord } from './client.js';
import { connectFromPane, type Herdr } from './connect.js';
import { advisorName, choicesIn, paneField, sessionField } from './conventions.js';
import { argumentsOf, launchAdvisor, limitsOf } from './launch.js';
import {
  callerPane,
  findAgent,
  type Identity,
  identitySchema,
  isSameAgent,
  type PaneView,
  shareProject,
  type TrackedAgent,
  trackAgent,
} from './panes.js';

const rules = herdrRules.pair;

const pairSchema = z.object({
  id: z.string(),
  socket: z.string(),
  worker: identitySchema,
  advisor: identitySchema,
  name: z.string(),
  pairing: z.object({
    via: z.enum(['claude', 'codex']),
    model: z.string(),
    effort: z.string().nullable(),
    reason: z.string(),
    explicit: z.boolean(),
    fallback: z.boolean(),
    sameFamily: z.boolean(),
  }),
  /** A digest of the limits that the kit launched it under. Absent if someone else did. */
  limits: z.string().optional(),
  /** It has had the full brief. */
  briefed: z.boolean(),
  /** The usage limit on its screen has been recorded, and may be over by now. */
  limitNoted: z.boolean(),
});
type Pair = z.infer<typeof pairSchema>;

const pairs = defineDocuments({ name: 'herdr-pairs', version: 1, schema: pairSchema });
export const savePair = (kit: Kit, pair: Pair) => pairs.update(kit, pair.id, () => pair);

/** The stored pair in which this agent has this role. */
export async function pairOf(kit: Kit, herdr: Herdr, role: 'worker' | 'advisor', agent: Identity) {
  const stored = await pairs.list(kit);
  return stored.find((pair) => pair.socket === herdr.socket && isSameAgent(pair[role], agent));
}

/**
 * The advisor that was chosen by name for this worker's pane, so that it leads the worker too.
 * Without such a choice, the pane and the lead follow the same pairing rules anyway.
 */
export async function chosenForPane(
  kit: Kit,
  herdr: Herdr,
  worker: Identity,
): Promise<Kit['hostAdvisor']> {
  const advisor = (await pairOf(kit, herdr, 'worker', worker))?.pairing;
  return advisor?.explicit ? async () => ({ advisor, outranksConfig: false }) : undefined;
}

function newPair({ socket }: Herdr, { identity: worker }: PaneView) {
  return { id: `${socket} ${worker.terminal}`, socket, worker, briefed: false, limitNoted: false };
}

export const pairInput = z.object({
  pane: paneField.optional().describe("the worker's pane; HERDR_PANE_ID by default"),
  ...choiceInput,
  ...workerInput,
  session: sessionField,
});
type PairRequest = z.infer<typeof pairInput>;

/** Runs `work` for the calling worker, one call at a time. */
export async function asWorker<T>(
  kit: Kit,
  herdr: Herdr,
  { pane }: PairRequest,
  work: (worker: PaneView) => Promise<T>,
): Promise<T> {
  const own = await callerPane(kit, herdr, { pane });
  const worker = await findAgent(herdr, own.pane_id);
  const isNamedSo = (await worker.look()).agent.name?.endsWith(rules.suffix);
  if (
    kit.env.ADVISOR_KIT_ADVISOR ||
    isNamedSo ||
    (await pairOf(kit, herdr, 'advisor', worker.identity))
  ) {
    const remedy = 'Answer the question yourself.';
    throw stoppedByRule('advisor_is_leaf', 'An advisor never gets an advisor of its own.', remedy);
  }
  const lock = `herdr pair ${herdr.socket} ${worker.identity.terminal}`;
  const waiting = { waitMs: rules.answerSeconds * 1000, signal: kit.signal };
  return withLock(kit, lock, async () => work(await worker.look()), waiting);
}

type Existing = { pair: Pair; advisor: TrackedAgent; view: PaneView };

const isBeside = (one: PaneRecord, other: PaneRecord) =>
  one.tab_id === other.tab_id && shareProject(one.cwd, other.cwd);

async function storedAdvisor(kit: Kit, herdr: Herdr, worker: PaneView) {
  const pair = await pairOf(kit, herdr, 'worker', worker.identity);
  if (!pair) return undefined;
  const advisor = trackAgent(herdr, pair.advisor);
  // An agent can drop off Herdr's list for a moment, but a closed pane is not worth waiting for.
  const isOpen = await herdr.client.pane(pair.advisor.pane).catch(ignoreHerdrError);
  const view = await (isOpen ? advisor.look().catch(ignoring('agent_gone')) : advisor.tryLook());
  if (!view) await pairs.remove(kit, pair.id);
  return view && { pair, advisor, view };
}

/** An advisor that somebody else started under the worker's name. */
async function namedAdvisor(herdr: Herdr, worker: PaneView): Promise<Existing | undefined> {
  const name = worker.agent.name && advisorName(worker.agent.name, []);
  const found = name && (await herdr.client.agents()).find((each) => each.name === name);
  const via = found && isBeside(found, worker.agent) && vendorIds.find((id) => id === found.agent);
  if (!found || !via) return undefined;
  const advisor = await findAgent(herdr, found.pane_id);
  const view = await advisor.look();
  const argv = await argumentsOf(herdr, found.pane_id);
  const { model = 'unknown', effort = view.screen.effort } = choicesIn(argv);
  const why = { reason: `${name} was running already.`, explicit: false, fallback: false };
  const pairing = { via, model, effort, sameFamily: via === worker.kind, ...why };
  const pair = { ...newPair(herdr, worker), advisor: advisor.identity, name, pairing };
  return { pair, advisor, view };
}

/** The advisor that this worker should have now. */
async function wantedAdvisor(
  kit: Kit,
  herdr: Herdr,
  settings: Settings,
  { kind, identity, screen }: PaneView,
  choice: PairRequest,
) {
  const launched = choicesIn(await argumentsOf(herdr, identity.pane));
  const worker = {
    model: choice.workerModel ?? kit.worker.model ?? launched.model,
    effort: choice.workerEffort ?? kit.worker.effort ?? screen.effort ?? launched.effort,
    family: Object.entries(modelRules.vendors).find(([id]) => id === kind)?.[1].family,
  };
  /** What the user chose, by flag or config. */
  const chosen = mergeChoices(configuredChoice(settings), choice);
  const pairing = chosen.via !== 'api' && (await chooseAdvisor(kit, settings, { choice, worker }));
  const via = pairing && vendorIds.find((id) => id === pairing.via);
  if (!pairing || !via) {
    throw badInput(
      'no_pane_for_api',
      `The ${pairing ? pairing.via : 'api'} backend has no read-only interface to put in a pane.`,
      'Pass --via claude or --via codex, or use `advisor consult`.',
    );
  }
  const limits = digest(JSON.stringify(limitsOf(settings)));
  return { pairing: { ...pairing, via }, chosen, limits, workerEffort: worker.effort };
}

/** Why this advisor cannot be reused, if there is a reason. */
function objectionTo(
  { pair, view }: Existing,
  worker: PaneView,
  { pairing, chosen, limits, workerEffort }: Awaited<ReturnType<typeof wantedAdvisor>>,
): string | undefined {
  const has = pair.pairing;
  const isSameVendor = has.via === pairing.via;
  if (!isBeside(view.agent, worker.agent)) return 'it is in another tab or project';
  if (pair.limits && pair.advisor.process !== view.identity.process) {
    // Herdr resumes a conversation after a restart, with none of its launch arguments.
    return 'it was restarted without its read-only arguments';
  }
  if (pair.limits && pair.limits !== limits) return 'its limits have changed';
  // A pane that the kit opened steps down when its model reaches a limit, and back up after it.
  if (pair.limits && !has.explicit && isSameVendor && has.model !== pairing.model) {
    if (pairing.unusual) return 'its model has reached a limit';
    if (isDowngrade(pairing.model, has.model)) return 'a better model is available';
  }
  const differs = (key: 'model' | 'effort') => chosen[key] && chosen[key] !== has[key];
  if ((pairing.explicit && !isSameVendor) || differs('model') || differs('effort')) {
    return 'you chose another';
  }
  if (!isSameVendor && has.fallback) return 'the usual advisor is available again';
  if (!isSameVendor && pairing.fallback) return 'it is out of quota or logged out';
  const isAsWanted = isSameVendor && has.effort === pairing.effort;
  if (!has.sameFamily || chosen.effort || isAsWanted) return undefined;
  const rank = (effort: string | null) => modelRules.vendors[has.via].efforts.indexOf(effort ?? '');
  if (rank(has.effort) >= rank(effortAbove(has.via, workerEffort))) return undefined;
  return "it is of the worker's family and does not outrank the worker";
}

/** The host's own notice is an error report. Recording it makes the pairing fall back. */
async function noteUsageLimit(kit: Kit, { pair, view: { screen } }: Existing): Promise<void> {
  if (screen.state !== 'usage_limit' || pair.limitNoted) return;
  const { resetsAt, modelOnly } = causeIn(screen.notice ?? '', kit.now(), 'usage_limit');
  // The model of a pane that the kit did not open may not be known.
  const scope = { modelOnly: modelOnly && !!pair.limits };
  await recordUsageLimit(kit, pair.pairing, resetsAt?.toISOString(), scope);
}

/** Closes the pane only if the kit opened it and nobody is using it. True if it did. */
async function retire(kit: Kit, { client }: Herdr, { pair, advisor }: Existing) {
  const view = await advisor.tryLook();
  const isUnused = pair.limits && view?.screen.draft === '' && view.screen.state !== 'working';
  const closed = isUnused && (await client.tryCall('pane.close', { pane_id: view.agent.pane_id }));
  await pairs.remove(kit, pair.id);
  return Boolean(closed);
}

export type Paired = Awaited<ReturnType<typeof ensurePair>>;

/** The worker's advisor pane, with notes on what the user should know about it. */
export async function ensurePair(
  kit: Kit,
  herdr: Herdr,
  settings: Settings,
  worker: PaneView,
  request: PairRequest,
) {
  const existing = (await storedAdvisor(kit, herdr, worker)) ?? (await namedAdvisor(herdr, worker));
  if (existing) await noteUsageLimit(kit, existing);
  const wanted = await wantedAdvisor(kit, herdr, settings, worker, request);
  const notes: string[] = [];
  if (existing) {
    const { advisor, view } = existing;
    const objection = objectionTo(existing, worker, wanted);
    if (!objection) {
      const identities = { worker: worker.identity, advisor: advisor.identity };
      const limitNoted = view.screen.state === 'usage_limit';
      const pair = await savePair(kit, { ...existing.pair, ...identities, limitNoted });
      return { pair, advisor, reused: true, notes: pair.limits ? [] : [rules.notStartedByKit] };
    }
    const fate = (await retire(kit, herdr, existing)) ? 'was closed' : 'is left open';
    notes.push(`The earlier advisor in ${advisor.identity.pane} ${fate}: ${objection}.`);
  }

  const { pairing, limits } = wanted;
  const { pane: beside, cwd = kit.cwd } = worker.identity;
  const taken = (await herdr.client.agents()).flatMap((agent) => agent.name ?? []);
  const name = advisorName(worker.agent.name ?? basename(cwd), taken);
  const advisor = await launchAdvisor(kit, herdr, settings, { name, pairing, beside, cwd });
  const launched = { advisor: advisor.identity, name, pairing, limits };
  const pair = await savePair(kit, { ...newPair(herdr, worker), ...launched });
  const text = `${name} (${pairing.model}) opened beside ${beside}. ${pairing.reason}`;
  await record(kit, { mode: 'consult', event: 'paired', text, data: pairing });
  if (pairing.fallback) notes.push(pairing.reason);
  return { pair, advisor, reused: false, notes: [...notes, ...rules.caveats] };
}

export async function requireNoDialog({ pair, advisor }: Paired): Promise<void> {
  if ((await advisor.look()).screen.state !== 'dialog') return;
  throw stoppedByRule(
    'advisor_dialog',
    `${pair.name} is showing a dialog in pane ${advisor.identity.pane}, which the kit never answers.`,
    'The user answers it there. Then run the command again.',
  );
}

export const pairOperation = defineOperation({
  command: 'herdr pair',
  summary: "Open a read-only advisor to the right of the worker's pane, or reuse it",
  input: pairInput,
  userOnly: ['baseUrl'],
  tool: { name: 'herdr_pair', readOnly: true },
  async run(input, kit) {
    const herdr = await connectFromPane(kit, input);
    const settings = await loadSettings(kit);
    const paired = await asWorker(kit, herdr, input, (worker) =>
      ensurePair(kit, herdr, settings, worker, input),
    );
    const { pair, advisor, reused, notes } = paired;
    await requireNoDialog(paired).catch((error: unknown) => {
      for (const note of notes) kit.warn(note);
      throw error;
    });
    const where = { name: pair.name, pane: advisor.identity.pane, worker: pair.worker.pane };
    return { ...where, ...pair.pairing, reused, readOnly: pair.limits !== undefined, notes };
  },
  render: ({ name, pane, model, effort, reused, notes }) =>
    [
      `${reused ? 'Reusing' : 'Started'} ${name} in pane ${pane}: ${model}${effort ? `, ${effort} effort` : ''}.`,
      ...notes.map((note) => `- ${note}`),
      'Ask it with: advisor herdr ask QUESTION',
    ].join('\n'),
});
