import { createConnection } from 'node:net';
import { messageOf } from '@advisor-kit/core';

export interface Request {
  id: string;
  method: string;
  params: object;
}

export interface Listener {
  /** The reply, and after it each event of a subscription. */
  message(message: unknown): void;
  /** Called once, unless the caller closed first. `sent` is false when Herdr got nothing. */
  end(cause: string, sent: boolean): void;
}

/** Opens one connection for one request, and returns the function that closes it. */
export type Transport = (request: Request, listener: Listener) => () => void;

const maxLineCharacters = 16_000_000;

export function socketTransport(path: string): Transport {
  return (request, listener) => {
    const socket = createConnection(process.platform === 'win32' ? `\\\\.\\pipe\\${path}` : path);
    let sent = false;
    let open = true;
    let pending = '';
    const close = () => {
      open = false;
      socket.destroy();
    };
    const end = (cause: string) => {
      if (!open) return;
      close();
      listener.end(cause, sent);
    };
    const receive = (line: string) => {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return end('the reply is not JSON');
      }
      listener.message(message);
    };

    socket.setEncoding('utf8');
    socket.on('connect', () => {
      sent = true;
      // Not end(): Herdr takes a half-closed connection as a cancelled request.
      socket.write(`${JSON.stringify(request)}\n`);
    });
    socket.on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = pending + lines[0];
      pending = lines.pop() ?? '';
      for (const line of lines) if (open && line.trim()) receive(line);
      if (pending.length > maxLineCharacters) end('the reply is too long');
    });
    socket.on('error', (error) => end(messageOf(error)));
    socket.on('close', () => end('the connection closed'));
    return close;
  };
}
