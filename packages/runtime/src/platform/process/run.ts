import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@advisor-kit/core';
import spawn from 'cross-spawn';
import type { Kit } from '../kit.js';
import { boundedText, lineSplitter } from './output.js';
import { startTreeGuard } from './tree-guard.js';

export interface RunOptions {
  timeoutMs: number;
  /** Written to stdin, which is then closed. */
  input?: string;
  /** Leaves stdin open, for a server that stops at its end. Cancel the run when it has answered. */
  keepInputOpen?: boolean;
  /** Characters kept of each stream. The middle of a longer one is left out. */
  maxOutput?: number;
  /** Treat `program` as a line for the system's shell. Only for lines that the user wrote. */
  shell?: boolean;
  onLine?(line: string, stream: 'stdout' | 'stderr'): void;
}

export interface RunResult {
  ending: 'exited' | 'timeout' | 'cancelled' | 'not_started';
  /** Null unless the program exited by itself. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  /** For `not_started`, the reason. */
  stderr: string;
}

type Ending = Pick<RunResult, 'ending'> & Partial<RunResult>;
type RunKit = Pick<Kit, 'cwd' | 'env' | 'signal'>;

const defaultMaxOutput = 64_000;
const longestLine = 16_000_000;
const longestTimer = 2 ** 31 - 1;
/** How long pipes may stay open after the tree has ended. Only an escaped process holds them. */
const drainMs = 2000;
const nothing = { exitCode: null, signal: null, stdout: '', stderr: '' };

function collect(stream: Readable | null, name: 'stdout' | 'stderr', options: RunOptions) {
  const text = boundedText(options.maxOutput ?? defaultMaxOutput);
  const { onLine } = options;
  const lines = onLine && lineSplitter(longestLine, (line) => onLine(line, name));
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    text.add(chunk);
    lines?.add(chunk);
  });
  return () => {
    stream?.destroy();
    lines?.flush();
    return text.text();
  };
}

function firstEnding(child: ChildProcess, signal: AbortSignal, timeoutMs: number) {
  return new Promise<Ending>((resolve) => {
    const finish = (ending: Ending) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      resolve(ending);
    };
    const cancel = () => finish({ ending: 'cancelled' });
    const timer = setTimeout(finish, Math.min(timeoutMs, longestTimer), { ending: 'timeout' });
    signal.addEventListener('abort', cancel);
    child.on('error', (error) => finish({ ending: 'not_started', stderr: error.message }));
    child.on('exit', (exitCode, signal) => finish({ ending: 'exited', exitCode, signal }));
  });
}

/**
 * Runs a program in `kit.cwd` with exactly `kit.env`. Its whole tree ends when it exits, times
 * out or is cancelled through `kit.signal`, and when this process is killed. It never throws.
 */
export async function runProcess(
  kit: RunKit,
  program: string,
  args: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  if (kit.signal.aborted) return { ...nothing, ending: 'cancelled' };
  const guard = startTreeGuard(kit.env);
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd: kit.cwd,
      env: { ...kit.env, ...guard.mark },
      shell: options.shell,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
  } catch (error) {
    await guard.endTree();
    return { ...nothing, ending: 'not_started', stderr: messageOf(error) };
  }
  if (child.pid) guard.watch(child.pid);
  const stdout = collect(child.stdout, 'stdout', options);
  const stderr = collect(child.stderr, 'stderr', options);
  const closed = new Promise((resolve) => child.on('close', resolve));
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).write(options.input ?? '');
  if (!options.keepInputOpen) child.stdin?.end();

  const ending = await firstEnding(child, kit.signal, options.timeoutMs);
  await guard.endTree();
  await Promise.race([closed, delay(drainMs, undefined, { ref: false })]);
  return { ...nothing, stdout: stdout(), stderr: stderr(), ...ending };
}
