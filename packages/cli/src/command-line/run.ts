import { errorCodeOf, plainText } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { createCliKit } from '../adapters.js';
import { explain } from '../explain.js';
import { abortOnSignals } from '../signals.js';
import { createStatusLine } from './status-line.js';

export interface Outcome {
  json: object;
  text: string;
  exitCode: number;
}

function print(stream: NodeJS.WriteStream, text: string): void {
  // `advisor log | head` closes the pipe early, which is no fault.
  stream.on('error', (error) => {
    if (errorCodeOf(error) !== 'EPIPE') throw error;
  });
  if (text) stream.write(`${text}\n`);
}

export async function runCommandLine(
  args: string[],
  command: string[],
  execute: (args: string[], kit: Kit) => Promise<Outcome>,
): Promise<number> {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const json = flags.includes('--json');
  const animated = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const { progress, warn, clear } = createStatusLine(process.stderr, animated);
  const kit = createCliKit({ command, signal: abortOnSignals(), progress, warn, json });

  try {
    const outcome = await execute(args, kit).finally(clear);
    print(process.stdout, json ? JSON.stringify(outcome.json) : plainText(outcome.text));
    return outcome.exitCode;
  } catch (error) {
    const { code, message, remedy, exitCode } = explain(error, kit);
    if (json) print(process.stdout, JSON.stringify({ error: { code, message, remedy } }));
    else print(process.stderr, plainText(`advisor: ${message}\n${remedy}`));
    return exitCode;
  }
}
