// Hands the kit's file tools to a program that speaks MCP.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ToolServer } from '@advisor-kit/core/launch';
import { launchRules } from '@advisor-kit/core/rules/launch';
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

/** What the host starts. It only joins its standard streams to the socket, and ends with it. */
const relay =
  "process.stdin.pipe(require('net').connect(process.argv[1]).on('close',()=>process.exit())).pipe(process.stdout)";

/** A socket's whole path may have about a hundred bytes. */
const longestTempFolder = 70;

/**
 * A stdio server that leads back to this process, so that the tools count and log here. Its socket
 * lies in a folder that only this user can enter, and no proxy setting applies to it.
 */
export async function serveTools(tools: FileTools): Promise<ToolServer & { close(): void }> {
  const base = Buffer.byteLength(tmpdir()) > longestTempFolder ? '/tmp' : tmpdir();
  const folder = mkdtempSync(join(base, 'advisor-tools-'));
  const path = join(folder, 'mcp');
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    speakMcp(tools.run, { socket }).catch(() => socket.destroy());
  });
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
    rmSync(folder, { recursive: true, force: true });
  }
  await once(server.listen(path), 'listening').catch((error: unknown) => {
    close();
    throw error;
  });
  return { command: process.execPath, args: ['--input-type=commonjs', '-e', relay, path], close };
}
