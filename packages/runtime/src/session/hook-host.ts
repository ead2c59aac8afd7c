// What the hook driver needs to know of a host, and how it finds the host's process.
import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { Turn } from '@advisor-kit/core/turn';
import type { HookPayload } from '../agents/hook-conditions.js';
import type { HookHandler } from '../agents/hooks.js';
import type { Transcripts } from '../agents/transcripts.js';
import type { Kit } from '../system/kit.js';
import { identifyProcess, isRunning, type ProcessIdentity } from '../system/lock.js';

/** How often a waiter looks at a few file stamps, and at whether its host still runs. */
export const pollMs = 500;

/** How many seconds a host may take to do each thing. */
export const hostSeconds = {
  /** To write a turn's last message, or an Esc, to the transcript. */
  write: 5,
  /** To run a hook, or to act on its answer, before the waiter steps in. */
  runHook: 8,
  /** To take a wake-up from its queue, before the user is told. */
  wake: 60,
};

/** Sent only so that the prompt hook runs and can show a notice. It is refused, so no model reads it. */
export const statusPrompt = '[advisor] A status line for the user. It needs no reply.';

export interface HostProcess extends ProcessIdentity {
  /** Off Linux they come from `ps`, which cannot tell a prompt's words from separate arguments. */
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

/** Whether the process reads from or writes to something other than a terminal. */
export function isPiped({ pid }: ProcessIdentity): boolean {
  try {
    const lsof = ['-a', '-p', String(pid), '-d', '0,1', '-F', 'n'];
    const names =
      process.platform === 'linux'
        ? [0, 1].map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`))
        : (execFileSync('lsof', lsof, { encoding: 'utf8' }).match(/(?<=^n).*/gm) ?? []);
    return names.some((name) => !/^\/dev\/(?:pts\/|tty)/.test(name));
  } catch {
    // It has ended, so nobody is at its window.
    return true;
  }
}

/** A killed host sends its hooks no signal, so they have to notice for themselves. */
export function untilHostEnds(kit: Kit, host: ProcessIdentity): Kit {
  const ended = new AbortController();
  setInterval(() => isRunning(host) || ended.abort(), pollMs).unref();
  return { ...kit, signal: AbortSignal.any([kit.signal, ended.signal]) };
}

type Output = Record<string, unknown>;

/** All that differs between hosts whose hooks run a lead or a review. */
export interface HookHost {
  host: string;
  transcripts: Transcripts;
  /** A run that exits with its turn gets no waiter, so its Stop hook does everything. */
  isHeadless(kit: Kit, process: HostProcess): boolean;
  /** Only a prompt starts a turn: no waiter runs, and a typed `lead resume` carries the message. */
  cannotWake?: boolean;
  /** The turn that a Stop hook was called for, where the transcript is whole and the payload is not. */
  endedTurn?(payload: HookPayload): Promise<Turn | undefined>;
  /** Finds an open conversation, even before its first prompt. `cwd` is where it was opened. */
  findOpen?(kit: Kit, session: string): { cwd?: string } | undefined;
  /** The Stop hook's answer that gives the worker this text. */
  continueWith(text: string): Output;
  /** The prompt hook's answer that shows this text and starts no turn. */
  refuse(reason: string): Output;
  /** The same for a typed command's output, where the host has a way that looks less like an error. */
  reply?(text: string): Output;
  /** The tool hook's answer that stops the call. Without one, the hook exits with code 2. */
  deny?(reason: string): Output;
  /** What a prompt says, if it can be one of our wake-ups, without the host's wrapping. */
  unwrap?(prompt: string): string | undefined;
  /** Whether the host itself wrote this prompt, to go on after a usage limit. */
  isRetry?(prompt: string): boolean;
  /** Added to an answer that needs the user's attention. */
  alert?: Output;
  /** Starts a turn from outside, keeping any draft. Without it, the waiter's exit is the wake-up. */
  enqueue?(kit: Kit, session: string, text: string): Promise<void>;
  /** For a host that cannot run the waiter as a hook of its own. */
  startWaiter?(kit: Kit, payload: HookPayload): Promise<void>;
  /** Changes when the user submits text, for a host that holds the prompt hook back meanwhile. */
  lastInput?(kit: Kit, session: string): Promise<string | undefined>;
}

export type HostHandler = (host: HookHost) => HookHandler;

/** An agent can start a headless host with any prompt, so only a window's prompt is the user's. */
export const authorOfPrompt = (host: HookHost, kit: Kit, process: HostProcess) =>
  host.isHeadless(kit, process) ? 'agent' : 'user';
