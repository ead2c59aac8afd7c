import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@advisor-kit/core';
import which from 'which';
import type { Env, Kit } from './kit.js';

/** Looks along PATH. Relative entries are skipped: they would let a project supply the program. */
export const findProgram = ({ env }: Pick<Kit, 'env'>, name: string): string | undefined =>
  (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => which.sync(join(folder, name), { nothrow: true }) ?? [])[0];

/** Collects text of any length in bounded memory, keeping its start and its end. */
export function boundedText(limit: number) {
  const half = Math.ceil(limit / 2);
  let head = '';
  let tail = '';
  let total = 0;
  return {
    add(chunk: string): void {
      total += chunk.length;
      const room = half - head.length;
      head += chunk.slice(0, room);
      tail += chunk.slice(room);
      if (tail.length > limit) tail = tail.slice(-half);
    },
    text(): string {
      if (total <= limit) return head + tail;
      const end = tail.slice(-half);
      return `${head}\n[… ${total - head.length - end.length} characters left out …]\n${end}`;
    },
  };
}

/** Splits chunks into lines. What a line has beyond `limit` characters is dropped. */
export function lineSplitter(limit: number, onLine: (line: string) => void) {
  let pending = '';
  const flush = () => {
    const line = pending.endsWith('\r') ? pending.slice(0, -1) : pending;
    pending = '';
    if (line) onLine(line);
  };
  return {
    add(chunk: string): void {
      for (const [index, part] of chunk.split('\n').entries()) {
        if (index > 0) flush();
        pending += part.slice(0, limit - pending.length);
      }
    },
    flush,
  };
}

// The guard sleeps on a pipe from its owner. The pipe closes however the owner ends, SIGKILL
// included, so one sweep serves every ending. A shell starts far faster than a second Node.
// The tree is stopped, parents first, before it is signalled. Otherwise the shell of `a; b` could
// see `a` die and start `b`. Each 0 is a tenth of a second for the tree to end by itself.
const guardScript = `
trap '' HUP INT TERM
mark=$1
read -r root || exit 0
read -r _
members() {
  ps -A -o pid= -o ppid= -o pgid= -o stat= | awk -v root="$root" '
    $4 !~ /Z/ { parent[$1] = $2; if ($3 == root) tree[$1] = 1 }
    END {
      do {
        grew = 0
        for (p in parent) if (!(p in tree) && (parent[p] in tree)) { tree[p] = 1; grew = 1 }
      } while (grew)
      for (p in tree) { depth = 0; for (q = p; q in tree; q = parent[q]) depth++; print depth, p }
    }' | sort -n | cut -d' ' -f2
  grep -ls "$mark=" /proc/[0-9]*/environ | cut -d/ -f3
}
for signal in TERM 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
  [ $signal = 0 ] || kill -s STOP -- "-$root"
  found=$(members)
  [ -n "$found" ] || break
  [ $signal = TERM ] && first=$found
  [ $signal = 0 ] || for step in STOP $signal CONT; do kill -s $step $found; done
  sleep 0.1
done
kill -s KILL -- "-$root" $first
`;

/** Start it before the child, which must lead a process group of its own. */
function startTreeGuard(env: Env) {
  // A name of its own for each tree, so that nested trees keep the outer mark.
  const name = `ADVISOR_KIT_TREE_${randomBytes(8).toString('hex')}`;
  const guard = spawn('/bin/sh', ['-c', guardScript, 'advisor-kit-guard', name], {
    cwd: '/',
    env: { HOME: env.HOME, PATH: `/usr/bin:/bin:${env.PATH ?? ''}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const swept = new Promise((resolve) => guard.on('exit', resolve).on('error', resolve));
  guard.stdin?.on('error', () => {});
  let root: number | undefined;
  return {
    /** Added to the child's environment, so that descendants are found after they detach. */
    mark: { [name]: '1' },
    watch(pid: number) {
      root = pid;
      guard.stdin?.write(`${pid}\n`);
    },
    /** Resolves when the child and its descendants are gone. */
    async endTree() {
      guard.stdin?.end();
      await swept;
      try {
        if (root) process.kill(-root, 'SIGKILL');
      } catch {
        // The usual case: the guard has left nothing.
      }
    },
  };
}

export interface RunOptions {
  timeoutMs: number;
  /** Written to stdin, which is then closed. */
  input?: string;
  /** Leaves stdin open, for a server that stops at its end. Cancel the run when it has answered. */
  keepInputOpen?: boolean;
  /** Is given stdin, to write and to close. */
  onStart?(stdin: Writable): void;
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
  kit: Pick<Kit, 'cwd' | 'env' | 'signal'>,
  program: string,
  args: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  if (kit.signal.aborted) return { ...nothing, ending: 'cancelled' };
  if (process.platform === 'win32') {
    return { ...nothing, ending: 'not_started', stderr: 'On Windows, run advisor inside WSL.' };
  }
  const guard = startTreeGuard(kit.env);
  let child: ChildProcess;
  try {
    const env = { ...kit.env, ...guard.mark };
    child = spawn(program, args, { cwd: kit.cwd, env, shell: options.shell, detached: true });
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
  if (child.stdin) options.onStart?.(child.stdin);
  if (!options.keepInputOpen && !options.onStart) child.stdin?.end();

  const ending = await firstEnding(child, kit.signal, options.timeoutMs);
  await guard.endTree();
  await Promise.race([closed, delay(drainMs, undefined, { ref: false })]);
  return { ...nothing, stdout: stdout(), stderr: stderr(), ...ending };
}
