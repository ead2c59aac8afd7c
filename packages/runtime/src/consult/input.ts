// What is piped into `advisor consult`.
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { badInput, formatDuration } from '@advisor-kit/core';
import { decodeLossily, readStdin } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { maxAttachmentBytes } from '../workspace/files.js';

/**
 * How long input that nobody announced may take to begin. A shell's pipe is a FIFO, whose writer may
 * be slow. A program that starts this one often leaves a socket open that it never writes to.
 */
const waitMs = { pipe: 10_000, socket: 200 };

async function inputArrives(kit: Kit): Promise<boolean> {
  const kind = fstatSync(0);
  if (!kind.isFIFO() && !kind.isSocket()) return kind.isFile();
  kit.progress('Waiting for the piped input');
  const limit = AbortSignal.timeout(kind.isFIFO() ? waitMs.pipe : waitMs.socket);
  const signal = AbortSignal.any([kit.signal, limit]);
  const arrived = await once(process.stdin, 'readable', { signal }).catch(() => undefined);
  if (arrived) return true;
  kit.signal.throwIfAborted();
  // An open pipe would keep this process from ending.
  process.stdin.unref();
  if (limit.aborted && kind.isFIFO()) {
    kit.warn(
      `Nothing was piped in within ${formatDuration(waitMs.pipe)}, so the question goes without it. Pass --file - to wait for a slow command.`,
    );
  }
  return false;
}

/** With `isRequired` it waits as long as it takes, and refuses to go on without. */
export async function readPiped(kit: Kit, isRequired: boolean): Promise<string | undefined> {
  // A tool call, or a host that runs this command in its own process, has another use for the stream.
  const { readableDidRead, readableFlowing, readableEnded } = process.stdin;
  const isFree = !(kit.workspace || readableDidRead || readableFlowing || readableEnded);
  const bytes =
    isFree &&
    (isRequired || (await inputArrives(kit))) &&
    (await readStdin(kit, maxAttachmentBytes));
  const text = bytes ? decodeLossily(bytes) : '';
  if (text.includes('\0'))
    throw badInput('binary_file', 'The piped input is not text.', 'Pipe in text.');
  if (text.trim()) return text;
  if (!isRequired) return undefined;
  const remedy =
    'Pipe text in. For a command that writes to standard error, add 2>&1 before the pipe.';
  throw badInput('no_input', '"-" means standard input, and nothing is piped in.', remedy);
}
