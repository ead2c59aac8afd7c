import { deniedGlobsWith, plainPatterns, secretRules } from '@advisor-kit/core/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import ignore from 'ignore';
import { pathWithin, projectRoot, sameFolderAt } from '../platform/project.js';

/** Globs from the project's root, for a host that keeps its own tools from them. */
export const deniedGlobs = (settings: Settings): string[] => deniedGlobsWith(settings.denyPaths);

/**
 * Tests a path from the project's root, or one outside it, as .gitignore would, in any letter case.
 * The built-in list stands apart, so that no `!` lifts it.
 */
export function deniedMatcher(settings: Settings): (path: string) => boolean {
  const lists = [secretRules.denyPaths, plainPatterns(settings.denyPaths)].map((patterns) =>
    ignore({ allowRelativePaths: true }).add(patterns),
  );
  return (path) => {
    // A pattern's `*` stops at a line break, which a file name may hold.
    const plain = path
      .replace(/[\r\n\u2028\u2029]/g, '_')
      .replaceAll('\\', '/')
      .replace(/^(\.{0,2}\/)+/, '');
    return plain !== '' && lists.some((list) => list.ignores(plain));
  };
}

/** Hosts keep worktrees inside the project, and a pattern that starts at its root means theirs too. */
export function pathInOtherWorktree(root: string, path: string): string | undefined {
  const other = projectRoot(path) !== root && sameFolderAt(root, path);
  return other ? pathWithin(other, path) : undefined;
}
