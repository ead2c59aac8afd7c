import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatDuration, messageOf, onSubscription, plural, type Usage } from '@advisor-kit/core';
import { type LaunchPlan, launchPlan, withoutAgentMarks } from '@advisor-kit/core/launch';
import { launchRules } from '@advisor-kit/core/rules/launch';
import type { VendorId } from '@advisor-kit/core/schemas/models';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { findProgram, type RunResult, runProcess } from '../system/process.js';
import { type Backend, type BackendRequest, type BackendResult, failedCall } from './backend.js';
import { type Cause, recogniseFailure } from './failures.js';

/** A host's conversation, with the running totals that it last reported. */
export const hostSession = z.object({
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
export type HostSession = z.infer<typeof hostSession>;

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

interface Extras {
  args?: string[];
  env?: Record<string, string>;
  secretPaths?: string[];
  blanked?: string[];
  /** For a host whose own output does not say so. */
  subscription?: boolean;
}

/** All that differs between the command-line programs. */
export interface Host {
  vendor: VendorId;
  input(prompt: string): string;
  reader(kit: Kit, before: Usage | undefined): TurnReader;
  /** Throws when the user's settings cannot be read. */
  extras?(kit: Kit): Promise<Extras>;
}

interface Call {
  host: Host;
  program: string;
  request: BackendRequest;
  session: HostSession | undefined;
  extras: Extras | undefined;
}

const strayLinesKept = 40;
const noise = /^\(node:\d+\)|^\(Use `node|^warning\b|^\s+at |^Node\.js v|^Usage:|^For more info/i;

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

/** Also writes the files that the plan names into `folder`. */
function launchOf({ host, request, session, extras }: Call, folder: string): LaunchPlan {
  const fileWith = (name: string, text: string) => {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    return join(folder, name);
  };
  const schema = request.schema && JSON.stringify(request.schema);
  const { model, effort, tools, web, denyPaths } = request;
  const plan = launchPlan({
    ...{ model, effort, tools, web, denyPaths, schema },
    briefFile: fileWith('brief.md', request.brief),
    schemaFile: schema && fileWith('schema.json', schema),
    vendor: host.vendor,
    form: 'headless',
    events: true,
    keepNothing: request.session === 'none',
    resume: session?.id,
    secretPaths: extras?.secretPaths,
    blanked: extras?.blanked,
    extraArgs: extras?.args,
  });
  return { ...plan, env: { ...extras?.env, ...plan.env } };
}

/** Runs the host until it exits, passes a limit, or lingers after its answer. */
async function follow(kit: Kit, call: Call, plan: LaunchPlan, reader: TurnReader) {
  const { prompt, timeoutMs, maxToolCalls } = call.request;
  const stop = new AbortController();
  const stray: string[] = [];
  let lingering: NodeJS.Timeout | undefined;
  const env = { ...withoutAgentMarks(kit.env), ...plan.env };
  const signal = AbortSignal.any([kit.signal, stop.signal]);
  const run = await runProcess({ cwd: kit.cwd, env, signal }, call.program, plan.args, {
    input: call.host.input(prompt),
    timeoutMs,
    onLine(line, stream) {
      const callsBefore = reader.toolCalls();
      if (!reader.read(line, stream) && !noise.test(line)) stray.push(line.slice(0, 1000));
      if (stray.length > strayLinesKept) stray.shift();
      if (reader.toolCalls() > callsBefore) {
        kit.progress(
          `The advisor looks at the code: ${plural(reader.toolCalls(), 'tool call')} so far`,
        );
      }
      if (reader.toolCalls() > maxToolCalls) stop.abort();
      if (reader.hasAnswered()) {
        lingering ??= setTimeout(() => stop.abort(), launchRules.limits.exitSeconds * 1000);
      }
    },
  });
  clearTimeout(lingering);
  return { run, stray };
}

async function runTurn(kit: Kit, call: Call, folder: string): Promise<BackendResult> {
  const { host, request } = call;
  const { timeoutMs, maxToolCalls } = request;
  const reader = host.reader(kit, call.session?.totals);
  const { run, stray } = await follow(kit, call, launchOf(call, folder), reader);

  const { text, model, cause, usage: used, sessionId, totals = used } = reader.turn();
  const usage = call.extras?.subscription ? onSubscription(used) : used;
  const fail = (why: Cause) => failedCall(kit, host.vendor, why, usage);
  if (kit.signal.aborted) return fail({ code: 'cancelled' });
  if (reader.toolCalls() > maxToolCalls) {
    return fail({ code: 'tool_limit', limit: plural(maxToolCalls, 'tool call') });
  }
  if (text === undefined) {
    const late: Cause = { code: 'timeout', limit: formatDuration(timeoutMs) };
    return fail(cause ?? (run.ending === 'timeout' ? late : causeOfExit(run, stray)));
  }
  if (!text.trim()) return fail({ code: 'empty_reply' });
  const kept = request.session !== 'none' && { session: { version: 1, id: sessionId, totals } };
  const other = model && !request.model.startsWith(model) && { model };
  return { ok: true, text, usage, ...other, ...kept };
}

async function withFolder<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'advisor-brief-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const hostBackend =
  (host: Host): Backend =>
  async (kit, request) => {
    const fail = (cause: Cause) => failedCall(kit, host.vendor, cause);
    const program = findProgram(kit, host.vendor);
    if (!program) return fail({ code: 'not_installed' });
    const session = hostSession.safeParse(request.session).data;
    if (typeof request.session === 'object' && !session) return fail({ code: 'session_lost' });
    let extras: Extras | undefined;
    try {
      extras = await host.extras?.(kit);
    } catch (error) {
      return fail({ code: 'bad_settings', detail: messageOf(error) });
    }
    const call = { host, program, request, session, extras };
    return withFolder((path) => runTurn(kit, call, path)).catch((error) =>
      fail({ code: 'crashed', detail: messageOf(error) }),
    );
  };
