// Model families, and which advisor a worker gets.
import { badInput } from './errors.js';
import { acpPrograms } from './generated/acp-programs.js';
import { modelRules } from './generated/models.js';
import { providerAt } from './providers.js';
import { formatLocalTime } from './text.js';

export const vendorIds = ['claude', 'codex'] as const;
/** The agents that are reached over the Agent Client Protocol, by their programs' names. */
export type AcpId = keyof typeof acpPrograms;
export const acpIds = Object.keys(acpPrograms) as AcpId[];
export const isAcpId = (id: string | undefined): id is AcpId => acpIds.some((it) => it === id);
export const backendIds = [...vendorIds, 'api', ...acpIds] as const;
/** Stands for the model that an ACP agent is set up with. */
export const ownModel = 'default';
export type VendorId = (typeof vendorIds)[number];
export type BackendId = (typeof backendIds)[number];

/** models.yaml explains each key. */
interface VendorRules
  extends Record<'name' | 'family' | 'modelPattern' | 'model' | 'install' | 'login', string> {
  stepDown?: string[];
  efforts: string[];
  skippedEfforts: Record<string, string>;
  loginStatus: string[];
  loginHint?: string;
  limitsByTier?: boolean;
  reportsCost?: boolean;
}

export const vendors: Record<VendorId, VendorRules> = modelRules.vendors;
/** What failures and remedies say of each backend's program. */
export const programs = { ...vendors, ...acpPrograms };
const families: Record<string, { pattern: string; tiers?: string[] }> = modelRules.families;
const advisorOfFamily: Record<string, string> = modelRules.pairing;

export const vendorOfModel = (model: string | undefined): VendorId | undefined =>
  vendorIds.find((id) => new RegExp(vendors[id].modelPattern, 'i').test(model ?? ''));

export const vendorOfFamily = (family: string | undefined): VendorId | undefined =>
  vendorIds.find((id) => vendors[id].family === family);

/** One rung above the worker, or the top one. An unknown effort counts as the default. */
export function effortAbove(vendor: VendorId, workerEffort: string | undefined): string {
  const { efforts, skippedEfforts } = vendors[vendor];
  const named = workerEffort?.toLowerCase() ?? '';
  const known = efforts.indexOf(skippedEfforts[named] ?? named);
  const rung = known >= 0 ? known : efforts.indexOf(modelRules.defaultEffort);
  return efforts[Math.min(rung + 1, efforts.length - 1)] ?? modelRules.defaultEffort;
}

/** What a model's id says about it, whichever backend serves it. */
export const familyOfModel = (model: string | undefined): string | undefined =>
  Object.entries(families).find(([, { pattern }]) =>
    new RegExp(pattern, 'i').test(model ?? ''),
  )?.[0];

const tiersFor = (model: string) => families[familyOfModel(model) ?? '']?.tiers ?? [];

/** The word that ranks a model in its family, such as `opus`. */
export function tierOfModel(model: string): string | undefined {
  const words = model.toLowerCase().split(/[^a-z]+/);
  return tiersFor(model).findLast((tier) => words.includes(tier));
}

/** Whether the advisor shares its worker's blind spots. A model's id outranks its host's family. */
export function sharesFamily(worker: { model?: string; family?: string }, model: string): boolean {
  const family = worker.model ? familyOfModel(worker.model) : worker.family;
  return worker.model === model || (family !== undefined && family === familyOfModel(model));
}

/** 5.1 for `claude-fable-5-1`, and NaN for an alias. A date is no version. */
function versionOf(model: string): number {
  const [, major, minor = 0] = /[a-z]-(\d)(?!\d)(?:[.-](\d)(?!\d))?/i.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/**
 * Whether the model that answered is a lesser one of the family that was asked for. Any other
 * difference is taken for an alias, a date or a gateway's own name.
 */
export function isDowngrade(asked: string, answered: string): boolean {
  const tiers = tiersFor(asked);
  if (tiers.length === 0 || familyOfModel(asked) !== familyOfModel(answered)) return false;
  const rankOf = (model: string) => Math.max(0, tiers.indexOf(tierOfModel(model) ?? ''));
  const drop = rankOf(answered) - rankOf(asked);
  return drop > 0 || (drop === 0 && versionOf(answered) < versionOf(asked));
}

export interface Worker {
  model?: string;
  effort?: string;
  /** Known from the host even where the model is not. */
  family?: string;
}

/** What the user asked for, by flag or config. */
export interface Choice {
  via?: BackendId;
  model?: string;
  effort?: string;
  baseUrl?: string;
}

export interface CatalogModel {
  model: string;
  /** The efforts that the model accepts, where the catalog says. */
  efforts?: string[];
}

export interface VendorState {
  installed: boolean;
  /** ISO time, present while the vendor is out of quota. */
  limitedUntil?: string;
  /** Why it cannot be used although it is installed, such as "is not logged in". */
  unusable?: string;
  /** The best model that can be called now. */
  top?: CatalogModel;
  /** A better one that has reached a limit of its own. */
  closed?: { model: string; until: string };
}

export interface Pairing {
  via: BackendId;
  model: string;
  /** Null where none is sent: many models behind `api` refuse the parameter. */
  effort: string | null;
  baseUrl?: string;
  reason: string;
  /** Something has changed the usual pairing, so the user should hear the reason. */
  unusual?: true;
  explicit: boolean;
  fallback: boolean;
  sameFamily: boolean;
}

export interface PairingInput {
  worker: Worker;
  choice: Choice;
  vendors: Record<VendorId, VendorState>;
  /** The ACP agents that are installed. */
  agents?: readonly AcpId[];
  /** The mode's own default. */
  defaultEffort?: string;
}

const impliedBackend = ({ via, baseUrl, model }: Choice): BackendId | undefined =>
  via ?? (baseUrl ? 'api' : vendorOfModel(model));

/** Flags over config. A flag that picks another backend drops the config's model and endpoint. */
export function mergeChoices(configured: Choice, flags: Choice): Choice {
  const configuredVia = impliedBackend(configured);
  // An endpoint serves models of any family, so a model's name never leads away from it.
  const keepsEndpoint = configuredVia === 'api' && !flags.via;
  const via = keepsEndpoint ? 'api' : (impliedBackend(flags) ?? configuredVia);
  const base = !configuredVia || via === configuredVia ? configured : {};
  return {
    via,
    model: flags.model ?? base.model,
    effort: flags.effort ?? configured.effort,
    baseUrl: flags.baseUrl ?? (via === 'api' ? configured.baseUrl : undefined),
  };
}

function tableVendor(worker: Worker): VendorId {
  const family = worker.model ? familyOfModel(worker.model) : worker.family;
  return (advisorOfFamily[family ?? ''] ?? advisorOfFamily.other) as VendorId;
}

function obstacle(vendor: VendorId, state: VendorState): string | undefined {
  const { installed, unusable, limitedUntil } = state;
  const { name } = vendors[vendor];
  if (!installed) return `${name} is not installed`;
  if (unusable) return `${name} ${unusable}`;
  return limitedUntil && `${name} is out of quota until ${formatLocalTime(limitedUntil)}`;
}

function effortFor(vendor: VendorId, input: PairingInput, sameFamily: boolean): string {
  const { efforts, name } = vendors[vendor];
  const chosen = input.choice.effort;
  if (chosen && !efforts.includes(chosen)) {
    throw badInput(
      'bad_effort',
      `"${chosen}" is not an effort that a ${name} advisor can use.`,
      `Use one of: ${efforts.join(', ')}.`,
    );
  }
  if (chosen) return chosen;
  const wanted = sameFamily
    ? effortAbove(vendor, input.worker.effort)
    : (input.defaultEffort ?? modelRules.defaultEffort);
  const accepted = input.choice.model ? undefined : input.vendors[vendor].top?.efforts;
  const upToWanted = efforts.slice(0, efforts.indexOf(wanted) + 1);
  return upToWanted.findLast((effort) => accepted?.includes(effort)) ?? wanted;
}

function onVendor(via: VendorId, input: PairingInput) {
  const vendor = vendors[via];
  const model = input.choice.model ?? input.vendors[via].top?.model ?? vendor.model;
  const sameFamily = sharesFamily(input.worker, model);
  return { via, model, effort: effortFor(via, input, sameFamily), sameFamily };
}

function onEndpoint({ choice, worker }: PairingInput) {
  const { baseUrl, model = providerAt(baseUrl)?.model } = choice;
  if (!model || !baseUrl) {
    throw badInput(
      'api_incomplete',
      `The api backend needs ${model ? 'an endpoint' : 'a model'}.`,
      'Pass --base-url and --model, or set provider (or baseUrl) and model with `advisor config set`.',
    );
  }
  const sameFamily = sharesFamily(worker, model);
  return { via: 'api' as const, model, baseUrl, effort: choice.effort ?? null, sameFamily };
}

function onAgent(via: AcpId, { choice, worker }: PairingInput) {
  const { model = ownModel } = choice;
  const { family } = acpPrograms[via];
  const workers = worker.model ? familyOfModel(worker.model) : worker.family;
  const sameFamily = choice.model ? sharesFamily(worker, model) : family === workers;
  return { via, model, effort: null, sameFamily };
}

/** An agent of another family comes first, then one whose family is not known. */
function spareAgent(input: PairingInput) {
  const rank = ({ via, sameFamily }: ReturnType<typeof onAgent>) =>
    sameFamily ? 2 : Number(acpPrograms[via].family === null);
  return (input.agents ?? [])
    .filter((id) => acpPrograms[id].advises)
    .map((id) => onAgent(id, input))
    .sort((a, b) => rank(a) - rank(b))[0];
}

function usualReason(name: string, worker: Worker, advisor: ReturnType<typeof onVendor>): string {
  if (advisor.sameFamily) {
    return `${name} is set up with a model of the worker's own family, which shares its blind spots.`;
  }
  if (!worker.model && !worker.family) {
    return `${name} is the usual advisor. The worker's model is not known, and may be of the same family.`;
  }
  return familyOfModel(advisor.model)
    ? `${name} gives this worker a view from another model family.`
    : `${name} advises with the model of your own provider, whose family is not known.`;
}

/** Picks the advisor. With no vendor usable it names the usual one, whose call then says why. */
export function pair(input: PairingInput): Pairing {
  const pairing = pairBackend(input);
  const vendor = vendorIds.find((id) => id === pairing.via);
  const closed = vendor && !input.choice.model && input.vendors[vendor].closed;
  if (!closed) return pairing;
  const step = `${closed.model} has reached its limit until ${formatLocalTime(closed.until)}, so ${pairing.model} stands in.`;
  return { ...pairing, reason: `${pairing.reason} ${step}`, unusual: true };
}

function pairBackend(input: PairingInput): Pairing {
  const { worker, choice, vendors: states } = input;
  const preferred = tableVendor(worker);
  const chosen = impliedBackend(choice) ?? (choice.model ? preferred : undefined);
  if (chosen && chosen !== 'api' && choice.baseUrl) {
    throw badInput(
      'base_url_needs_api',
      `An endpoint was given, but the ${chosen} backend uses its own provider settings.`,
      'Use --via api with --base-url, or leave --base-url out.',
    );
  }
  if (chosen) {
    const onProgram = (id: VendorId | AcpId) =>
      isAcpId(id) ? onAgent(id, input) : onVendor(id, input);
    const advisor = chosen === 'api' ? onEndpoint(input) : onProgram(chosen);
    return { ...advisor, reason: 'You chose this advisor.', explicit: true, fallback: false };
  }

  const problem = obstacle(preferred, states[preferred]);
  const spare = problem && vendorIds.find((id) => !obstacle(id, states[id]));
  if (spare) {
    const advisor = onVendor(spare, input);
    const caveat = advisor.sameFamily
      ? " It is of the worker's own family, so it shares the worker's blind spots and allowance."
      : '';
    const reason = `${problem}, so ${vendors[spare].name} advises instead.${caveat}`;
    // To have one vendor is an ordinary set-up.
    const unusual = states[preferred].installed ? { unusual: true as const } : {};
    return { ...advisor, reason, ...unusual, explicit: false, fallback: true };
  }

  // Code goes to an agent that the user has not named only when they have neither vendor to use.
  const hasVendor = vendorIds.some((id) => states[id].installed && !states[id].unusable);
  const agent = hasVendor ? undefined : spareAgent(input);
  if (agent) {
    const caveat = agent.sameFamily
      ? " That is of the worker's own family, so it shares the worker's blind spots."
      : '';
    const reason = `${vendorIds.map((id) => obstacle(id, states[id])).join(', and ')}, so ${acpPrograms[agent.via].name} advises, with the model that it is set up with.${caveat}`;
    return { ...agent, reason, explicit: false, fallback: true };
  }

  // A vendor that only has to wait for its quota is a better answer than one that is missing.
  const present = [preferred, ...vendorIds].filter((id) => states[id].installed);
  const via = present.find((id) => !states[id].unusable) ?? present[0] ?? preferred;
  const advisor = onVendor(via, input);
  const reason = problem
    ? `No advisor is ready: ${vendorIds.map((id) => obstacle(id, states[id])).join(', and ')}.`
    : usualReason(vendors[via].name, worker, advisor);
  const unusual = problem ? { unusual: true as const } : {};
  return { ...advisor, reason, ...unusual, explicit: false, fallback: via !== preferred };
}
