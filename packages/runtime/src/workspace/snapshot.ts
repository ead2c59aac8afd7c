// A snapshot is a git tree: the user's index with each uncommitted file laid over it. Two kinds of
// entry are links, as a submodule is, which git compares and never opens: a nested repository,
// under the name of its own snapshot, and a file that is not copied, under a stamp.
import { createHash, randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, lstatSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { badInput, oneLine } from '@advisor-kit/core';
import { diffRank, evidenceRules, type Snapshot } from '@advisor-kit/core/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import { type Kit, userHome } from '../platform/kit.js';
import { pathWithin, projectRoot, realPath, sharedGitFolder } from '../platform/project.js';
import { deniedMatcher } from './denied-paths.js';
import { asText, gitAnswer, gitBytes, runGit, unreadableChange } from './git.js';
import { openRepository, pruneStore, type Repository, withConfig, withEnv } from './repository.js';

const limits = evidenceRules.snapshot;
export const linkMode = '160000';

/** A stamp is these zeros, the place of its reason in this list, and a digest of size and time. */
const stampStart = '0'.repeat(11);
const stampReasons = ['denied path', 'too large', 'no room', 'unreadable'] as const;
type StampReason = (typeof stampReasons)[number];

export const stampReasonOf = (id: string): StampReason | undefined =>
  id.startsWith(stampStart) ? stampReasons[Number(id[stampStart.length])] : undefined;

function stamp({ idLength }: Repository, reason: StampReason, { size, mtimeMs }: Stats): string {
  const mark = createHash('sha256').update(`${size} ${mtimeMs}`).digest('hex');
  return `${stampStart}${stampReasons.indexOf(reason)}${mark}`.slice(0, idLength);
}

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const workRoot = (kit: Kit) => projectRoot(realPath(kit.cwd));
const commitNamed = ({ theirs }: Repository, name: string) =>
  gitAnswer(theirs, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
const listIndex = ({ theirs }: Repository) => gitBytes(theirs, ['ls-files', '--stage', '-z']);

/** `entries` are as `ls-files --stage` prints them, and a later one replaces an earlier. */
async function writeTree(repository: Repository, entries: string, copies: string[] = []) {
  const index = join(repository.store, `index-${randomUUID()}`);
  const aside = { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: join(repository.store, 'objects') };
  const place = withConfig(withEnv(repository.theirs, aside), {
    'core.splitIndex': 'false',
    'core.sparseCheckout': 'false',
    'core.untrackedCache': 'false',
    'core.bigFileThreshold': '512m',
    'core.fsync': 'none',
  });
  try {
    await gitBytes(place, ['update-index', '-z', '--index-info'], entries);
    if (copies.length > 0) {
      const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      await gitBytes(place, add, `${copies.join('\0')}\0`);
    }
    return (await gitBytes(place, ['write-tree', '--missing-ok'])).trim();
  } finally {
    await rm(index, { force: true });
  }
}

/** Changed, deleted and new files, but not those that git ignores. */
async function listUncommitted({ root, isGit, theirs }: Repository): Promise<string[]> {
  const maxBuffer = isGit ? undefined : limits.plainFolderListing;
  const lists = [['--modified'], ['--others', '--exclude-standard']].map(async (which) => {
    const result = await runGit(theirs, ['ls-files', '-z', ...which], { maxBuffer });
    if (result.ok) return result.stdout.toString('latin1').split('\0').filter(Boolean);
    const outside = isGit ? '' : ' outside a git repository';
    throw unreadableChange(
      result.tooLarge ? `${root} has too many files${outside}` : result.stderr,
    );
  });
  return (await Promise.all(lists)).flat().map((path) => path.replace(/\/$/, ''));
}

interface Walk {
  kit: Kit;
  top: string;
  isDenied(path: string): boolean;
  /** What this snapshot may still take in. */
  room: { files: number; bytes: number; nestedRepositories: number };
}

function reasonNotToCopy({ room }: Walk, file: Buffer, info: Stats): StampReason | undefined {
  if (info.size > evidenceRules.diff.readBytes) return 'too large';
  if (room.files < 1 || room.bytes < info.size) return 'no room';
  if (info.isFile() && !attempt(() => accessSync(file, constants.R_OK) ?? true))
    return 'unreadable';
  room.files -= 1;
  room.bytes -= info.size;
  return undefined;
}

async function nestedTree(walk: Walk, folder: string): Promise<string | undefined> {
  if (walk.room.nestedRepositories-- < 1) return undefined;
  const opening = openRepository(walk.kit, folder, true);
  return opening.then((nested) => treeOfFiles(walk, nested)).catch(() => undefined);
}

async function treeOfFiles(walk: Walk, repository: Repository): Promise<string> {
  const { root, idLength } = repository;
  const [indexed, uncommitted] = await Promise.all([
    listIndex(repository),
    listUncommitted(repository),
  ]);
  const linksAndConflicts = /(?<=^|\0)(?:160000 \w+ 0|\d+ \w+ [1-3])\t([^\0]+)/g;
  const unsettled = new Set([...indexed.matchAll(linksAndConflicts)].map(([, path = '']) => path));
  const paths = [...new Set([...uncommitted, ...unsettled])]
    .map((path) => ({ path, rank: diffRank(path) }))
    .sort((a, b) => a.rank - b.rank);

  const home = realPath(walk.kit.home);
  const holdsHome = pathWithin(root, home) !== undefined;
  const shared = sharedGitFolder(root);
  const entries: string[] = [];
  const copies: string[] = [];
  const remove = (path: string) => entries.push(`0 ${'0'.repeat(idLength)}\t${path}\0`);
  const link = (path: string, id: string) => {
    if (unsettled.has(path)) remove(path);
    entries.push(`${linkMode} ${id}\t${path}\0`);
  };
  for (const { path } of paths) {
    const full = join(root, asText(path));
    if (holdsHome && pathWithin(home, full) !== undefined) continue;
    const file = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
    const info = attempt(() => lstatSync(file));
    const denied = walk.isDenied(pathWithin(walk.top, full) ?? full);
    if (info?.isDirectory() && existsSync(join(full, '.git'))) {
      // Another worktree of this repository is a workspace of its own.
      if (sharedGitFolder(full) === shared) continue;
      link(path, (await nestedTree(walk, full)) ?? stamp(repository, 'unreadable', info));
    } else if (info?.isFile() || info?.isSymbolicLink()) {
      const reason = denied ? 'denied path' : reasonNotToCopy(walk, file, info);
      if (reason) link(path, stamp(repository, reason, info));
      else copies.push(path);
    } else if (!info?.isDirectory() || !unsettled.has(path)) remove(path);
  }
  return writeTree(repository, indexed + entries.join(''), copies);
}

/** The work tree around `kit.cwd` as it is now, committed or not. Changes nothing in it. */
export async function takeSnapshot(kit: Kit, settings: Settings): Promise<Snapshot> {
  const root = workRoot(kit);
  const holdsUserHome = pathWithin(root, realPath(userHome(kit.env))) !== undefined;
  if (holdsUserHome && !isInRepository(kit)) {
    throw unreadableChange(`${root} is no git repository, and holds your home folder`);
  }
  const repository = await openRepository(kit, root);
  await pruneStore(repository);
  const walk = { kit, top: root, isDenied: deniedMatcher(settings), room: { ...limits } };
  const [tree, commit] = await Promise.all([
    treeOfFiles(walk, repository),
    commitNamed(repository, 'HEAD'),
  ]);
  return { root, tree, commit };
}

export const isInRepository = (kit: Kit): boolean => existsSync(join(workRoot(kit), '.git'));

/** Refuses a folder outside git, for what needs commits or an index. */
export function requireRepository(kit: Kit): string {
  if (isInRepository(kit)) return workRoot(kit);
  throw badInput('no_diff', `${kit.cwd} is not in a git repository.`, 'Run this inside one.');
}

/** The commit of that name, such as `HEAD~2` or a branch. Undefined where there is none. */
export async function commitSnapshot(kit: Kit, name: string): Promise<Snapshot | undefined> {
  const repository = await openRepository(kit, requireRepository(kit));
  const commit = await commitNamed(repository, name);
  if (!commit) return undefined;
  const tree = await gitBytes(repository.theirs, ['rev-parse', `${commit}^{tree}`]);
  return { root: repository.root, tree: tree.trim(), commit };
}

/** The commit at which two commits' histories part. Undefined where they share none. */
export async function mergeBaseSnapshot(kit: Kit, one: string, other: string) {
  const place = { ...kit, cwd: requireRepository(kit) };
  const commit = await gitAnswer(place, ['merge-base', '--end-of-options', one, other]);
  return commit ? commitSnapshot(kit, commit) : undefined;
}

/** What `git commit` would record now. */
export async function stagedSnapshot(kit: Kit): Promise<Snapshot> {
  const repository = await openRepository(kit, requireRepository(kit));
  const [indexed, commit] = await Promise.all([
    listIndex(repository),
    commitNamed(repository, 'HEAD'),
  ]);
  const conflict = /(?:^|\0)\d+ \w+ [1-3]\t([^\0]+)/.exec(indexed)?.[1];
  if (conflict) {
    const message = `${oneLine(asText(conflict), 200)} has a conflict, so nothing can be committed.`;
    throw badInput('unmerged', message, 'Resolve it and stage the result first.');
  }
  return { root: repository.root, tree: await writeTree(repository, indexed), commit };
}
