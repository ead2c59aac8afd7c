import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { StandIn } from './server.js';
import type { Json } from './session.js';

const maxRequestBytes = 1024 * 1024;

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return {};
  }
}

function serve(standIn: StandIn, socket: Socket): void {
  let received = '';
  let close: (() => void) | undefined;
  socket.setEncoding('utf8');
  socket.on('error', () => {});
  socket.on('close', () => close?.());
  socket.on('data', (chunk: string) => {
    received += chunk;
    // Any byte after the request cancels it, as a half-close does.
    if (close || Buffer.byteLength(received) > maxRequestBytes) return void socket.destroy();
    if (!received.includes('\n')) return;
    close = standIn.transport(parse(received), {
      message: (message) => socket.write(`${JSON.stringify(message)}\n`),
      end: () => socket.end(),
    });
  });
}

/** Serves the stand-in at its socket path. Returns the function that stops it. */
export async function listen(standIn: StandIn): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serve(standIn, socket);
  });
  mkdirSync(dirname(standIn.options.socket), { recursive: true });
  await once(server.listen(standIn.options.socket), 'listening');
  return async () => {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), 'close');
    for (const pane of [...standIn.panes]) await standIn.close(pane);
  };
}

/** One request to any Herdr socket. An error reply is thrown. */
export async function request(path: string, method: string, params: object = {}): Promise<Json> {
  const socket = createConnection(path);
  try {
    await once(socket, 'connect');
    socket.write(`${JSON.stringify({ id: 'test', method, params })}\n`);
    for await (const line of createInterface({ input: socket })) {
      const { result, error } = JSON.parse(line);
      if (error) throw new Error(`${method}: ${error.code}: ${error.message}`);
      return result;
    }
    throw new Error(`${method}: no reply`);
  } finally {
    socket.destroy();
  }
}
