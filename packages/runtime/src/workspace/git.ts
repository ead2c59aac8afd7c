import { execFile } from 'node:child_process';
import { errorCodeOf, failed, oneLine } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/evidence';
import type { Kit } from '../platform/kit.js';
import { projectRoot } from '../platform/project.js';

export type GitResult =
  { ok: true; stdout: Buffer } | { ok: false; tooLarge: boolean; stderr: string };

// Looking must neither refresh the index under the worker nor start a repository's monitor.
const onlyLook = [
  '--no-optional-locks',
  '--literal-pathspecs',
  ...['core.fsmonitor=false', 'diff.autoRefreshIndex=false', 'core.quotePath=false'].flatMap(
    (setting) => ['-c', setting],
  ),
];
const defaultMaxBytes = 64_000_000;

/** Runs git at the project's root. Throws only when git is missing. */
export function git(kit: Kit, args: string[], maxBuffer = defaultMaxBytes): Promise<GitResult> {
  const options = {
    cwd: projectRoot(kit.cwd),
    env: kit.env,
    signal: kit.signal,
    timeout: evidenceRules.diff.gitTimeoutSeconds * 1000,
    encoding: 'buffer' as const,
    maxBuffer,
  };
  return new Promise((resolve, reject) => {
    execFile('git', [...onlyLook, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve({ ok: true, stdout });
      const code = errorCodeOf(error);
      if (code === 'ENOENT') {
        return reject(failed('git_missing', 'git could not be started.', 'Put git on PATH.'));
      }
      const tooLarge = code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      resolve({ ok: false, tooLarge, stderr: oneLine(String(stderr) || error.message, 300) });
    }).stdin?.end();
  });
}
