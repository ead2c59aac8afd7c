// The temporary folder of one ACP turn: the agent's shim, and programs that lead back to this
// process. The guard and the keys thus stay here, and the agent needs no install.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import type { Env } from '../system/kit.js';

/** Joins its standard streams to a socket, and ends with it. */
const relay =
  "process.stdin.pipe(require('net').connect(process.argv[1]).on('end',()=>process.stdout.write('',()=>process.exit()))).pipe(process.stdout)";

/** It stands unquoted in JSON, Python and shell, and a socket's path has about a hundred bytes. */
const isPlainPath = (path: string) => /^[\w/.-]{1,70}$/.test(path);

export interface McpServer {
  command: string;
  args: string[];
  env: Env;
}

export function openAcpFolder() {
  const path = mkdtempSync(join(isPlainPath(tmpdir()) ? tmpdir() : '/tmp', 'advisor-acp-'));
  const closers: (() => unknown)[] = [];

  function write(name: string, content: string): void {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content, { mode: 0o700 });
  }

  /** Writes the program `name`, whose input and output are the socket that `answer` gets. */
  async function serve(name: string, answer: (socket: Socket) => unknown): Promise<void> {
    const address = join(path, `${name}.sock`);
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      closers.push(() => socket.destroy());
      answer(socket.on('error', () => {}));
    });
    closers.push(() => server.close());
    await once(server.listen(address), 'listening');
    const words = [process.execPath, '--input-type=commonjs', '-e', relay, address];
    // To a host's hook, 2 is a refusal, and any other failure lets the call through.
    write(name, `#!/bin/sh\nNODE_OPTIONS= ${words.map(shellWord).join(' ')} || exit 2\n`);
  }

  return {
    path,
    write,
    fill: (template: string) => template.replaceAll('{folder}', path),
    /** A program that prints `reply` to its whole input. `reply` must not reject. */
    answer: (name: string, reply: (input: string) => Promise<string>) =>
      serve(name, (socket) => {
        let input = '';
        socket.setEncoding('utf8').on('data', (chunk) => {
          input += chunk;
        });
        socket.on('end', async () => socket.end(await reply(input)));
      }),
    serveMcp: ({ command, args, env }: McpServer, cwd: string) =>
      serve('mcp', (socket) => {
        const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
        closers.push(() => child.kill());
        child.on('error', () => socket.destroy());
        socket.pipe(child.stdin.on('error', () => {}));
        child.stdout.pipe(socket);
      }),
    close(): void {
      for (const close of closers) close();
      rmSync(path, { recursive: true, force: true });
    },
  };
}

export type AcpFolder = ReturnType<typeof openAcpFolder>;
