import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The top of the git work tree around `cwd`, or `cwd` itself outside one. */
export function projectRoot(cwd: string): string {
  for (let folder = cwd; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (folder === dirname(folder)) return cwd;
  }
}
