// A temporary folder of sockets, through which an agent's hooks and MCP servers reach this process.
// Only this user can enter it, and no proxy setting applies to it.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { shellWord } from '@advisor-kit/core';

/** Joins its standard streams to a socket, and ends with it. */
const relay =
  "process.stdin.pipe(require('net').connect(process.argv[1]).on('end',()=>process.stdout.write('',()=>process.exit()))).pipe(process.stdout)";

/** It stands unquoted in JSON, Python and shell, and a socket's path has about a hundred bytes. */
const isPlainPath = (path: string) => /^[\w/.-]{1,70}$/.test(path);

/** It must end the socket when it has no more to say. */
export type SocketHandler = (socket: Socket) => unknown;

export function openRelayFolder() {
  const path = mkdtempSync(join(isPlainPath(tmpdir()) ? tmpdir() : '/tmp', 'advisor-relay-'));
  const closers: (() => unknown)[] = [];

  function write(name: string, content: string): void {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content, { mode: 0o700 });
  }

  /** Writes the program `name`, whose input and output are the socket that `handle` gets. */
  async function serve(name: string, handle: SocketHandler) {
    const address = join(path, `${name}.sock`);
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      closers.push(() => socket.destroy());
      handle(socket.on('error', () => {}));
    });
    closers.push(() => server.close());
    await once(server.listen(address), 'listening');
    const args = ['--input-type=commonjs', '-e', relay, address];
    const line = [process.execPath, ...args].map(shellWord).join(' ');
    // To a host's hook, 2 is a refusal, and any other failure lets the call through.
    write(name, `#!/bin/sh\nNODE_OPTIONS= ${line} || exit 2\n`);
    return { command: process.execPath, args };
  }

  return {
    path,
    write,
    serve,
    /** A program that prints `reply` to its whole input. `reply` must not reject. */
    answer: (name: string, reply: (input: string) => Promise<string>) =>
      serve(name, (socket) => {
        let input = '';
        socket.setEncoding('utf8').on('data', (chunk) => {
          input += chunk;
        });
        socket.on('end', async () => socket.end(await reply(input)));
      }),
    close(): void {
      for (const close of closers) close();
      rmSync(path, { recursive: true, force: true });
    },
  };
}

export type RelayFolder = ReturnType<typeof openRelayFolder>;
