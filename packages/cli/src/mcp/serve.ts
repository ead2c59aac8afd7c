import { fileURLToPath } from 'node:url';
import { installRules } from '@advisor-kit/core/install';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import type { Adapter, ToolCaller } from '@advisor-kit/runtime/adapter';
import type { Operation } from '@advisor-kit/runtime/operation';
import { INVALID_PARAMS, ProtocolError, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../version.js';
import { callTool, describeTool } from './tools.js';

export type ListOperations = (kit: Kit) => Promise<Operation[]>;

const rootsTimeoutMs = 5000;

/** A client that has no adapter may still name its project. */
async function firstRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const listing = await server.listRoots({}, { timeout: rootsTimeoutMs }).catch(() => undefined);
  const uri = listing?.roots.find((root) => root.uri.startsWith('file:'))?.uri;
  return uri && fileURLToPath(uri);
}

function identify(adapters: Adapter[], meta: Record<string, unknown>, kit: Kit) {
  return adapters.reduce<ToolCaller | undefined>(
    (found, adapter) => found ?? adapter.toolCaller?.(meta, kit),
    undefined,
  );
}

function createServer(
  kit: Kit,
  adapters: Adapter[],
  allOperations: ListOperations,
  calls: Set<Promise<unknown>>,
): Server {
  const server = new Server(
    { name: installRules.serverName, version },
    { capabilities: { tools: {} } },
  );
  const tools = async (): Promise<Operation[]> =>
    (await allOperations(kit)).filter((operation) => operation.tool);

  server.setRequestHandler('tools/list', async () => ({
    tools: (await tools()).map(describeTool),
  }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const operation = (await tools()).find(({ tool }) => tool?.name === params.name);
    if (!operation) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${params.name}.`);
    const caller = identify(adapters, mcpReq._meta ?? {}, kit);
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
export async function serve(
  base: Kit,
  adapters: Adapter[],
  allOperations: ListOperations,
): Promise<void> {
  const closing = new AbortController();
  const kit = { ...base, signal: AbortSignal.any([base.signal, closing.signal]) };
  const calls = new Set<Promise<unknown>>();
  const transport = new StdioServerTransport();
  const handle = serveStdio(() => createServer(kit, adapters, allOperations, calls), {
    transport,
    onerror: (error) => kit.warn(`advisor mcp: ${error.message}`),
  });
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    closing.abort();
  };

  if (!kit.signal.aborted)
    await new Promise((resolve) => kit.signal.addEventListener('abort', resolve));
  await Promise.allSettled(calls);
  await handle.close();
}
