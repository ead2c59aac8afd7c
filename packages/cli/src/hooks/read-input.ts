import { readSync } from 'node:fs';
import type { HookPayload } from '@advisor-kit/runtime/gate';

export interface Input {
  text: string;
  /** Undefined unless the text is one JSON object. */
  payload?: HookPayload;
}

export const maxInputMegabytes = 64;
const chunkBytes = 65_536;
const silenceMs = 1000;

function decode(chunks: Buffer[]): Input {
  const text = Buffer.concat(chunks).toString();
  try {
    return { text, payload: text.trimEnd().endsWith('}') ? JSON.parse(text) : undefined };
  } catch {
    return { text };
  }
}

/**
 * What the host has written already, which is nearly always everything. `process.stdin` would add
 * a fifth to Node's start-up, and no public call makes a plain read non-blocking. Where this
 * binding is gone, the stream does all the work.
 */
function readWaiting(): Buffer[] {
  try {
    const { binding } = process as unknown as {
      binding(name: string): { Pipe: new (type: number) => { open(fd: number): number } };
    };
    if (new (binding('pipe_wrap').Pipe)(0).open(0) !== 0) return [];
    const buffer = Buffer.allocUnsafe(chunkBytes);
    return [buffer.subarray(0, readSync(0, buffer))];
  } catch {
    return [];
  }
}

/** Some hosts never close the pipe, so a complete object or a silence ends the reading too. */
function readRest(chunks: Buffer[]): Promise<Input> {
  return new Promise((resolve) => {
    const { stdin } = process;
    let bytes = 0;
    const finish = (input = decode(chunks)) => {
      clearTimeout(timer);
      stdin.destroy();
      resolve(input);
    };
    // After a stall, timers run before input that is already waiting.
    const timer = setTimeout(() => {
      const before = bytes;
      setImmediate(() => bytes === before && finish());
    }, silenceMs);
    stdin.on('end', finish).on('error', () => finish());
    stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      timer.refresh();
      const mayEnd = chunk.length < chunkBytes && chunk.subarray(-4).includes('}');
      const input = mayEnd ? decode(chunks) : undefined;
      if (input?.payload || bytes > maxInputMegabytes * 1e6) finish(input);
    });
  });
}

export async function readInput(): Promise<Input> {
  const chunks = readWaiting();
  const input = decode(chunks);
  return input.payload ? input : readRest(chunks);
}
