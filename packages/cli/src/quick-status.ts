// A plain `advisor status`, for prompts and status bars that call it often. Even compiled, the whole
// program takes more than half as long to load as Node does.
// Keep the imports static: the bundler would wrap each module in a function that is parsed twice.
import './no-jit.js';

import { exitCodes } from '@advisor-kit/core';
import { status } from '@advisor-kit/runtime/report/status';
import { runCommandLine } from './command-line.js';
import type { Loader } from './require-cached.js';

export const main = (args: string[], load: Loader) =>
  runCommandLine(args, load, async (kit) => {
    const json = await status.run({}, kit);
    return { json, text: status.render(json), exitCode: exitCodes.done };
  });
