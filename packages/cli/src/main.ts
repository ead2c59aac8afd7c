import { fileURLToPath } from 'node:url';
import { execute } from './command-line/execute.js';
import { runCommandLine } from './command-line/run.js';

const bin = fileURLToPath(new URL('../bin/advisor.js', import.meta.url));

process.exitCode = await runCommandLine(process.argv.slice(2), [process.execPath, bin], execute);
