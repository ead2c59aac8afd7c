import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { errorCodeOf } from '@advisor-kit/core';

/** A process id with enough beside it to tell the process from a later one with the same id. */
export interface ProcessIdentity {
  pid: number;
  birth: string;
}

const bootClockSlackSeconds = 120;
const bootTime = () => Math.round(Date.now() / 1000 - uptime());

function linuxBirth(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return 'ended';
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
    return `${boot}x${fields[19]}`;
  } catch {
    return undefined;
  }
}

export const identifyProcess = (pid: number = process.pid): ProcessIdentity => ({
  pid,
  birth: linuxBirth(pid) ?? String(bootTime()),
});

export function isRunning({ pid, birth }: ProcessIdentity): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCodeOf(error) !== 'EPERM') return false;
  }
  // Without /proc, the time of the last boot is the only evidence of a reused id.
  if (/^\d+$/.test(birth)) return Math.abs(Number(birth) - bootTime()) < bootClockSlackSeconds;
  return linuxBirth(pid) === birth;
}
