// One case through the real review, in a folder that holds nothing later than the case.
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Alarm, evalRules } from '@advisor-kit/core/evaluation';
import { diffRank, hasBinaryName, type Snapshot } from '@advisor-kit/core/evidence';
import { isHeldAtFirst } from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Advisor } from '../../advisor/call.js';
import type { Kit } from '../../platform/kit.js';
import { deniedMatcher } from '../../workspace/denied-paths.js';
import { asText, gitBytes } from '../../workspace/git.js';
import { openRepository, withConfig, withEnv } from '../../workspace/repository.js';
import { withGuidance } from '../review/guidance.js';
import { inMemory, materialOf, reviewMaterial } from '../review/on-request.js';
import type { BuiltCase } from './history.js';

/** Plain files and no `.git`, so the advisor's tools find neither the fix nor its tests. */
async function copyTree(kit: Kit, settings: Settings, { root, tree }: Snapshot, folder: string) {
  const { theirs } = await openRepository(kit, root);
  const aside = withEnv(theirs, { GIT_INDEX_FILE: `${folder}.index` });
  const git = withConfig(aside, { 'core.splitIndex': 'false', 'core.sparseCheckout': 'false' });
  const isDenied = deniedMatcher(settings);
  const listing = await gitBytes(git, ['ls-tree', '-r', '-z', tree]);
  const entries = [...listing.matchAll(/(?<=^|\0)100\d+ blob \w+\t([^\0]+)\0/g)]
    .map(([entry, name = '']) => ({ entry, path: asText(name), rank: diffRank(name) }))
    .filter(({ path }) => !isDenied(path) && !hasBinaryName(path))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, evalRules.limits.copiedFiles);
  await mkdir(folder);
  await gitBytes(
    git,
    ['update-index', '-z', '--index-info'],
    entries.map((it) => it.entry).join(''),
  );
  await gitBytes(git, ['checkout-index', '--all', `--prefix=${folder}/`]);
}

export async function reviewCase(
  kit: Kit,
  settings: Settings,
  { files, after }: BuiltCase,
  { advisor, run }: { advisor: Advisor; run: string },
) {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'advisor-')));
  try {
    const there = { ...kit, cwd: join(scratch, 'project') };
    await copyTree(kit, settings, after, there.cwd);
    const then = await withGuidance(there, settings);
    const subject = {
      id: 'case',
      title: 'the case',
      opening: evalRules.opening,
      change: { files },
      after,
    };
    const how = { advisor, run, mode: 'eval', atOnce: true, change: inMemory(there) };
    const material = await materialOf(there, then, subject);
    const result = await reviewMaterial({ kit: there, settings: then, ...how }, material);
    const alarms = result.notes
      .filter(({ state, severity }) => state === 'delivered' && isHeldAtFirst(severity))
      .map(({ severity, text, file, line, quote = '' }): Alarm => {
        return { severity, text, file, line, lines: quote.split('\n').length };
      });
    const unfounded = result.notes.filter((note) => note.unfounded).length;
    const { model: _, ...usage } = result.usage;
    return { alarms, unfounded, usage, problem: result.problem ?? result.unconfirmed };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
