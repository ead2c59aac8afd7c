import {
  formatCost,
  formatDuration,
  formatLocalTime,
  isAdvisorError,
  noUsage,
  type Problem,
  plural,
  priced,
  totalTokens,
  type Usage,
} from '@advisor-kit/core';
import { composeBrief } from '@advisor-kit/core/advisor';
import type { Pairing } from '@advisor-kit/core/models';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import type { ZodType } from 'zod';
import { record } from '../platform/journal.js';
import type { Kit } from '../platform/kit.js';
import { redact } from '../platform/redaction/index.js';
import { deniedGlobs } from '../workspace/denied-paths.js';
import type { Backend, BackendRequest, BackendSession } from './backends/backend.js';
import { findProgram, loadBackend } from './backends/index.js';
import { type CallAccount, type Reservation, reserveCall } from './budget/reserve.js';
import { untilHalted } from './halt.js';
import { portableSchema } from './portable-schema.js';
import { limitedUntil, recordOutage } from './quota.js';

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
}

/** A backend's failure, or `budget_day`, `budget_run` or `budget_fallback`. */
export interface CallFailure extends Problem {
  /** Always set for `usage_limit`. No call is made before then. */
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
    formatCost(call.costUsd),
  ].join(' · ');

const quotaFailure = (advisor: Advisor, resetsAt: string): CallFailure => ({
  code: 'usage_limit',
  message: `The ${advisor.via} advisor has reached its usage limit, and is not called again before ${formatLocalTime(resetsAt)}.`,
  remedy: `Wait, or choose another advisor with ${advisor.switchWith ?? '--via or `advisor config set via`'}. If the limit has been lifted, run \`advisor quota clear\` in your own terminal.`,
  resetsAt,
});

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
    timeoutMs: call.timeoutMs,
    maxToolCalls: call.maxToolCalls,
  };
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

  const request = await requestFor(kit, settings, advisor, call);
  const backend = advisor.backend ?? (await loadBackend(advisor.via as Pairing['via']));
  let reservation: Reservation | undefined;
  try {
    reservation = await reserve(kit, settings, advisor, call);
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    const { code, message, remedy } = error;
    return { ...unmade, ok: false, failure: { code, message, remedy } };
  }

  const started = performance.now();
  const result = await untilHalted(kit, (haltable) => backend(haltable, request));
  const usage = priced(result.usage, settings.prices[advisor.model]);
  const made = { advisor, usage, durationMs: Math.round(performance.now() - started) };
  await reservation?.settle(usage);
  if (result.ok) return { ...result, ...made, text: await redact(kit, result.text) };

  const failure =
    result.failure.code === 'usage_limit'
      ? quotaFailure(advisor, await recordOutage(kit, advisor, result.failure.resetsAt))
      : { ...result.failure, message: await redact(kit, result.failure.message) };
  return { ...made, ok: false, failure };
}

/**
 * The only way to a model: one attempt, kept from a backend that is out of quota, redacted,
 * counted against the budget and journalled. A failure is a result.
 */
export async function callAdvisor(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<CallResult> {
  const result = await attempt(kit, settings, advisor, call);
  const { via, model, effort, fallback } = advisor;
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
