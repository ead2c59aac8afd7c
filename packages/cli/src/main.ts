import { fileURLToPath } from 'node:url';
import { loadVendor } from './backends.js';
import { runCommandLine } from './command-line.js';
import { execute } from './execute.js';

const bin = fileURLToPath(new URL('../bin/advisor.js', import.meta.url));

process.exitCode = await runCommandLine(process.argv.slice(2), bin, (args, kit) =>
  execute(args, { ...kit, loadVendor }),
);
