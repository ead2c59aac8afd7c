// An agent runs outside the sandbox, and its project settings can start programs there. A worker
// can write those files, so they are compared with the user's own before each turn.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { WorkerSetup } from './headless.js';

function contentOf(path: string): unknown {
  if (!existsSync(path)) return undefined;
  if (!statSync(path).isDirectory()) return readFileSync(path, 'utf8');
  return readdirSync(path).map((name) => [name, contentOf(join(path, name))]);
}

/**
 * The first of `names` that differs from the checkout's, in any folder from the clone's top to
 * `cwd`. `read` gives what matters of a file, or undefined for nothing.
 */
export function foreignSettings(
  { project, clone }: Pick<WorkerSetup, 'project' | 'clone'>,
  cwd: string,
  names: readonly string[],
  read: (path: string) => unknown = contentOf,
): string | undefined {
  const parts = cwd.slice(clone.length).split('/');
  return parts
    .flatMap((_, index) => names.map((name) => join(...parts.slice(0, index + 1), name)))
    .find((path) => {
      const found = read(join(clone, path));
      return found !== undefined && !isDeepStrictEqual(found, read(join(project, path)));
    });
}
