import { secretRules } from '@advisor-kit/core/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import picomatch from 'picomatch';

/** As in .gitignore: a bare name matches at any depth, and a folder covers what it holds. */
function expand(pattern: string): string[] {
  const trimmed = pattern.replace(/\/+$/, '');
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return glob.endsWith('/**') ? [glob] : [glob, `${glob}/**`];
}

/** Globs from the project's root. */
export const deniedGlobs = (settings: Settings): string[] => [
  ...secretRules.denyPaths,
  ...settings.denyPaths.flatMap(expand).filter(Boolean),
];

/** Tests a path from the project's root, or an absolute one outside it. */
export function deniedMatcher(settings: Settings): (path: string) => boolean {
  const matches = picomatch(deniedGlobs(settings), { dot: true, nocase: true, nonegate: true });
  // A glob's `*` stops at a line break, which a file name may hold.
  return (path) =>
    matches(
      path
        .replace(/[\r\n]/g, '_')
        .replaceAll('\\', '/')
        .replace(/^\//, ''),
    );
}
