// Reads a worker's work out of its clone. The work is what the files hold, whatever the worker did
// with git: it may have committed, switched branches, begun a merge or deleted .git.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import { asText } from '../system/git.js';
import { pathWithin } from '../system/project.js';
import type { PathProblem } from './problems.js';
import { asBytes, split } from './repository.js';
import { bytePath, infoOf, isWithin, type Tree } from './tree.js';

export interface Start {
  base: string;
  /** What the setup made. */
  made: string[];
  /** When the worker got the clone, by the file system's clock. */
  since: number;
}

export interface Staged {
  tree: string;
  /** Nested repositories and oversized files, which are not staged. */
  unfit: PathProblem[];
  /** Files that were written during the task, and that git ignores. */
  leftOut: string[];
  isIgnored(path: string): boolean;
  /** Those in which the worker's own base and the task's could not be merged. */
  conflicts: string[];
}

/** The most entries that are looked at in one ignored folder. */
const mostVisited = 2000;
/** How many commits back the start of a worker's files is looked for. */
const mostRewound = 200;
const caches = new Set<string>(cloneRules.caches);

function writtenSince(root: string, entry: string, since: number): string[] {
  const found: string[] = [];
  const pending = [entry.replace(/\/$/, '')];
  for (const path of pending) {
    const info = caches.has(basename(path)) ? undefined : infoOf(bytePath(root, path));
    if (info?.isFile() && info.ctimeMs >= since) found.push(path);
    if (!info?.isDirectory() || basename(path) === '.git' || pending.length > mostVisited) continue;
    const names = readdirSync(bytePath(root, path), 'latin1').slice(0, mostVisited);
    pending.push(...names.map((name) => `${path}/${name}`));
  }
  return found;
}

/** A host's sandbox mounts over files that it protects, and one that is killed leaves them behind. */
function isMountPoint(path: Buffer): boolean {
  const info = infoOf(path);
  return info?.isFile() === true && info.size === 0 && (info.mode & 0o222) === 0;
}

/** The largest files, without which the rest is within the limit. */
function oversized(root: string, paths: string[]): string[] {
  const sized = paths.map((path) => ({ path, size: infoOf(bytePath(root, path))?.size ?? 0 }));
  let total = 0;
  const past = sized
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => {
      total += size;
      return total > cloneRules.maxChangeBytes;
    });
  return past.map(({ path }) => path).reverse();
}

/** A worktree in an ignored folder would otherwise pass unseen. */
async function otherWorktrees({ root, git }: Tree): Promise<string[]> {
  if (!existsSync(join(root, '.git/worktrees'))) return [];
  const listing = (await git.ask(['worktree', 'list', '--porcelain'])) ?? '';
  return [...asText(listing).matchAll(/^worktree (.*)/gm)]
    .flatMap(([, path = '']) => (existsSync(path) && pathWithin(root, path)) || [])
    .map((path) => `${asBytes(path)}/`);
}

export const asInput = (paths: string[]): string => paths.map((path) => `${path}\0`).join('');

export async function unstage({ git }: Tree, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  await git.bytes(['reset', '--quiet', 'HEAD', ...fromInput], asInput(paths));
}

export async function addFiles({ git }: Tree, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.bytes(
    ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
    asInput(paths),
  );
}

/**
 * The commit that the files started from, which is before `base` if the worker went back in history.
 * Undefined where .git no longer tells.
 */
async function takeBackHead(tree: Tree, base: string): Promise<string | undefined> {
  const { root, git } = tree;
  const head = await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (head === base) return base;
  const fork = head && (await git.ask(['merge-base', head, base]));
  if (fork) {
    // The worker's own branch goes back too, or it would later pass for work that was left aside.
    if ((await git.ask(['update-ref', 'HEAD', fork])) === undefined) tree.moveHead(fork);
    return fork;
  }
  // HEAD gets the base's files and no history, so that the start is still unknown after a kill.
  rmSync(join(root, '.git/index'), { force: true, recursive: true });
  tree.write('.git/HEAD', 'ref: refs/heads/unknown-start\n');
  tree.moveHead(await git.line(['commit-tree', '--no-gpg-sign', '-m', 'Base', `${base}^{tree}`]));
  return undefined;
}

/** Of `base` and the commits before it, the one from which the tree `files` differs least. */
async function nearestCommit({ git }: Tree, base: string, files: string): Promise<string> {
  const log = ['log', '--no-show-signature', '--first-parent', `-${mostRewound}`, '--format=%H %T'];
  const history = split(await git.line([...log, base, '--']), '\n').map((line) => line.split(' '));
  const pairs = history.map(([, tree]) => `${tree} ${files}\n`).join('');
  // Each pair is printed back, and then its counts of changed files and lines.
  const stats = await git.bytes(['diff-tree', '--stdin', '-r', '--shortstat'], pairs);
  const distances = stats
    .split(/^\w+ \w+\n/m)
    .slice(1)
    .map((counts) => (counts.match(/\d+/g) ?? []).reduce((sum, it) => sum + Number(it), 0));
  return history[distances.indexOf(Math.min(...distances))]?.[0] ?? base;
}

async function repairIndex(tree: Tree): Promise<void> {
  const index = join(tree.root, '.git/index');
  if (infoOf(index)?.isFile() && (await tree.readIndex().catch(() => false))) return;
  rmSync(index, { force: true, recursive: true });
  await tree.git.bytes(['reset', '--quiet']);
}

async function stageFiles(tree: Tree, { made, since }: Start) {
  const { root, git } = tree;
  await repairIndex(tree);
  const entries = await tree.status();
  const worktrees = await otherWorktrees(tree);
  const nested = new Set(worktrees);
  const changed: string[] = [];
  const added: string[] = [];
  const forced: string[] = [];
  const leftOut: string[] = [];
  const isNeverCommitted = (path: string) =>
    made.some((it) => isWithin(path, it)) &&
    (tree.isCopy(path) || path.split('/').some((it) => caches.has(it)));
  for (const { kind, path, change, submodule } of entries) {
    if (worktrees.some((it) => isWithin(path, it))) continue;
    if (kind === '!') leftOut.push(...writtenSince(root, path, since));
    else if (kind === '?' && path.endsWith('/')) nested.add(path);
    else if (kind === '?' && isMountPoint(bytePath(root, path))) rmSync(bytePath(root, path));
    // A line of the project's .gitignore can outrank the one that hides what the setup made.
    else if (kind === '?' && made.some((it) => isWithin(path, it))) continue;
    else if (kind === '?') added.push(path);
    else if (submodule === 'S..U' && made.includes(path)) continue;
    else if (submodule?.[0] === 'S' && change !== 'D.') nested.add(path);
    else if (change?.[0] === 'A' && isNeverCommitted(path)) forced.push(path);
    else changed.push(path);
  }
  const large = oversized(root, [...changed, ...added]);
  const gone = changed.filter((path) => !infoOf(bytePath(root, path))?.isFile());
  // Only `add` copes with a file that a folder or a link has replaced.
  if (gone.length > 0) await git.bytes(['add', '--update']);
  const staged = new Set([...gone, ...large]);
  const isUnstaged = new Set(
    entries.flatMap((it) => (it.kind === '!' || it.change?.[1] === '.' ? [] : it.path)),
  );
  await addFiles(
    tree,
    [...changed, ...added].filter((it) => isUnstaged.has(it) && !staged.has(it)),
  );
  await unstage(tree, [...nested, ...large, ...forced]);
  const unfit: PathProblem[] = [
    { cause: 'nested', paths: [...nested] },
    { cause: 'large', paths: large },
  ];
  return {
    tree: await git.line(['write-tree']),
    unfit: unfit.filter(({ paths }) => paths.length > 0),
    leftOut: leftOut.filter((path) => !worktrees.some((it) => isWithin(path, it))),
    isIgnored: (path: string) => entries.some((it) => it.kind === '!' && isWithin(path, it.path)),
  };
}

/** Afterwards HEAD is at the base, and the index holds the work. */
export async function stageWork(tree: Tree, start: Start): Promise<Staged> {
  const { base, made } = start;
  tree.repairGit(made);
  const known = await takeBackHead(tree, base);
  const staged = await stageFiles(tree, start).catch(() => {
    // The index may name objects that the worker has deleted.
    rmSync(join(tree.root, '.git/index'), { force: true });
    return stageFiles(tree, start);
  });
  const fork = known ?? (await nearestCommit(tree, base, staged.tree));
  if (fork === base) {
    if (!known) tree.moveHead(base);
    return { ...staged, conflicts: [] };
  }

  // These files lack the commits after the fork, and as they are would undo earlier tasks.
  const args = ['commit-tree', '--no-gpg-sign', '-p', fork, '-m', 'Work', staged.tree];
  tree.moveHead(await tree.git.line(args));
  const merge = ['merge', '--no-commit', '--no-ff', '--no-verify-signatures', base];
  const conflicts = await tree.conflictsOf(merge);
  tree.moveHead(base);
  tree.repairGit(made);
  return { ...(await stageFiles(tree, start)), conflicts };
}

/** Commits that the worker left in its stash or on a branch, and that its files may not hold. */
export async function commitsAside({ git }: Tree, known: ReadonlySet<string>, base: string) {
  const format = '--format=%(objectname) %(refname)';
  const listing = await git.ask(['for-each-ref', format, 'refs/heads', 'refs/stash']);
  const refs = split(listing ?? '', '\n').map((line) => line.split(' '));
  const stashes = refs.some(([, ref]) => ref === 'refs/stash')
    ? split((await git.ask(['rev-list', '--walk-reflogs', 'refs/stash'])) ?? '', '\n')
    : [];
  const tips = [...new Set([...refs.map(([id = '']) => id), ...stashes])].filter(
    (id) => id !== base && !known.has(id),
  );
  if (tips.length === 0) return { tips, commits: [] };
  const own = await git.ask(['rev-list', '--parents', ...tips, '--not', base, '--alternate-refs']);
  const commits = split(own ?? '', '\n').map((line) => line.split(' '));
  return { tips: tips.filter((tip) => commits.some(([id]) => id === tip)), commits };
}
