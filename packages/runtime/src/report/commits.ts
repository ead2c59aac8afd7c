import { reportRules } from '@advisor-kit/core/report';
import type { Kit } from '../platform/kit.js';
import { git } from '../workspace/git.js';
import type { Report } from './report.js';

const wholeSecond = (at: string) => `@${Math.floor(Date.parse(at) / 1000)} +0000`;

/**
 * Commits of the period on any local branch, since a worker may have made its own. `startCommit`
 * keeps out one that was made in the very second that the lead began.
 */
export async function readCommits(
  kit: Kit,
  { from, to, startCommit }: { from: string; to: string; startCommit?: string },
): Promise<Report['commits']> {
  const result = await git(kit, [
    ...['log', '--no-show-signature', '-z', '--format=%h %cI %s', '--date-order', '--reverse'],
    ...[`--since=${wholeSecond(from)}`, `--until=${wholeSecond(to)}`],
    ...[
      '--ignore-missing',
      '--branches',
      'HEAD',
      ...(startCommit ? [`^${startCommit}`] : []),
      '--',
    ],
  ]).catch(() => undefined);
  if (!result?.ok) return null;
  const lines = result.stdout.toString().split('\0').filter(Boolean);
  const items = lines.slice(-reportRules.commits).map((line) => {
    const [hash = '', at = '', ...words] = line.split(' ');
    return { hash, at: new Date(at).toISOString(), subject: words.join(' ') };
  });
  return { items, total: lines.length };
}

export async function countUncommitted(kit: Kit): Promise<number> {
  const result = await git(kit, ['status', '--porcelain']).catch(() => undefined);
  return result?.ok ? result.stdout.toString().split('\n').filter(Boolean).length : 0;
}
