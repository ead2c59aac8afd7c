import { exitCodes } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { CommandResult } from './command-line.js';
import { invoke } from './invoke.js';
import { parseCommandLine } from './parse.js';

/** Parses the arguments and runs the operation that they name. The caller prints the result. */
export async function execute(args: string[], kit: Kit): Promise<CommandResult> {
  const request = await parseCommandLine(args, kit);
  if (!('operation' in request)) {
    const text = 'help' in request ? request.help : request.version;
    return { json: request, text, exitCode: exitCodes.done };
  }
  const { operation, input } = request;
  const output = await invoke(operation, input, kit);
  const exitCode = operation.exitCode?.(output) ?? exitCodes.done;
  const reader = kit.caller === 'user' && process.stdout.isTTY ? 'person' : undefined;
  return { json: output, text: operation.render(output, reader), exitCode };
}
