import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { waitFor } from './wait-for.js';

export interface RunningProcess {
  pid: number;
  command: string;
}

function readProc(pid: string, file: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0');
  } catch {
    return [];
  }
}

/** Live processes that were started with this variable, however far they have detached. */
export function processesWith(variable: string, value: string): RunningProcess[] {
  const entry = `${variable}=${value}`;
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && readProc(pid, 'environ').includes(entry))
      .map((pid) => ({ pid: Number(pid), command: readProc(pid, 'cmdline').join(' ') }));
  }
  return execaSync('ps', ['-axEww', '-o', 'pid=,command='], { lines: true })
    .stdout.filter((line) => `${line} `.includes(` ${entry} `))
    .map((line) => ({ pid: Number.parseInt(line, 10), command: line }));
}

/** What is still running in a scratch home. */
export const processesIn = (scratch: { home: string }) => processesWith('HOME', scratch.home);

/** Kills what `find` lists until it lists nothing. */
export async function endProcesses(find: () => RunningProcess[]): Promise<void> {
  const sweep = () => {
    const found = find();
    for (const { pid } of found) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It ended by itself meanwhile.
      }
    }
    return found.length === 0;
  };
  await waitFor(sweep, { what: 'the started processes to end' });
}
