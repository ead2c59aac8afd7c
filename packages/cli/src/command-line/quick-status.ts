import './no-jit.js';
import { realpathSync } from 'node:fs';
import { status } from '../commands/status.js';
import { runCommandLine } from './run.js';

export async function runStatus(): Promise<void> {
  const [, bin = '', ...args] = process.argv;
  const request = async () => ({ operation: status, input: {} });
  process.exitCode = await runCommandLine(args, [process.execPath, realpathSync(bin)], request);
}
