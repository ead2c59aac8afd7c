import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { hookRules } from '@advisor-kit/core/hooks';
import type { Kit } from '../../platform/kit.js';
import {
  identifyProcess,
  isRunning,
  type ProcessIdentity,
} from '../../platform/store/process-identity.js';

export interface HostProcess extends ProcessIdentity {
  args: string[];
}

const shell = /^-?(?:ba|da|z|k|fi|a)?sh$/;

function describe(pid: number): { parent: number; args: string[] } {
  try {
    if (process.platform === 'linux') {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const parent = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[1]);
      return { parent, args: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0') };
    }
    const row = execFileSync('ps', ['-o', 'ppid=,args=', '-p', String(pid)], { encoding: 'utf8' });
    const [parent, ...args] = row.trim().split(/\s+/);
    return { parent: Number(parent), args };
  } catch {
    return { parent: 0, args: [] };
  }
}

/** The nearest ancestor that is not a shell. */
export function findHostProcess(pid = process.ppid): HostProcess {
  const { parent, args } = describe(pid);
  if (parent > 1 && shell.test(basename(args[0] ?? ''))) return findHostProcess(parent);
  return { ...identifyProcess(pid), args };
}

/** A killed host sends its hooks no signal, so they have to notice for themselves. */
export function untilHostEnds(kit: Kit, host: ProcessIdentity): Kit {
  const ended = new AbortController();
  setInterval(() => isRunning(host) || ended.abort(), hookRules.pollMs).unref();
  return { ...kit, signal: AbortSignal.any([kit.signal, ended.signal]) };
}
