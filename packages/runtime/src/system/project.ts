import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The tops of the git work trees around `folder`, the nearest first. */
function rootsAround(folder: string): string[] {
  const above = folder === dirname(folder) ? [] : rootsAround(dirname(folder));
  return existsSync(join(folder, '.git')) ? [folder, ...above] : above;
}

/** The top of the git work tree around `cwd`, or `cwd` itself outside one. */
export const projectRoot = (cwd: string): string => rootsAround(cwd)[0] ?? cwd;

/** The path from `folder`, or undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner.split(sep)[0] === '..' || isAbsolute(inner) ? undefined : inner;
}

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** The git folder that all worktrees of a repository share. */
export function sharedGitFolder(root: string): string {
  const own = join(root, '.git');
  try {
    const linked = resolve(root, readFileSync(own, 'utf8').replace('gitdir:', '').trim());
    return realPath(resolve(linked, readFileSync(join(linked, 'commondir'), 'utf8').trim()));
  } catch {
    return realPath(own);
  }
}

/**
 * The folder that stands for `known` in the worktree that holds `path`. Undefined where `path` is
 * in no worktree of the same repository.
 */
export function sameFolderAt(known: string, path: string): string | undefined {
  const root = projectRoot(known);
  const shared = sharedGitFolder(root);
  const other = rootsAround(path).find((it) => sharedGitFolder(it) === shared);
  if (!other) return undefined;
  if (realPath(other) === realPath(root)) return known;
  const folder = join(other, relative(root, known));
  return existsSync(folder) ? folder : other;
}
