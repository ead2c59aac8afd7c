import { readSync } from 'node:fs';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';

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

/** Some hosts never close the pipe, so a complete object or a silence ends the reading too. */
export function readInput(chunks: Buffer[] = []): Promise<Input> {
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

/**
 * For a hook that the host waits for, and so writes to at once. One plain read nearly always gets
 * everything, and spares the stream, which adds a fifth to Node's start-up.
 */
export async function readAtOnce(): Promise<Input> {
  const buffer = Buffer.allocUnsafe(chunkBytes);
  const chunks: Buffer[] = [];
  try {
    chunks.push(buffer.subarray(0, readSync(0, buffer)));
  } catch {
    // A pipe that does not block has nothing yet.
  }
  const input = decode(chunks);
  return input.payload ? input : readInput(chunks);
}
