// `advisor status` on its own, for prompts and status bars that call it often: one file, no parser.
// Keep the imports static: the bundler would wrap each module in a function that is parsed twice.
import './command-line/no-jit.js';
import { realpathSync } from 'node:fs';
import { runCommandLine } from './command-line/run.js';
import { status } from './commands/status.js';

const [, bin = '', ...args] = process.argv;
const request = async () => ({ operation: status, input: {} });

void runCommandLine(args, [process.execPath, realpathSync(bin)], request).then((exitCode) => {
  process.exitCode = exitCode;
});
