// Hands the kit's file tools to a program that speaks MCP.
import type { Socket } from 'node:net';
import type { ToolServer } from '@advisor-kit/core/launch';
import { launchRules } from '@advisor-kit/core/rules/launch';
import { openRelayFolder, type SocketHandler } from '../system/relay-folder.js';
import { version } from '../system/version.js';
import type { FileTools } from './backend.js';
import { toolDefinitions } from './file-tools.js';

/** Answers on the socket, or else on standard input and output, until the client goes. */
export async function speakMcp(
  run: FileTools['run'],
  { socket, signal }: { socket?: Socket; signal?: AbortSignal },
): Promise<void> {
  const { Server } = await import('@modelcontextprotocol/server');
  const { StdioServerTransport, serveStdio } = await import('@modelcontextprotocol/server/stdio');
  function newServer() {
    const identity = { name: launchRules.toolServer, version };
    const server = new Server(identity, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', async () => ({
      tools: toolDefinitions.map(({ parameters, ...tool }) => ({
        ...tool,
        inputSchema: { ...parameters, type: 'object' as const },
        annotations: { readOnlyHint: true },
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params }) => ({
      content: [{ type: 'text', text: await run(params.name, params.arguments ?? {}) }],
    }));
    return server;
  }
  const transport = new StdioServerTransport(socket, socket);
  serveStdio(newServer, { transport });
  const { onclose } = transport;
  await new Promise<void>((resolve) => {
    signal?.addEventListener('abort', () => void transport.close());
    transport.onclose = () => resolve(onclose?.());
  });
}

export const toolHandler =
  ({ run }: FileTools): SocketHandler =>
  (socket) => {
    socket.on('end', () => socket.end());
    speakMcp(run, { socket }).catch(() => socket.destroy());
  };

/** A stdio server that leads back to this process, so that the tools count and log here. */
export async function serveTools(tools: FileTools): Promise<ToolServer & { close(): void }> {
  const { serve, close } = openRelayFolder();
  try {
    return { ...(await serve('mcp', toolHandler(tools))), close };
  } catch (error) {
    close();
    throw error;
  }
}
