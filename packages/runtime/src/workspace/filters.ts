// Files that git stores as a pointer or encrypted. A snapshot runs no filter, so it would otherwise
// copy their plain content, and take each one that was merely touched for a change.
import { secretRules } from '@advisor-kit/core/rules/secrets';
import { type GitContext, gitBytes } from '../system/git.js';

/**
 * Those of `paths` that are behind such a filter. Each has the size that it had when git last filtered
 * it, if git has. Without running the filter, that size is all that tells a touch from an edit.
 */
export async function filteredFiles(
  git: GitContext,
  filters: readonly string[],
  paths: readonly string[],
): Promise<Map<string, number | undefined>> {
  const found = new Map<string, number | undefined>();
  const hiding = filters.filter((name) => new RegExp(secretRules.hidingFilters, 'i').test(name));
  if (hiding.length === 0 || paths.length === 0) return found;
  const query = ['check-attr', '-z', '--stdin', 'filter'];
  const attributes = await gitBytes(git, query, `${paths.join('\0')}\0`);
  for (const [, path = '', filter = ''] of attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
    if (hiding.includes(filter)) found.set(path, undefined);
  }
  if (found.size === 0) return found;

  const index = await gitBytes(git, ['ls-files', '--stage', '--debug', '-z']);
  const entries = [...index.matchAll(/\d+ (\w+) \d\t([^\0]+)\0[^\0]*? size: (\d+)/g)].filter(
    ([, , path = '']) => found.has(path),
  );
  const ids = entries.map(([, id]) => `${id}\n`).join('');
  const stored = (await gitBytes(git, ['cat-file', '--batch-check=%(objectsize)'], ids)).split(
    '\n',
  );
  for (const [place, [, , path = '', size]] of entries.entries()) {
    // A file that is stored as it is never passed the filter, and its edit must not go unseen.
    if (stored[place] !== size) found.set(path, Number(size));
  }
  return found;
}
