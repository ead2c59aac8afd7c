// `advisor run --tasks SOURCE --dry-run` on its own, since people repeat it as they edit a list.
// With any other flag, the launcher starts the whole program instead.
import { realpathSync } from 'node:fs';
import { exitCodes } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { dryRun } from '@advisor-kit/runtime/run/dry-run';
import { runCommandLine } from './command-line.js';

const [, bin = '', ...args] = process.argv;

async function execute(_: string[], kit: Kit) {
  const sources = args.filter((_, at) => args[at - 1] === '--tasks');
  const json = await dryRun(kit, sources);
  return { json, text: `${json.preview}\nNothing was started.`, exitCode: exitCodes.done };
}

void runCommandLine(args, realpathSync(bin), execute).then((exitCode) => {
  process.exitCode = exitCode;
});
