import { explained, plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import type { Kit } from '../platform/kit.js';
import { loadSettings } from '../platform/settings/load.js';
import { git } from '../workspace/git.js';
import { uncommittedChange } from '../workspace/show-change.js';
import { isInRepository } from '../workspace/snapshot.js';
import type { Report } from './report.js';
import type { Scope } from './scope.js';

const wholeSecond = (at: string) => `@${Math.floor(Date.parse(at) / 1000)} +0000`;

/**
 * A run's own commits, or else those of the period on any local branch, since a worker may have
 * made its own. `startCommit` keeps out one that was made in the very second that the lead began.
 */
export async function readCommits(kit: Kit, { from, to, lead }: Scope): Promise<Report['commits']> {
  const period = [`--since=${wholeSecond(from)}`, `--until=${wholeSecond(to)}`];
  const result = await git(kit, [
    ...['log', '--no-show-signature', '-z', '--format=%h %cI %s', '--date-order', '--reverse'],
    ...(lead?.run ? [lead.run.head] : [...period, '--ignore-missing', '--branches', 'HEAD']),
    ...(lead?.startCommit ? [`^${lead.startCommit}`] : []),
    '--',
  ]).catch(() => undefined);
  if (!result?.ok) return null;
  const lines = result.stdout.toString().split('\0').filter(Boolean);
  const items = lines.slice(-reportRules.commits).map((line) => {
    const [hash = '', at = '', ...words] = line.split(' ');
    return { hash, at: new Date(at).toISOString(), subject: words.join(' ') };
  });
  return { items, total: lines.length };
}

/** What the commits leave out, if anything. Unlike `git status`, it runs no filter of the repository's. */
export async function describeUncommitted(kit: Kit): Promise<string | undefined> {
  if (!isInRepository(kit)) return undefined;
  try {
    const { change } = await uncommittedChange(kit, await loadSettings({ ...kit, warn() {} }));
    if (change.files.length === 0) return undefined;
    return `${plural(change.files.length, 'uncommitted change')} in the work tree. See git status`;
  } catch (error) {
    return `Uncommitted changes, if there are any. ${explained(error)}`;
  }
}
