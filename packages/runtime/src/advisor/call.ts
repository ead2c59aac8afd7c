// The only way to a model: quota, budget, redaction and the journal around one backend call.
import { setTimeout as delay } from 'node:timers/promises';
import { composeBrief } from '@advisor-kit/core/advisor';
import { isAdvisorError, type Problem } from '@advisor-kit/core/errors';
import {
  backendIds,
  isAcpId,
  isDowngrade,
  type Pairing,
  vendorIds,
} from '@advisor-kit/core/pairing';
import { providerAt } from '@advisor-kit/core/providers';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import { formatDuration, formatLocalTime, oneLine, plural } from '@advisor-kit/core/text';
import { formatUsageCost, noUsage, priced, totalTokens, type Usage } from '@advisor-kit/core/usage';
import type { ZodType } from 'zod';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import { redact } from '../system/redaction.js';
import type { Snapshot } from '../workspace/changed-files.js';
import {
  addCall,
  type Backend,
  type BackendRequest,
  type BackendResult,
  type BackendSession,
  type ToolUse,
} from './backend.js';
import { type CallAccount, reserveCall } from './budget.js';
import {
  type Cause,
  cutPrompt,
  describeFailure,
  type Failure,
  type OptionalPart,
  refusedPart,
  shortWaitMs,
} from './failures.js';
import { describeBudget, describeReads, fileTools } from './file-tools.js';
import { untilHalted } from './halt.js';
import { portableSchema, redactReply, withoutThinking } from './reply.js';
import * as trackRecord from './track-record.js';
import { loadVendor } from './vendors.js';

/** A pairing, or a host's own model route under a `via` of its own. */
export type Advisor = Omit<Pairing, 'via'> & {
  via: string;
  /** The host's own route, which takes a brief and a prompt and nothing else. */
  backend?: Backend;
  /** How the user picks another model on that route. */
  switchWith?: string;
};

export interface AdvisorCall
  extends Pick<CallAccount, 'mode' | 'run' | 'runCaps' | 'automatic'>,
    Pick<BackendRequest, 'prompt' | 'timeoutMs' | 'maxToolCalls'> {
  /** The mode's part of the system prompt. */
  brief: string;
  /** For `ask` alone, which also reads the reply. */
  schema?: ZodType;
  session?: BackendRequest['session'];
  /** What its tools read. The default is the work tree, as it is at their first use. */
  revision?: Snapshot;
  /** Can only take tools away. */
  tools?: 'none';
  /** The user has just asked for this very call, so it neither heeds a cooldown nor leads to one. */
  byHand?: boolean;
}

/** A backend's failure, or `budget_day`, `budget_run` or `budget_fallback`. */
export interface CallFailure extends Problem {
  /** No call is made before then. Always set for `usage_limit`, a day's cap and a cooldown. */
  resetsAt?: string;
}

export interface CallFacts {
  advisor: Advisor;
  usage: Usage;
  durationMs: number;
  /** What the advisor read with its tools. */
  reads: readonly ToolUse[];
}

export type CallResult = CallFacts &
  ({ ok: true; text: string; session?: BackendSession } | { ok: false; failure: CallFailure });

export const describeCall = (call: { model: string; durationMs: number } & Usage): string =>
  [
    call.model,
    formatDuration(call.durationMs),
    `${plural(totalTokens(call), 'token')}${call.estimated ? ' (estimated)' : ''}`,
    formatUsageCost(call),
  ].join(' · ');

function quotaFailure(advisor: Advisor, resetsAt: string, met?: Failure): CallFailure {
  const closed = `The ${advisor.via} advisor has reached its usage limit, and ${advisor.model} is not called again before ${formatLocalTime(resetsAt)}.`;
  const usual = `Wait, or choose another advisor with ${advisor.switchWith ?? '--via or `advisor config set via`'}.`;
  return {
    code: 'usage_limit',
    message: met?.detail ? `${closed} (${met.detail})` : closed,
    remedy: `${met?.modelOnly ? met.remedy : usual} If the limit has been lifted, run \`advisor quota clear\` in your own terminal.`,
    resetsAt,
  };
}

/** Undefined when the vendor's program is not installed. */
async function backendOf(kit: Kit, { via, backend }: Advisor): Promise<Backend | undefined> {
  if (backend) return backend;
  if (isAcpId(via)) {
    if (!findProgram(kit, via)) return undefined;
    const { askAcp } = await import('./acp-backend.js');
    return (there, request) => askAcp(there, via, request);
  }
  const vendor = vendorIds.find((id) => id === via);
  if (!vendor) return (await import('./api-backend.js')).askApi;
  return findProgram(kit, vendor) ? (await loadVendor(kit, vendor))?.call : undefined;
}

/** A host's own route goes by the name of its model. */
const failureFor = ({ via, model }: Advisor, cause: Cause) =>
  describeFailure(backendIds.find((id) => id === via) ?? { name: model }, cause);

async function requestFor(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<BackendRequest> {
  const { sameFamily, model, effort, baseUrl } = advisor;
  const brief = composeBrief({ brief: call.brief, sameFamily, guidance: settings.guidance });
  const tools = call.maxToolCalls > 0 ? (call.tools ?? settings.tools) : 'none';
  return {
    model,
    effort,
    baseUrl,
    brief: await redact(kit, brief),
    prompt: await redact(kit, call.prompt),
    schema: call.schema && portableSchema(call.schema),
    session: call.session ?? 'none',
    web: mayUseWeb(settings, 'headless'),
    fileTools: tools === 'read' && !advisor.backend ? fileTools(kit, settings, call) : undefined,
    maxOutputTokens: settings.maxOutputTokens,
    timeoutMs: call.timeoutMs,
    maxToolCalls: call.maxToolCalls,
  };
}

const apiParts = ['stream_options', 'stream', 'max_tokens', 'max_completion_tokens'] as const;

function partsSent({ via, backend }: Advisor, { schema, fileTools, without }: BackendRequest) {
  const parts: OptionalPart[] = schema && !backend ? ['schema'] : [];
  if (via === 'api' && fileTools) parts.push('tools');
  if (via === 'api') parts.push(...apiParts);
  return parts.filter((part) => !without?.includes(part));
}

/** Where the schema cannot be sent as such, the brief states it. It also states the tools' budget. */
function leavingOut(
  advisor: Advisor,
  request: BackendRequest,
  without: OptionalPart[],
): BackendRequest {
  const { brief, schema } = request;
  const isStated = schema && (advisor.backend || without.includes('schema'));
  const fileTools = without.includes('tools') ? undefined : request.fileTools;
  return {
    ...request,
    without,
    brief: [
      brief,
      ...(fileTools ? [describeBudget(request)] : []),
      ...(isStated ? [`The JSON Schema of your reply: ${JSON.stringify(schema)}`] : []),
    ].join('\n\n'),
    schema: without.includes('schema') ? undefined : schema,
    fileTools,
  };
}

/** For a model that was told to answer and went on calling tools. What it has read is not lost. */
const withoutTools = (request: BackendRequest): BackendRequest => ({
  ...request,
  prompt: [request.prompt, describeReads(request.fileTools?.uses ?? []), advisorRules.tools.spent]
    .filter(Boolean)
    .join('\n\n'),
  web: false,
  fileTools: undefined,
});

/**
 * Under one deadline, sends again without each part that is refused, once without tools, and once
 * after a short wait.
 */
async function send(
  kit: Kit,
  advisor: Advisor,
  backend: Backend,
  first: BackendRequest,
): Promise<BackendResult> {
  const deadline = performance.now() + first.timeoutMs;
  const leftMs = () => Math.ceil(deadline - performance.now());
  const preset = (providerAt(advisor.baseUrl)?.without ?? []) as OptionalPart[];
  const known = [...preset, ...(await trackRecord.refusedParts(kit, advisor))];
  const learned: OptionalPart[] = [];
  let whole = first;
  let spent: Usage | undefined;
  let hasWaited = false;
  for (let timeoutMs = first.timeoutMs; ; timeoutMs = Math.max(1, leftMs())) {
    const request = leavingOut(advisor, whole, [...known, ...learned]);
    const result = await backend(kit, { ...request, timeoutMs });
    const usage = spent ? addCall(spent, result) : result.usage;
    // Only an answer shows that the part was to blame.
    if (result.ok && learned.length > 0) await trackRecord.recordRefusals(kit, advisor, learned);
    if (result.ok || leftMs() <= 0) return { ...result, usage };

    const { code, resetsAt = '' } = result.failure;
    const part = refusedPart(result.failure, partsSent(advisor, request));
    const waitMs = Math.max(0, Date.parse(resetsAt) - kit.now().getTime());
    const mayWait = code === 'rate_limited' && waitMs <= shortWaitMs && waitMs < leftMs();
    if (part) {
      learned.push(part);
    } else if (code === 'tool_limit' && request.fileTools) {
      whole = withoutTools(whole);
    } else if (mayWait && !hasWaited) {
      hasWaited = true;
      kit.progress('Waiting for the rate limit to lift');
      await delay(waitMs, undefined, { signal: kit.signal }).catch(() => {});
    } else {
      return { ...result, usage };
    }
    if (totalTokens(usage) > 0) spent = usage;
  }
}

/** The answer without its thinking, unless the prompt or the reply was cut short. */
function wholeAnswer(
  advisor: Advisor,
  request: BackendRequest,
  result: BackendResult,
): BackendResult {
  if (!result.ok) return result;
  const fail = (cause: Cause) => ({
    ok: false as const,
    usage: result.usage,
    failure: failureFor(advisor, cause),
  });
  const cut = cutPrompt(`${request.brief} ${request.prompt}`, result.usage);
  if (cut) return fail(cut);
  const text = withoutThinking(result.text);
  if (text === undefined) return fail({ code: 'cut_reply', detail: 'it was still thinking' });
  return text ? { ...result, text } : fail({ code: 'empty_reply' });
}

/** Records a failure, and returns it with any limit or cooldown that it starts. */
async function noteFailure(
  kit: Kit,
  advisor: Advisor,
  call: AdvisorCall,
  raw: Failure,
): Promise<CallFailure> {
  const { code, remedy, resetsAt } = raw;
  if (code !== 'usage_limit') {
    const failure = { code, message: await redact(kit, raw.message), remedy, resetsAt };
    return call.byHand ? failure : trackRecord.recordFailure(kit, advisor, call.mode, failure);
  }
  // An endpoint does not say whose limit it is, and its other models cost nothing to try.
  const modelOnly = raw.modelOnly || advisor.via === 'api';
  const until = await trackRecord.recordUsageLimit(kit, advisor, resetsAt, { modelOnly });
  return quotaFailure(advisor, until, { ...raw, detail: await redact(kit, raw.detail ?? '') });
}

/** A provider that answers with a lesser model has usually reached a limit on the better one. */
async function whoAnswered(
  kit: Kit,
  advisor: Advisor,
  model: string | undefined,
): Promise<Advisor> {
  if (!model || !isDowngrade(advisor.model, model)) return advisor;
  const reason = `${advisor.model} was asked, but the lesser ${oneLine(model, 100)} answered. That often means a usage limit.`;
  if (!(await trackRecord.downgradedUntil(kit, advisor))) {
    await trackRecord.recordDowngrade(kit, advisor);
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
  const refuse = (failure: CallFailure) => ({
    ok: false as const,
    failure,
    advisor,
    usage: noUsage,
    durationMs: 0,
    reads: [],
  });
  const until = await trackRecord.limitedUntil(kit, advisor);
  if (until) return refuse(quotaFailure(advisor, until));
  const cooldown = !call.byHand && (await trackRecord.cooldownsOf(kit, advisor))[call.mode];
  if (cooldown) return refuse(cooldown);
  const backend = await backendOf(kit, advisor);
  if (!backend) return refuse(failureFor(advisor, { code: 'not_installed' }));

  const request = await requestFor(kit, settings, advisor, call);
  let settle: (usage: Usage) => Promise<void>;
  try {
    settle = await reserveCall(kit, settings, { ...call, ...advisor });
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    const { code, message, remedy } = error;
    const midnight = new Date(new Date(kit.now()).setHours(24, 0, 0, 0)).toISOString();
    const lifts = ['budget_day', 'budget_fallback'].includes(code) && { resetsAt: midnight };
    return refuse({ code, message, remedy, ...lifts });
  }

  const started = performance.now();
  const sent = await untilHalted(kit, (haltable) => send(haltable, advisor, backend, request));
  const result = wholeAnswer(advisor, request, sent);
  const usage = priced(result.usage, settings.prices[advisor.model]);
  const durationMs = Math.round(performance.now() - started);
  const made = { advisor, usage, durationMs, reads: request.fileTools?.uses ?? [] };
  await settle(usage);
  if (!result.ok) {
    return { ...made, ok: false, failure: await noteFailure(kit, advisor, call, result.failure) };
  }

  const { model, ...answer } = result;
  const text = await (call.schema ? redactReply : redact)(kit, answer.text);
  // Whether a structured reply counts as an answer is known only once `ask` has read it.
  if (!call.schema) await trackRecord.recordAnswer(kit, advisor, call.mode);
  return { ...answer, ...made, text, advisor: await whoAnswered(kit, advisor, model) };
}

/** One call. The result is a whole answer without its thinking, or a named failure. */
export async function callAdvisor(
  kit: Kit,
  settings: Settings,
  advisor: Advisor,
  call: AdvisorCall,
): Promise<CallResult> {
  const result = await attempt(kit, settings, advisor, call);
  const { via, model, effort, fallback } = result.advisor;
  const { durationMs, usage } = result;
  const reads = result.reads.map(({ tool, input }) => `${tool} ${input}`);
  const facts = {
    via,
    model,
    effort,
    fallback,
    durationMs,
    ...usage,
    ...(reads.length > 0 && { reads }),
  };
  await record(kit, {
    mode: call.mode,
    run: call.run,
    event: result.ok ? 'call' : 'call_failed',
    text: result.ok ? describeCall(facts) : result.failure.message,
    data: result.ok ? facts : { ...facts, code: result.failure.code },
  });
  return result;
}
