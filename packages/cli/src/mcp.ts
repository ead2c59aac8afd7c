import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { badInput, exitCodes, messageOf, oneLine, plainText } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Kit } from '@advisor-kit/runtime';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
import { hosts, installedAdapters, requireAdapter } from '@advisor-kit/runtime/agents/registry';
import { explain } from '@advisor-kit/runtime/system/explain';
import { defineOperation, type Operation } from '@advisor-kit/runtime/system/operation';
import { projectRoot } from '@advisor-kit/runtime/system/project';
import { version } from '@advisor-kit/runtime/system/version';
import {
  type CallToolResult,
  INVALID_PARAMS,
  ProtocolError,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { invoke } from './invoke.js';

const openFields = ({ input, userOnly = [] }: Operation) =>
  Object.entries(input.shape).filter(([name]) => !userOnly.includes(name));

export function describeTool(operation: Operation): Tool {
  const fields = openFields(operation).map(([name, field]) => [
    name,
    operation.tool?.shownAs?.[name] ?? field,
  ]);
  const input = z.strictObject(Object.fromEntries(fields));
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  return {
    name: operation.tool?.name ?? '',
    description: [operation.summary, operation.tool?.note].filter(Boolean).join('. '),
    inputSchema: schema as Tool['inputSchema'],
    annotations: { readOnlyHint: operation.tool?.readOnly },
  };
}

/** Skills show flags, so a worker may well write `worker-model`, or one file without a list. */
function readArguments(operation: Operation, given: Record<string, unknown>) {
  const schemas = new Map(Object.entries(operation.input.shape));
  const fields = Object.entries(given)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => {
      const name = key.replace(/^--/, '').replace(/[-_]([a-z])/g, (_, it) => it.toUpperCase());
      const schema: z.ZodType | undefined = schemas.get(name);
      if (!schema) {
        const known = openFields(operation).map(([field]) => field);
        throw badInput(
          'bad_input',
          `${operation.tool?.name} has no argument ${oneLine(key, 100)}.`,
          known.length > 0 ? `Its arguments are ${known.join(', ')}.` : 'It takes none.',
        );
      }
      const wantsList = !schema.safeParse(value).success && schema.safeParse([value]).success;
      return [name, wantsList ? [value] : value];
    });
  return Object.fromEntries(fields);
}

/** Text only: given structured content too, hosts show the model that, and drop the advice's label. */
async function callTool(
  operation: Operation,
  given: Record<string, unknown>,
  base: Kit,
): Promise<CallToolResult> {
  const warnings: string[] = [];
  const kit = { ...base, warn: (text: string) => void warnings.push(`Tell the user: ${text}`) };
  const result = (text: string, isError: boolean): CallToolResult => ({
    content: [{ type: 'text', text: plainText([text, ...warnings].join('\n\n')) }],
    isError,
  });
  try {
    const output = await invoke(operation, readArguments(operation, given), kit);
    const exitCode = operation.exitCode?.(output) ?? exitCodes.done;
    return result(operation.render(output), exitCode !== exitCodes.done);
  } catch (error) {
    const { code, message, remedy, exitCode } = explain(error, kit);
    return result(`${message}\n${remedy}\n(${code}, exit code ${exitCode})`, true);
  }
}

const rootsTimeoutMs = 5000;

/** A client that has no adapter may still name its project. */
async function firstRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const listing = await server.listRoots({}, { timeout: rootsTimeoutMs }).catch(() => undefined);
  const uri = listing?.roots.find((root) => root.uri.startsWith('file:'))?.uri;
  return uri && fileURLToPath(uri);
}

/** `calls` holds those that are still running. */
function createServer(kit: Kit, adapters: Adapter[], tools: Operation[], calls: Set<unknown>) {
  const identity = { name: installRules.serverName, version };
  const server = new Server(identity, { capabilities: { tools: {} } });

  server.setRequestHandler('tools/list', async () => ({ tools: tools.map(describeTool) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const operation = tools.find(({ tool }) => tool?.name === params.name);
    if (!operation) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${params.name}.`);
    const caller = adapters.map((it) => it.toolCaller?.(mcpReq._meta ?? {}, kit)).find(Boolean);
    const cwd = caller?.cwd ?? (await firstRoot(server)) ?? kit.cwd;
    let steps = 0;
    const call = callTool(operation, params.arguments ?? {}, {
      ...kit,
      cwd,
      workspace: projectRoot(cwd),
      caller: 'agent',
      worker: caller?.worker ?? kit.worker,
      signal: AbortSignal.any([kit.signal, mcpReq.signal]),
      json: true,
      progress(message) {
        const progressToken = mcpReq._meta?.progressToken;
        if (progressToken === undefined || !message) return;
        const params = { progressToken, progress: ++steps, message };
        // A client that has gone ends the call by other means.
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      },
    });
    calls.add(call);
    return call.finally(() => calls.delete(call));
  });
  return server;
}

/** Serves until the client goes or a signal comes, then ends the calls that are still running. */
async function serve(base: Kit, adapters: Adapter[], tools: Operation[]): Promise<void> {
  const closing = new AbortController();
  const kit = { ...base, signal: AbortSignal.any([base.signal, closing.signal]) };
  const calls = new Set<Promise<unknown>>();
  const transport = new StdioServerTransport();
  const handle = serveStdio(() => createServer(kit, adapters, tools, calls), {
    transport,
    onerror: (error) => kit.warn(`advisor mcp: ${error.message}`),
  });
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    closing.abort();
  };

  if (!kit.signal.aborted) await once(kit.signal, 'abort');
  await Promise.allSettled(calls);
  await handle.close();
}

export const mcpCommand = (allOperations: (kit: Kit) => Promise<Operation[]>) =>
  defineOperation({
    command: 'mcp',
    summary: "Serve the kit's tools over MCP, on standard input and output",
    input: z.object({
      host: z.enum(hosts).optional().describe('the host that starts this server'),
    }),
    async run({ host }, kit) {
      const adapters = host ? [await requireAdapter(kit, host)] : await installedAdapters(kit);
      // A run's worker may ask for advice. It may not start, stop or steer anything.
      const inRun = kit.env.ADVISOR_KIT_RUN !== undefined;
      const tools = (await allOperations(kit)).filter(
        ({ tool }) => tool && (!inRun || tool.name === 'consult'),
      );
      const started =
        host &&
        !inRun &&
        adapters[0]?.hostStarted?.(kit).catch((error: unknown) => kit.warn(messageOf(error)));
      await Promise.all([serve(kit, adapters, tools), started]);
      return {};
    },
    render: () => '',
  });
