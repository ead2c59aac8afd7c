// `advisor status` on its own, for prompts and status bars that call it often: one file, no parser.
// Keep the imports static: the bundler would wrap each module in a function that is parsed twice.
import './no-jit.js';
import { realpathSync } from 'node:fs';
import { exitCodes } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { status } from '@advisor-kit/runtime/report/status';
import { runCommandLine } from './command-line.js';

const [, bin = '', ...args] = process.argv;

async function execute(_: string[], kit: Kit) {
  const json = await status.run({}, kit);
  return { json, text: status.render(json), exitCode: exitCodes.done };
}

void runCommandLine(args, realpathSync(bin), execute).then((exitCode) => {
  process.exitCode = exitCode;
});
