// One call to a vendor's command-line program, whichever it is.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatDuration, messageOf, onSubscription, plural, type Usage } from '@advisor-kit/core';
import { type LaunchOptions, launchPlan, withoutAgentMarks } from '@advisor-kit/core/launch';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { findProgram, type RunResult, runProcess } from '../system/process.js';
import { type BackendRequest, type BackendResult, failedCall } from './backend.js';
import { type Cause, recogniseFailure } from './failures.js';
import { serveTools } from './tool-server.js';

/** A host's conversation, with the running totals that it last reported. */
const hostSession = z.object({
  version: z.literal(1),
  // Given anything but a UUID, Codex silently starts a new conversation.
  id: z.guid(),
  totals: z.object({
    inputTokens: z.number(),
    cachedInputTokens: z.number(),
    outputTokens: z.number(),
    costUsd: z.number().nullable(),
  }),
});

/** What running totals have gained. Totals that fell were started again by the host. */
export function usageSince(totals: Usage, before: Usage | undefined): Usage {
  if (!before || totals.inputTokens < before.inputTokens) return totals;
  const gain = (now: number, then: number) => Math.max(0, now - then);
  return {
    inputTokens: gain(totals.inputTokens, before.inputTokens),
    cachedInputTokens: gain(totals.cachedInputTokens, before.cachedInputTokens),
    outputTokens: gain(totals.outputTokens, before.outputTokens),
    costUsd:
      totals.costUsd === null || before.costUsd === null
        ? null
        : gain(totals.costUsd, before.costUsd),
  };
}

/** What a host's output has shown so far. */
export interface HostTurn {
  sessionId?: string;
  /** Set once the turn has completed. */
  text?: string;
  /** The model that answered, where the host says. */
  model?: string;
  /** The error that ended the turn, or the one that the host is still retrying. */
  cause?: Cause;
  usage: Usage;
  totals?: Usage;
}

export interface TurnReader {
  /** Returns false for a line that is not one of the host's events. */
  read(line: string, stream: 'stdout' | 'stderr'): boolean;
  toolCalls(): number;
  hasAnswered(): boolean;
  turn(): HostTurn;
}

/** All that differs between the programs. */
export interface HostCall extends Pick<LaunchOptions, 'vendor' | 'blanked' | 'extraArgs'> {
  stdin: string;
  /** `before` holds the running totals of the conversation that is continued. */
  reader(before: Usage | undefined, now: () => Date): TurnReader;
  env?: Record<string, string>;
  /** For a host whose own output does not say so. */
  subscription?: boolean;
  /** In place of the usual time for its exit. */
  exitMs?: number;
}

/** How long a host that has answered may take to save its conversation and exit. */
const exitMs = 5000;
const strayLinesKept = 40;
const noise = /^\(node:\d+\)|^\(Use `node|^warning\b|^\s+at |^Node\.js v|^Usage:|^For more info/i;

/** The kit's tools refuse a call beyond the budget, and the model then has its chance to answer. */
const hasOverrun = (reader: TurnReader, { maxToolCalls }: BackendRequest) =>
  reader.toolCalls() > maxToolCalls + advisorRules.tools.graceCalls;

/** A program that gave no account of itself still says why on stderr, among its warnings. */
function causeOfExit(run: RunResult, stray: string[]): Cause {
  if (run.ending === 'not_started') return { code: 'crashed', detail: run.stderr };
  const [known] = stray.flatMap((detail) => {
    const code = recogniseFailure(detail);
    return code ? [{ code, detail }] : [];
  });
  const status = run.signal ?? `exit code ${run.exitCode}`;
  const errorAt = stray.findIndex((line) => /^\w*error\b/i.test(line));
  const words = errorAt < 0 ? stray.slice(-3) : stray.slice(errorAt);
  return known ?? { code: 'crashed', detail: [status, words.join(' ')].filter(Boolean).join(': ') };
}

/**
 * Runs the host until it exits, passes a limit, or lingers after its answer. Returns the cause to
 * report if the reader then has neither an answer nor an error.
 */
async function runHost(
  kit: Kit,
  request: BackendRequest,
  host: HostCall,
  { reader, resume }: { reader: TurnReader; resume?: string },
) {
  const folder = mkdtempSync(join(tmpdir(), 'advisor-brief-'));
  const fileWith = (name: string, text: string) => {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    return join(folder, name);
  };
  const stop = new AbortController();
  const stray: string[] = [];
  let lingering: NodeJS.Timeout | undefined;
  let server: Awaited<ReturnType<typeof serveTools>> | undefined;

  function onLine(line: string, stream: 'stdout' | 'stderr') {
    if (!reader.read(line, stream) && !noise.test(line)) stray.push(line.slice(0, 1000));
    if (stray.length > strayLinesKept) stray.shift();
    if (hasOverrun(reader, request) && !reader.hasAnswered()) stop.abort();
    if (reader.hasAnswered()) lingering ??= setTimeout(() => stop.abort(), host.exitMs ?? exitMs);
  }

  try {
    const { brief, timeoutMs, ...asked } = request;
    const schema = request.schema && JSON.stringify(request.schema);
    server = request.fileTools && (await serveTools(request.fileTools));
    const plan = launchPlan({
      ...asked,
      ...host,
      form: 'headless',
      tools: server ?? 'none',
      events: true,
      briefFile: fileWith('brief.md', brief),
      schema,
      schemaFile: schema && fileWith('schema.json', schema),
      keepNothing: request.session === 'none',
      resume,
    });
    const env = { ...withoutAgentMarks(kit.env), ...host.env, ...plan.env };
    const signal = AbortSignal.any([kit.signal, stop.signal]);
    const program = findProgram(kit, host.vendor) ?? host.vendor;
    const options = { input: host.stdin, timeoutMs, onLine };
    const run = await runProcess({ cwd: kit.cwd, env, signal }, program, plan.args, options);
    const late: Cause = { code: 'timeout', limit: formatDuration(timeoutMs) };
    return run.ending === 'timeout' ? late : causeOfExit(run, stray);
  } finally {
    clearTimeout(lingering);
    server?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function callHost(
  kit: Kit,
  request: BackendRequest,
  host: HostCall,
): Promise<BackendResult> {
  const session = hostSession.safeParse(request.session).data;
  if (typeof request.session === 'object' && !session)
    return failedCall(kit, host.vendor, { code: 'session_lost' });
  const reader = host.reader(session?.totals, kit.now);
  const ending = await runHost(kit, request, host, { reader, resume: session?.id }).catch(
    (error): Cause => ({ code: 'crashed', detail: messageOf(error) }),
  );

  const { text, model, cause = ending, usage: used, sessionId, totals = used } = reader.turn();
  const usage = host.subscription ? onSubscription(used) : used;
  const fail = (why: Cause) => failedCall(kit, host.vendor, why, usage);
  if (kit.signal.aborted) return fail({ code: 'cancelled' });
  if (text === undefined && hasOverrun(reader, request)) {
    return fail({ code: 'tool_limit', limit: plural(request.maxToolCalls, 'tool call') });
  }
  if (text === undefined) return fail(cause);
  if (!text.trim()) return fail({ code: 'empty_reply' });
  const kept = request.session !== 'none' && { session: { version: 1, id: sessionId, totals } };
  const other = model && !request.model.startsWith(model) && { model };
  return { ok: true, text, usage, ...other, ...kept };
}
