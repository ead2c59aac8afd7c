import { errorCodeOf, exitCodes, plainText } from '@advisor-kit/core';
import { createKit, type Kit } from '@advisor-kit/runtime';
import { explain, invoke } from '../invoke.js';
import { abortOnSignals } from '../signals.js';
import type { Request } from './parse.js';
import { createStatusLine } from './status-line.js';

interface Outcome {
  json: object;
  text: string;
  exitCode: number;
}

type Parse = (args: string[], kit: Kit) => Promise<Request>;

async function execute(args: string[], kit: Kit, parse: Parse): Promise<Outcome> {
  const request = await parse(args, kit);
  if (!('operation' in request)) {
    const text = 'help' in request ? request.help : request.version;
    return { json: request, text, exitCode: exitCodes.done };
  }
  const { operation, input } = request;
  const output = await invoke(operation, input, kit);
  const exitCode = operation.exitCode?.(output) ?? exitCodes.done;
  return { json: output, text: operation.render(output), exitCode };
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
  parse: Parse,
): Promise<number> {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const json = flags.includes('--json');
  const animated = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const { progress, warn, clear } = createStatusLine(process.stderr, animated);
  const kit = createKit({ command, signal: abortOnSignals(), progress, warn, json });

  try {
    const outcome = await execute(args, kit, parse).finally(clear);
    print(process.stdout, json ? JSON.stringify(outcome.json) : plainText(outcome.text));
    return outcome.exitCode;
  } catch (error) {
    const { code, message, remedy, exitCode } = explain(error, kit);
    if (json) print(process.stdout, JSON.stringify({ error: { code, message, remedy } }));
    else print(process.stderr, plainText(`advisor: ${message}\n${remedy}`));
    return exitCode;
  }
}
