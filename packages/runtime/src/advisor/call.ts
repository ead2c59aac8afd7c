import { setTimeout as delay } from 'node:timers/promises';
import {
  addUsage,
  formatDuration,
  formatLocalTime,
  formatUsageCost,
  isAdvisorError,
  noUsage,
  oneLine,
  type Problem,
  plural,
  priced,
  totalTokens,
  type Usage,
} from '@advisor-kit/core';
import { composeBrief } from '@advisor-kit/core/advisor';
import { backendIds, isDowngrade, type Pairing } from '@advisor-kit/core/pairing';
import { failureRules } from '@advisor-kit/core/rules/failures';
import type { OptionalPart } from '@advisor-kit/core/schemas/failures';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import type { ZodType } from 'zod';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import { redact } from '../system/redaction.js';
import { deniedGlobs } from '../workspace/files.js';
import type { Backend, BackendRequest, BackendResult, BackendSession } from './backend.js';
import { type CallAccount, type Reservation, reserveCall } from './budget.js';
import { type Cause, cutPrompt, describeFailure, type Failure, refusedPart } from './failures.js';
import { untilHalted } from './halt.js';
import { portableSchema, redactReply, withoutThinking } from './reply.js';
import {
  cooldownsOf,
  downgradedUntil,
  limitedUntil,
  recordAnswer,
  recordDowngrade,
  recordFailure,
  recordRefusals,
  recordUsageLimit,
  refusedParts,
} from './track-record.js';
import { loadBackend } from './vendors.js';

// Between `callAdvisor` and every backend: what comes out is a whole answer or a named failure.

interface Route {
  via: string;
  model: string;
  baseUrl?: string;
  /** A host's own route, which takes a prompt and nothing else. */
  backend?: Backend;
}

function partsSent({ via, backend }: Route, request: BackendRequest): OptionalPart[] {
  const parts: (OptionalPart | false | undefined)[] = [!backend && request.schema && 'schema'];
  if (via === 'api') {
    parts.push(
      request.tools === 'read' && 'tools',
      'stream_options',
      'stream',
      'max_tokens',
      'max_completion_tokens',
    );
  }
  return parts.filter((part): part is OptionalPart => !!part && !request.without?.includes(part));
}

const leavingOut = (request: BackendRequest, without: OptionalPart[]): BackendRequest => ({
  ...request,
  without,
  ...(without.includes('schema') && { schema: undefined }),
  ...(without.includes('tools') && { tools: 'none' }),
});

/** How long a provider has asked the caller to wait, if that is short enough to do. */
function shortWait({ code, resetsAt }: Failure, now: Date, leftMs: number): number | undefined {
  if (code !== 'rate_limited' || !resetsAt) return undefined;
  const waitMs = Math.max(0, Date.parse(resetsAt) - now.getTime());
  return waitMs <= failureRules.shortWaitSeconds * 1000 && waitMs < leftMs ? waitMs : undefined;
}

/** Under one deadline, asks again without each part that is refused, and once after a short wait. */
async function askUntilTaken(
  kit: Kit,
  route: Route,
  backend: Backend,
  whole: BackendRequest,
): Promise<BackendResult> {
  const deadline = performance.now() + whole.timeoutMs;
  const leftMs = () => Math.ceil(deadline - performance.now());
  const known = await refusedParts(kit, route);
  const learned: OptionalPart[] = [];
  let request = leavingOut(whole, known);
  let spent: Usage | undefined;
  let hasWaited = false;
  for (;;) {
    const result = await backend(kit, request);
    const usage = spent ? addUsage(spent, result.usage) : result.usage;
    // Only an answer shows that the part was to blame.
    if (result.ok && learned.length > 0) await recordRefusals(kit, route, learned);
    if (result.ok || leftMs() <= 0) return { ...result, usage };

    const part = refusedPart(result.failure, partsSent(route, request));
    const waitMs = hasWaited ? undefined : shortWait(result.failure, kit.now(), leftMs());
    if (part) {
      learned.push(part);
    } else if (waitMs !== undefined) {
      hasWaited = true;
      kit.progress('Waiting for the rate limit to lift');
      await delay(waitMs, undefined, { signal: kit.signal }).catch(() => {});
    } else {
      return { ...result, usage };
    }
    if (totalTokens(usage) > 0) spent = usage;
    request = { ...leavingOut(whole, [...known, ...learned]), timeoutMs: Math.max(1, leftMs()) };
  }
}

export async function wholeAnswer(
  kit: Kit,
  route: Route,
  backend: Backend,
  request: BackendRequest,
): Promise<BackendResult> {
  const result = await askUntilTaken(kit, route, backend, request);
  if (!result.ok) return result;
  const text = withoutThinking(result.text);
  const causes: (Cause | false | undefined)[] = [
    cutPrompt(`${request.brief} ${request.prompt}`, result.usage),
    text === undefined && { code: 'cut_reply', detail: 'it was still thinking' },
    !text && { code: 'empty_reply' },
  ];
  const cause = causes.find((it) => it);
  if (!cause) return { ...result, text: text ?? '' };
  const via = backendIds.find((id) => id === route.via) ?? { name: route.model };
  return { ok: false, usage: result.usage, failure: describeFailure(via, cause) };
}

/** A pairing, or a host's own model route under a `via` of its own. */
export type Advisor = Omit<Pairing, 'via'> & {
  via: string;
  backend?: Backend;
  /** How the user picks another model on that route. */
  switchWith?: string;
};

export interface AdvisorCall
  extends Pick<CallAccount, 'mode' | 'run' | 'runCaps'>,
    Pick<BackendRequest, 'prompt' | 'timeoutMs' | 'maxToolCalls'> {
  /** The mode's part of the system prompt. */
  brief: string;
  /** An object that the reply should fit. Not every server obeys, so check the reply's text. */
  schema?: ZodType;
  session?: BackendRequest['session'];
  /** Can only take tools away. */
  tools?: 'none';
  /** A reply that fails this is still returned, but counts as a failure that keeps coming back. */
  isUsable?(text: string): boolean;
  /** The user has just asked for this very call, so it neither heeds a rest nor leads to one. */
  byHand?: boolean;
}

/** A backend's failure, or `budget_day`, `budget_run` or `budget_fallback`. */
export interface CallFailure extends Problem {
  /** Always set for `usage_limit`, a day's cap and a model that rests. No call is made before then. */
  resetsAt?: string;
}

export type CallResult = { advisor: Advisor; usage: Usage; durationMs: number } & (
  | { ok: true; text: string; session?: BackendSession }
  | { ok: false; failure: CallFailure }
);

export const describeCall = (call: { model: string; durationMs: number } & Usage): string =>
  [
    call.model,
    formatDuration(call.durationMs),
    plural(totalTokens(call), 'token'),
    formatUsageCost(call),
  ].join(' · ');

function quotaFailure(advisor: Advisor, resetsAt: string, met?: Failure): CallFailure {
  const closed = `The ${advisor.via} advisor has reached its usage limit, and ${advisor.model} is not called again before ${formatLocalTime(resetsAt)}.`;
  // The provider's own words end a failure's message, in brackets.
  const words = /\(.*\)$/.exec(met?.message ?? '')?.[0];
  const usual = `Wait, or choose another advisor with ${advisor.switchWith ?? '--via or `advisor config set via`'}.`;
  return {
    code: 'usage_limit',
    message: words ? `${closed} ${words}` : closed,
    remedy: `${met?.modelOnly ? met.remedy : usual} If the limit has been lifted, run \`advisor quota clear\` in your own terminal.`,
    resetsAt,
  };
}

/** Nothing is reserved for a program that is not there: its backend only has to say so. */
async function reserve(kit: Kit, settings: Settings, advisor: Advisor, call: AdvisorCall) {
  const isProgram = !advisor.backend && advisor.via !== 'api';
  if (isProgram && !findProgram(kit, advisor.via)) return undefined;
  const { mode, run, runCaps } = call;
  const { model, fallback } = advisor;
  return reserveCall(kit, settings, { mode, run, runCaps, model, fallback });
}

async function requestFor(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<BackendRequest> {
  const { sameFamily, model, effort, baseUrl } = advisor;
  const brief = composeBrief({ brief: call.brief, sameFamily, guidance: settings.guidance });
  return {
    model,
    effort,
    baseUrl,
    brief: await redact(kit, brief),
    prompt: await redact(kit, call.prompt),
    schema: call.schema && portableSchema(call.schema),
    session: call.session ?? 'none',
    tools: call.tools ?? settings.tools,
    web: mayUseWeb(settings, 'headless'),
    denyPaths: deniedGlobs(settings),
    fileTools:
      advisor.via === 'api' ? (await import('./file-tools.js')).fileTools(settings) : undefined,
    maxOutputTokens: settings.maxOutputTokens,
    timeoutMs: call.timeoutMs,
    maxToolCalls: call.maxToolCalls,
  };
}

async function failureOf(
  kit: Kit,
  advisor: Advisor,
  { mode, byHand }: AdvisorCall,
  raw: Failure,
): Promise<CallFailure> {
  const failure = { ...raw, message: await redact(kit, raw.message) };
  if (failure.code !== 'usage_limit')
    return (!byHand && (await recordFailure(kit, advisor, mode, failure))) || failure;
  // An endpoint does not say whose limit it is, and its other models cost nothing to try.
  const modelOnly = failure.modelOnly || advisor.via === 'api';
  return quotaFailure(
    advisor,
    await recordUsageLimit(kit, advisor, failure.resetsAt, { modelOnly }),
    failure,
  );
}

/** A provider that answers with a lesser model has usually reached a limit on the better one. */
async function whoAnswered(
  kit: Kit,
  advisor: Advisor,
  model: string | undefined,
): Promise<Advisor> {
  if (!model || !isDowngrade(advisor.model, model)) return advisor;
  const reason = `${advisor.model} was asked, but the lesser ${oneLine(model, 100)} answered. That often means a usage limit.`;
  if (!(await downgradedUntil(kit, advisor))) {
    await recordDowngrade(kit, advisor);
    kit.warn(reason);
  }
  return { ...advisor, model: oneLine(model, 100), reason };
}

async function attempt(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<CallResult> {
  const unmade = { advisor, usage: noUsage, durationMs: 0 };
  const until = await limitedUntil(kit, advisor);
  if (until) return { ...unmade, ok: false, failure: quotaFailure(advisor, until) };
  const rest = !call.byHand && (await cooldownsOf(kit, advisor))[call.mode];
  if (rest) return { ...unmade, ok: false, failure: rest };

  const request = await requestFor(kit, settings, advisor, call);
  const backend = advisor.backend ?? (await loadBackend(advisor.via as Pairing['via']));
  let reservation: Reservation | undefined;
  try {
    reservation = await reserve(kit, settings, advisor, call);
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    const { code, message, remedy } = error;
    const midnight = new Date(new Date(kit.now()).setHours(24, 0, 0, 0)).toISOString();
    const lifts = ['budget_day', 'budget_fallback'].includes(code) && { resetsAt: midnight };
    return { ...unmade, ok: false, failure: { code, message, remedy, ...lifts } };
  }

  const started = performance.now();
  const result = await untilHalted(kit, (haltable) =>
    wholeAnswer(haltable, advisor, backend, request),
  );
  const usage = priced(result.usage, settings.prices[advisor.model]);
  const made = { advisor, usage, durationMs: Math.round(performance.now() - started) };
  await reservation?.settle(usage);
  if (!result.ok)
    return {
      ...made,
      ok: false,
      failure: await failureOf(kit, advisor, call, result.failure),
    };

  const { model, ...answer } = result;
  const text = await (call.schema ? redactReply : redact)(kit, answer.text);
  // Whether a structured reply counts as an answer is known only once `ask` has read it.
  if (!call.schema) await recordAnswer(kit, advisor, call.mode);
  return { ...answer, ...made, text, advisor: await whoAnswered(kit, advisor, model) };
}

/**
 * The only way to a model: one call, kept from a model that is out of quota or keeps failing,
 * redacted, counted against the budget and journalled. The result is a whole answer without its
 * thinking, or a named failure.
 */
export async function callAdvisor(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<CallResult> {
  const result = await attempt(kit, settings, advisor, call);
  const { via, model, effort, fallback } = result.advisor;
  const facts = { via, model, effort, fallback, durationMs: result.durationMs, ...result.usage };
  await record(kit, {
    mode: call.mode,
    run: call.run,
    event: result.ok ? 'call' : 'call_failed',
    text: result.ok ? describeCall(facts) : result.failure.message,
    data: result.ok ? facts : { ...facts, code: result.failure.code },
  });
  return result;
}
