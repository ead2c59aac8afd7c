import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { errorCodeOf, failed, oneLine } from '@advisor-kit/core';
import type { Kit } from './kit.js';
import { projectRoot } from './project.js';

export type GitResult =
  | { ok: true; stdout: Buffer }
  | { ok: false; tooLarge: boolean; exitCode?: number; stderr: string };

/** Where, and with which variables, git runs. */
export type GitContext = Pick<Kit, 'cwd' | 'env' | 'signal'>;

// Reading must neither refresh the index under the worker nor start a repository's monitor.
const readOnlyFlags = [
  '--no-optional-locks',
  '--literal-pathspecs',
  ...['core.fsmonitor=false', 'diff.autoRefreshIndex=false', 'core.quotePath=false'].flatMap(
    (setting) => ['-c', setting],
  ),
];
const defaultMaxBytes = 256_000_000;

export interface GitOptions {
  maxBuffer?: number;
  input?: Buffer;
  timeoutMs?: number;
  /** The program and arguments that start git, where a sandbox comes before it. */
  command?: readonly string[];
}

export function runGit(
  { cwd, env, signal }: GitContext,
  args: string[],
  { maxBuffer = defaultMaxBytes, input, timeoutMs = 60_000, command = [] }: GitOptions = {},
): Promise<GitResult> {
  const [program = 'git', ...before] = command;
  const all = [...before, ...readOnlyFlags, ...args];
  const options = { cwd, env, signal, timeout: timeoutMs, maxBuffer, encoding: 'buffer' as const };
  return new Promise((resolve, reject) => {
    const child = execFile(program, all, options, (error, stdout, stderr) => {
      if (!error) return resolve({ ok: true, stdout });
      const code = errorCodeOf(error);
      if (code === 'ENOENT' && existsSync(cwd)) {
        return reject(failed('git_missing', 'git could not be started.', 'Put git on PATH.'));
      }
      const tooLarge = code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      const why = code === 'ENOENT' ? `${cwd} is gone` : String(stderr) || error.message;
      resolve({
        ok: false,
        tooLarge,
        exitCode: child.exitCode ?? undefined,
        stderr: oneLine(why, 300),
      });
    });
    // Git may fail before it reads its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Runs git at the project's root. Throws only when git is missing. */
export const git = (kit: Kit, args: string[]): Promise<GitResult> =>
  runGit({ ...kit, cwd: projectRoot(kit.cwd) }, args);

export const unreadableChange = (why: string) =>
  failed(
    'no_diff',
    `The changes cannot be read: ${why}`,
    'See that `git status` works there, with git 2.31 or later.',
  );

/**
 * Git's output, or an error. Both it and `input` hold one character for each byte, so that a file
 * name in any encoding survives the trip. `asText` makes such a string readable.
 */
export async function gitBytes(context: GitContext, args: string[], input = ''): Promise<string> {
  const result = await runGit(context, args, { input: Buffer.from(input, 'latin1') });
  context.signal.throwIfAborted();
  if (!result.ok) throw unreadableChange(result.stderr);
  return result.stdout.toString('latin1');
}

export const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** The answer to a question that git may have no answer to, such as the name of HEAD. */
export async function gitAnswer(context: GitContext, args: string[]): Promise<string | undefined> {
  const result = await runGit(context, args);
  return result.ok ? String(result.stdout).trim() : undefined;
}
