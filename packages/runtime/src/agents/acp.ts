// The contract for starting an agent, on the Agent Client Protocol. What differs between agents is
// under `acp` in their files in rules/agents/. Each turn has a process of its own.
import { existsSync, readdirSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { messageOf, noUsage } from '@advisor-kit/core';
import type { AcpId } from '@advisor-kit/core/pairing';
import { acpLaunches } from '@advisor-kit/core/rules/acp-launches';
import { installRules } from '@advisor-kit/core/rules/install';
import * as acp from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import type { Cause } from '../advisor/failures.js';
import type { Env, Kit } from '../system/kit.js';
import { findProgram, runProcess } from '../system/process.js';
import { openRelayFolder, type RelayFolder, type SocketHandler } from '../system/relay-folder.js';
import { causeOfReport, readAcpTurn } from './acp-turn.js';
import type { AgentSession, SessionEvent, SessionOptions, TurnOutcome } from './headless.js';
import type { HookPayload } from './hook-conditions.js';
import { parseAs } from './host-files.js';
import { causeOfExit } from './process-session.js';

/** Why a call must not run, or else the input to run it with, if that differs. */
export interface ToolVerdict {
  refusal?: string;
  input?: Record<string, unknown>;
}

/** What a worker and an advisor do differently. */
export interface AcpRole {
  name: 'worker' | 'advisor';
  /** Speaks MCP. */
  server?: SocketHandler;
  /** Adds the role's own files, and returns its variables. */
  prepare(folder: RelayFolder): Promise<Env>;
  /** The shim is in place. For an agent that has none, a trial has to show the same. */
  onLoaded?(): void;
  /** A call that the shim reports before it runs. */
  judge(call: HookPayload): Promise<ToolVerdict>;
  /** A call that the agent asks permission for. */
  permits(call: acp.ToolCallUpdate): Promise<boolean>;
}

/** How long an agent that has answered may take to save its conversation and exit. */
const exitGraceMs = 3000;

const usage = z.object({
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
});
const shimMessage = z.looseObject({
  tool_name: z.string().optional(),
  failure: z.string().optional(),
  resetsAt: z.number().optional(),
  usage: usage.optional(),
});
const rpcMessage = z.looseObject({ jsonrpc: z.literal('2.0') });
const modelState = z.object({
  models: z.object({ currentModelId: z.string() }).nullish(),
  configOptions: z
    .array(z.looseObject({ category: z.unknown(), currentValue: z.unknown() }))
    .nullish(),
});

function modelIn(response: unknown): string | undefined {
  const { models, configOptions } = modelState.safeParse(response).data ?? {};
  const chosen = configOptions?.find(({ category }) => category === 'model')?.currentValue;
  return typeof chosen === 'string' ? chosen : models?.currentModelId;
}

/** In Claude Code's hook format. A call that may run as it is gets no decision. */
function hookAnswer(verdict: ToolVerdict) {
  const decision = verdict.refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: verdict.refusal }
    : verdict.input && { updatedInput: verdict.input };
  return decision ? { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } } : {};
}

/** Starts the program, and returns the stream that the SDK speaks on. */
function startAgent(kit: Pick<Kit, 'cwd' | 'env' | 'signal'>, program: string, args: string[]) {
  const incoming = new TransformStream<acp.AnyMessage, acp.AnyMessage>();
  const writer = incoming.writable.getWriter();
  let stdin: Writable | undefined;
  const exited = runProcess(kit, program, args, {
    timeoutMs: Infinity,
    onStart(stream) {
      stdin = stream;
    },
    onLine(line, stream) {
      const message = stream === 'stdout' && parseAs(rpcMessage, line);
      if (message) writer.write(message as acp.AnyMessage).catch(() => {});
    },
  }).finally(() => writer.close().catch(() => {}));
  const writable = new WritableStream<acp.AnyMessage>({
    write: (message) => void stdin?.write(`${JSON.stringify(message)}\n`),
  });
  return {
    stream: { readable: incoming.readable, writable },
    exited,
    endInput: () => stdin?.end(),
  };
}

function causeOfError(error: acp.RequestError, now: Date): Cause {
  const data = error.data === undefined ? '' : ` ${JSON.stringify(error.data)}`;
  const status = error.code >= 400 && error.code < 600 ? `${error.code} ` : '';
  const cause = causeOfReport(`${status}${error.message}${data}`, now);
  return error.code === acp.RequestError.authRequired().code ? { ...cause, code: 'auth' } : cause;
}

interface Turn {
  kit: Kit;
  id: AcpId;
  role: AcpRole;
  options: SessionOptions;
  prompt: string;
  onEvent(event: SessionEvent): void;
}

async function launchIn(folder: RelayFolder, { kit, id, role, options: { model, trial } }: Turn) {
  const launch = acpLaunches[id];
  const parts = [launch, launch[role.name] ?? [], (trial && launch.worker?.trial) || []].flat();
  const fill = (template: string) => template.replaceAll('{folder}', folder.path);
  const entriesOf = (key: 'env' | 'files') =>
    parts.flatMap((it) =>
      Object.entries(it[key]).map(([name, text]) => [name, fill(text)] as const),
    );
  for (const [name, content] of entriesOf('files')) folder.write(name, content);
  if (role.server) await folder.serve('mcp', role.server);
  const env = {
    ...kit.env,
    ...Object.fromEntries(entriesOf('env')),
    ...(await role.prepare(folder)),
    ADVISOR_KIT_MODEL: model,
    PWD: kit.cwd,
  };
  const program = findProgram(kit, id) ?? id;
  const args = [
    ...(launch.starter ? [program] : []),
    ...parts.flatMap((it) => it.args).map(fill),
    ...(model && launch.modelFlag ? [`${launch.modelFlag}=${model}`] : []),
  ];
  return { program: launch.starter ? fill(launch.starter) : program, args, env };
}

async function runTurn(folder: RelayFolder, turn: Turn): Promise<TurnOutcome> {
  const { kit, role, options, onEvent } = turn;
  const launch = acpLaunches[turn.id];
  const reader = readAcpTurn(launch.failurePattern);
  const stop = new AbortController();
  const kill = new AbortController();
  const stopped = AbortSignal.any([kit.signal, stop.signal]);
  let failure: Cause | undefined;
  let isLoaded = false;
  // A session that is loaded replays its history first.
  let isPrompted = false;

  function loaded(): void {
    isLoaded = true;
    role.onLoaded?.();
  }

  async function answerShim(input: string): Promise<ToolVerdict> {
    const message = shimMessage.parse(JSON.parse(input));
    if (message.tool_name) return stopped.aborted ? { refusal: 'Cancelled.' } : role.judge(message);
    if (message.usage) reader.count(message.usage);
    else if (message.failure === undefined) loaded();
    else {
      const resetsAt = message.resetsAt ? new Date(message.resetsAt) : undefined;
      failure ??= causeOfReport(message.failure, kit.now(), resetsAt);
      stop.abort();
    }
    // The hook gets no answer before the agent is gone, so a trial never reaches the model.
    if (options.trial && isPrompted) {
      stop.abort();
      await agent.exited;
    }
    return {};
  }

  await folder.answer('hook', async (input) => {
    const verdict = await answerShim(input).catch((error) => ({ refusal: messageOf(error) }));
    return JSON.stringify(hookAnswer(verdict));
  });
  const { program, args, env } = await launchIn(folder, turn);
  const agent = startAgent({ cwd: kit.cwd, env, signal: kill.signal }, program, args);
  // An agent may work on for a moment after a signal, when its hooks have died of the same one. So
  // it is first asked to stop.
  let sendCancel: (() => unknown) | undefined;
  function cancel(): void {
    sendCancel?.();
    setTimeout(() => kill.abort(), sendCancel ? exitGraceMs : 0).unref();
  }
  if (stopped.aborted) cancel();
  stopped.addEventListener('abort', cancel);
  const client = acp
    .client({ name: installRules.serverName })
    .onNotification('session/update', ({ params }) => {
      const event = isPrompted ? reader.read(params.update) : undefined;
      if (event) onEvent(event);
      onEvent({ type: 'alive', usage: reader.usageOf() });
    })
    .onRequest('session/request_permission', async ({ params }) => {
      const kind =
        !stopped.aborted && (await role.permits(params.toolCall)) ? 'allow_once' : 'reject_once';
      const optionId = params.options.find((it) => it.kind === kind)?.optionId;
      return { outcome: optionId ? { outcome: 'selected', optionId } : { outcome: 'cancelled' } };
    });

  async function converse(connection: acp.ClientContext): Promise<acp.PromptResponse | undefined> {
    await connection.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
    const server = {
      name: installRules.serverName,
      command: `${folder.path}/mcp`,
      args: [],
      env: [],
    };
    const place = { cwd: kit.cwd, mcpServers: role.server && !launch.serverByArgs ? [server] : [] };
    const earlier = options.session;
    const opened = earlier
      ? await connection.request('session/load', { ...place, sessionId: earlier }).catch(lost)
      : await connection.request('session/new', place);
    const sessionId = earlier ?? (opened as acp.NewSessionResponse).sessionId;
    if (!launch.loaded && !options.trial) loaded();
    if (launch.loaded === 'session' && !isLoaded) {
      failure ??= { code: 'incompatible', detail: "It did not load the kit's shim." };
    }
    if (failure || stopped.aborted || (options.trial && isLoaded)) return undefined;
    options.session = sessionId;
    onEvent({ type: 'session', session: sessionId, model: options.model ?? modelIn(opened) });
    isPrompted = true;
    sendCancel = () => connection.notify('session/cancel', { sessionId }).catch(() => {});
    return connection.request('session/prompt', {
      sessionId,
      prompt: [{ type: 'text', text: turn.prompt }],
    });
  }

  function lost(error: unknown): never {
    if (error instanceof acp.RequestError)
      failure = { code: 'session_lost', detail: error.message };
    throw error;
  }

  const response = await client.connectWith(agent.stream, converse).catch((error: unknown) => {
    if (error instanceof acp.RequestError) failure ??= causeOfError(error, kit.now());
  });
  agent.endInput();
  const grace = setTimeout(() => kill.abort(), response && !stopped.aborted ? exitGraceMs : 0);
  const run = await agent.exited;
  clearTimeout(grace);
  stopped.removeEventListener('abort', cancel);
  if (response && !failure && !stopped.aborted) return reader.outcome(response, kit.now());
  return { usage: reader.usageOf(response ?? undefined), cause: causeOfExit(run, failure) };
}

/** Why the agent would not obey what the kit starts it with. */
function obstacleTo(id: AcpId): string | undefined {
  const folder = acpLaunches[id].overriddenBy.find(
    (it) => existsSync(it) && readdirSync(it).length > 0,
  );
  return folder && `The files in ${folder} override the kit's own policy.`;
}

export function acpSession(
  kit: Kit,
  id: AcpId,
  role: AcpRole,
  opened: SessionOptions,
): AgentSession {
  const options = { ...opened };
  let ending = new AbortController();
  let running: Promise<TurnOutcome> | undefined;
  return {
    async prompt(prompt, onEvent) {
      const detail = obstacleTo(id);
      if (detail) return { usage: noUsage, cause: { code: 'incompatible', detail } };
      ending = new AbortController();
      const there = { ...kit, signal: AbortSignal.any([kit.signal, ending.signal]) };
      const folder = openRelayFolder();
      running = runTurn(folder, { kit: there, id, role, options, prompt, onEvent });
      return running.finally(folder.close);
    },
    cancel: () => ending.abort(),
    async close() {
      ending.abort();
      await running;
    },
  };
}
