// Removes what a run has left: its clones, its branch and its refs. Its record and report stay.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { oneLine, plural, shellWord, stoppedByRule } from '@advisor-kit/core';
import { canAsk, confirm } from '../system/confirm.js';
import { asText } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { projectRoot } from '../system/project.js';
import { cloneRecords } from './clone.js';
import { controlRun, readRun } from './controls.js';
import { keptFolder } from './kept-files.js';
import { tryPatch } from './patch.js';
import { openRepository, type Repository, split } from './repository.js';
import { ownsBranch, type Run, runFolder, runLock } from './state.js';
import { openStore } from './store.js';
import { type Leftover, leftoverLine } from './summary.js';
import { removeFolder } from './tree.js';
import { retireWorktree } from './upgrade.js';
import { isAlive } from './view.js';

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** Another branch has the commit, or the checkout has its changes, as after a squash or a rebase. */
async function isMerged(kit: Kit, repo: Repository, run: Run, commit: string): Promise<boolean> {
  const { base, fromUncommitted } = run;
  const { git, branch } = repo;
  const query = ['for-each-ref', '--format=%(refname)', '--contains', commit];
  const holders = split(asText(await git.line([...query, 'refs/heads', 'refs/remotes'])), '\n');
  if (holders.some((ref) => !ref.endsWith(`/${branch}`))) return true;
  // On a detached HEAD the user may only be looking at this commit, and no branch would keep it.
  if (!(await git.ask(['symbolic-ref', '--quiet', 'HEAD']))) return false;
  // The base commit holds the user's uncommitted work, so their files must still have that too.
  if (fromUncommitted && (await tryPatch(kit, `${base}^`, commit)) === 'merged') return true;
  const [changed, differing] = [
    await repo.filesChanged(base, commit),
    await repo.filesChanged('HEAD', commit),
  ];
  const inCheckout = new Set(differing);
  if (!changed.some((path) => inCheckout.has(path))) return true;
  const lacking = ['rev-list', '--cherry-pick', '--right-only', `HEAD...${commit}`, `^${base}`];
  return (await git.line(lacking)) === '';
}

async function refsOf(kit: Kit, repo: Repository, run: Run): Promise<Leftover[]> {
  const branchRef = `refs/heads/${run.branch}`;
  const leftovers: Leftover[] = [];
  for (const [bytes, commit] of repo.origin.refs) {
    const name = asText(bytes);
    const isBranch = name === branchRef && ownsBranch(run);
    if (!isBranch && !name.startsWith(repo.ownPrefix)) continue;
    const own = (await isMerged(kit, repo, run, commit)) ? [] : await repo.log(run.base, commit);
    const last = own.at(-1);
    const what =
      isBranch || name.includes('/before-') ? `${plural(own.length, 'commit')}, up to ` : '';
    const holds = last && `${what}"${oneLine(last.subject, 72)}"`;
    leftovers.push({
      kind: isBranch ? 'branch' : 'ref',
      name: isBranch ? run.branch : name,
      commit,
      holds,
    });
  }
  return leftovers;
}

async function foldersOf(kit: Kit, repo: Repository, { id }: Run): Promise<Leftover[]> {
  const folder = runFolder(kit, id);
  const leftovers: Leftover[] = namesIn(keptFolder(folder)).map((name) => ({
    kind: 'folder',
    name: join(keptFolder(folder), name),
    holds: 'files that no commit could hold',
  }));
  for (const name of namesIn(folder).filter((it) => /^clone-\d+$/.test(it))) {
    const task = (await cloneRecords.read(kit, name.replace('clone', id)))?.task;
    if (task)
      leftovers.push({
        kind: 'folder',
        name: join(folder, name),
        holds: `the work in hand of ${task.name}`,
      });
  }
  const worktree = join(kit.home, 'worktrees', `${basename(repo.project)}-${id}`);
  if (existsSync(worktree))
    leftovers.push({ kind: 'folder', name: worktree, holds: 'the worktree of advisor-kit 0.2' });
  return leftovers;
}

async function remove(kit: Kit, repo: Repository, { kind, name, commit = '' }: Leftover) {
  if (kind === 'folder') {
    await removeFolder(kit, name);
    // Git forgets a worktree whose folder is gone, and refuses any other path.
    await repo.git.ask(['worktree', 'remove', '--force', name]);
    return;
  }
  const ref = kind === 'ref' ? name : `refs/heads/${name}`;
  await repo.git.bytes(['update-ref', '-d', ref, commit]);
}

type Ask = (text: string, question: string) => Promise<boolean>;

async function cleanLocked(kit: Kit, id: string, agrees: Ask) {
  const store = openStore(kit, await readRun(kit, id));
  const { run } = store.stored;
  const repo = await openRepository(kit, {
    project: projectRoot(run.cwd),
    run: id,
    branch: run.branch,
  });
  const inUse = ownsBranch(run) && (await repo.checkedOutIn());
  if (inUse) {
    const message = `The branch ${run.branch} is checked out in ${inUse}, so nothing was removed.`;
    const other = shellWord(run.userBranch?.replace('refs/heads/', '') ?? '-');
    throw stoppedByRule(
      'branch_in_use',
      message,
      `Leave it first, with \`git switch ${other}\` there.`,
    );
  }
  const leftovers = [...(await refsOf(kit, repo, run)), ...(await foldersOf(kit, repo, run))];
  const unmerged = leftovers.filter(({ holds }) => holds);
  const listing = ['This work is not merged:', ...unmerged.map(leftoverLine)].join('\n');
  if (unmerged.length > 0 && !(await agrees(listing, 'Delete it?')))
    return { id, cleaned: false, removed: [], unmerged };

  for (const leftover of leftovers) await remove(kit, repo, leftover);
  const folder = runFolder(kit, id);
  for (const name of namesIn(folder).filter((it) => /^clone-\d+$/.test(it))) {
    await cloneRecords.remove(kit, name.replace('clone', id));
  }
  await removeFolder(kit, folder);
  const at = kit.now().toISOString();
  run.cleanedAt ??= at;
  if (run.status.kind === 'done' || run.status.kind === 'stopped') await store.saveRun();
  else await store.setStatus({ kind: 'stopped', at, why: { cause: 'command', by: kit.caller } });
  return { id, cleaned: true, removed: leftovers, unmerged };
}

/** Removes all or nothing. Without `yes`, it asks before it stops the run or deletes unmerged work. */
export async function cleanRun(kit: Kit, id: string, yes: boolean) {
  const agrees: Ask = async (...words) => yes || (canAsk(kit) && confirm(kit, ...words));
  await retireWorktree(kit, id);
  if (await isAlive(kit, id)) {
    if (!(await agrees(`${id} is still running.`, 'Stop it?'))) {
      const remedy = `Stop it with \`advisor lead stop ${id}\`, or add --yes to stop it and delete all its work.`;
      throw stoppedByRule('run_active', `${id} is still running, so nothing was removed.`, remedy);
    }
    await controlRun(kit, id, { kind: 'stop' });
  }
  return withLock(kit, runLock(id), () => cleanLocked(kit, id, agrees), { signal: kit.signal });
}
