// A snapshot is a git tree: the user's index with each uncommitted file laid over it. Two kinds of
// entry are links, as a submodule is, which git compares and never opens: a nested repository,
// under the name of its own snapshot, and a file that is not copied, under a stamp.
//
// The user's repository is only ever read. What a snapshot adds goes to a bare repository of the
// kit's own, which borrows the user's objects to read and never to write: git would touch the time
// of each object that it found there.
import { createHash, randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, lstatSync, type Stats, statSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { badInput, oneLine } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { makePrivateFolder, unlessMissing } from '../system/files.js';
import {
  asText,
  type GitContext,
  gitAnswer,
  gitBytes,
  runGit,
  unreadableChange,
} from '../system/git.js';
import { type Env, type Kit, userHome } from '../system/kit.js';
import { pathWithin, projectRoot, realPath, sharedGitFolder } from '../system/project.js';
import { diffRank, maxFileBytes, type Snapshot } from './changed-files.js';
import { deniedMatcher } from './files.js';
import { filteredFiles } from './filters.js';

export interface Repository {
  root: string;
  /** False for a plain folder, which is read as if nothing in it were committed. */
  isGit: boolean;
  /** The length of an object's name. */
  idLength: number;
  /** The folder of the kit's own repository. */
  store: string;
  /** The filters that the user's config defines. */
  filters: string[];
  /** Reads the user's index, refs and files, and runs none of their programs. */
  theirs: GitContext;
  /** Writes to the kit's repository. */
  ours: GitContext;
  /** Reads the objects of both. No attribute or setting of the user's can hide a line here. */
  both: GitContext;
}

const dayMs = 86_400_000;
/** A copy is deleted when no snapshot has included it for this long. */
const keptDays = 14;
const locationVariable =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR\w+)$/;
const withoutLocation = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !locationVariable.test(name)));

const withEnv = (git: GitContext, env: Env): GitContext => ({
  ...git,
  env: { ...git.env, ...env },
});

/** Unlike `-c`, these variables carry a key with any characters in it. */
function withConfig(git: GitContext, config: Record<string, string>): GitContext {
  let count = Number(git.env.GIT_CONFIG_COUNT ?? 0);
  const env: Env = {};
  for (const [key, value] of Object.entries(config)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return withEnv(git, { ...env, GIT_CONFIG_COUNT: String(count) });
}

async function filterKeys(git: GitContext): Promise<string[]> {
  const query = ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'];
  return (await gitAnswer(git, query))?.split('\0').filter(Boolean) ?? [];
}

function withoutPrograms(git: GitContext, keys: string[]): GitContext {
  const blanked = Object.fromEntries(keys.map((key) => [key, '']));
  return withConfig(git, { ...blanked, 'core.hooksPath': devNull, 'core.safecrlf': 'false' });
}

/** A crash can leave git's own files empty, and a cleaning tool removes empty folders. */
const isIntact = (store: string) =>
  ['objects', 'refs'].every((name) => existsSync(join(store, name))) &&
  ['HEAD', 'config'].every((name) => statSync(join(store, name), { throwIfNoEntry: false })?.size);

/** Made aside and then moved, since two processes may be the first. */
async function makeStore(git: GitContext, store: string, format: string): Promise<void> {
  makePrivateFolder(dirname(store));
  const fresh = await mkdtemp(`${store}-`);
  const init = ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, fresh];
  await gitBytes({ ...git, cwd: fresh }, init);
  await rename(fresh, store).catch(() => rm(fresh, { recursive: true }));
}

const opened = new WeakMap<Kit['env'], Map<string, Promise<Repository>>>();

/** A kit for one short job, which asks git only once how each repository is set up. */
export function withOpenRepositories(kit: Kit): Kit {
  const env = { ...kit.env };
  opened.set(env, new Map());
  return { ...kit, env };
}

/** `nested`: the variables that a git hook inherits speak of the outer repository, not this one. */
export function openRepository(kit: Kit, root: string, nested = false): Promise<Repository> {
  const known = opened.get(kit.env);
  const repository = known?.get(root) ?? readRepository(kit, root, nested);
  known?.set(root, repository);
  return repository;
}

async function readRepository(kit: Kit, root: string, nested: boolean): Promise<Repository> {
  const isGit = existsSync(join(root, '.git'));
  const plain = { cwd: root, env: withoutLocation(kit.env), signal: kit.signal };
  const found = withEnv(nested || !isGit ? plain : { ...plain, env: kit.env }, {
    GIT_WORK_TREE: root,
    GIT_CEILING_DIRECTORIES: dirname(root),
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  });
  const facts = ['rev-parse', '--show-object-format', '--path-format=absolute', '--git-path'];
  const [answer, keys] = await Promise.all([
    isGit ? gitBytes(found, [...facts, 'objects']) : 'sha1',
    filterKeys(found),
  ]);
  const theirs = withoutPrograms(found, keys);
  const [format = '', ...objects] = asText(answer).trimEnd().split('\n');
  const store = join(kit.home, 'snapshots', format);
  if (existsSync(store) && !isIntact(store)) await rm(store, { recursive: true, force: true });
  if (!existsSync(store)) await makeStore(plain, store, format);

  const ours = withConfig(withEnv({ ...plain, cwd: store }, { GIT_DIR: store }), {
    'core.attributesFile': devNull,
    'core.bigFileThreshold': '512m',
    'diff.suppressBlankEmpty': 'false',
  });
  const borrowed = isGit ? JSON.stringify(objects.join('\n')) : undefined;
  return {
    root,
    isGit,
    idLength: format === 'sha1' ? 40 : 64,
    store,
    filters: keys.map((key) => key.slice('filter.'.length, key.lastIndexOf('.'))),
    theirs: isGit ? theirs : withEnv(theirs, { GIT_DIR: store }),
    ours,
    both: withEnv(ours, { GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed, GIT_DIFF_OPTS: undefined }),
  };
}

/**
 * Once a day, deletes what no snapshot has included lately. Git renews an object's time whenever it is
 * written again, and each snapshot writes all of its own.
 */
async function pruneStore({ store }: Repository): Promise<void> {
  const isOlder = async (path: string, days: number) =>
    ((await unlessMissing(stat(path)))?.mtimeMs ?? 0) < Date.now() - days * dayMs;
  const mark = join(store, 'pruned');
  if (!(await isOlder(mark, 1))) return;
  await writeFile(mark, '');
  for (const entry of await readdir(store, { recursive: true })) {
    // An index is left behind only by a process that was killed.
    const isOurs = /^(objects.[\da-f]{2}.|index-)/.test(entry);
    if (isOurs && (await isOlder(join(store, entry), keptDays))) {
      await rm(join(store, entry), { force: true });
    }
  }
}

/** What one snapshot copies. Of the other uncommitted files it keeps only the size and time. */
const limits = { files: 10_000, bytes: 200_000_000, nestedRepositories: 200 };
/** A folder outside git gets a snapshot only if the names of its files fit in this many bytes. */
const plainFolderListing = 200_000;
export const linkMode = '160000';

/** A stamp is these zeros, the place of its reason in this list, and a digest of size and time. */
const stampStart = '0'.repeat(11);
const stampReasons = [
  'denied path',
  'too large',
  'no room',
  'unreadable',
  'behind a filter',
] as const;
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

/** Runs `work` on an index of the kit's own. `entries` are as `ls-files --stage` prints them. */
export async function withIndex<T>(
  { store, theirs }: Repository,
  entries: string,
  work: (git: GitContext) => Promise<T>,
): Promise<T> {
  const index = join(store, `index-${randomUUID()}`);
  const git = withConfig(withEnv(theirs, { GIT_INDEX_FILE: index }), {
    'core.splitIndex': 'false',
    'core.sparseCheckout': 'false',
    'core.untrackedCache': 'false',
    'core.bigFileThreshold': '512m',
    'core.fsync': 'none',
  });
  try {
    await gitBytes(git, ['update-index', '-z', '--index-info'], entries);
    return await work(git);
  } finally {
    await rm(index, { force: true });
  }
}

/** A later entry replaces an earlier. `copies` are the files whose content goes to the store. */
const writeTree = (repository: Repository, entries: string, copies: string[] = []) =>
  withIndex(repository, entries, async (indexed) => {
    const git = withEnv(indexed, { GIT_OBJECT_DIRECTORY: join(repository.store, 'objects') });
    const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    if (copies.length > 0) await gitBytes(git, add, `${copies.join('\0')}\0`);
    return (await gitBytes(git, ['write-tree', '--missing-ok'])).trim();
  });

/** Changed, deleted and new files, but not those that git ignores. */
async function listUncommitted({ root, isGit, theirs }: Repository): Promise<string[]> {
  const maxBuffer = isGit ? undefined : plainFolderListing;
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
  room: typeof limits;
}

function reasonNotToCopy({ room }: Walk, file: Buffer, info: Stats): StampReason | undefined {
  if (info.size > maxFileBytes) return 'too large';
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

  const filtered = await filteredFiles(repository.theirs, repository.filters, uncommitted);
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
    } else if (info?.isFile() && !denied && filtered.has(path)) {
      if (filtered.get(path) !== info.size) link(path, stamp(repository, 'behind a filter', info));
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

export const isShallow = async (kit: Kit): Promise<boolean> =>
  (await gitAnswer(kit, ['rev-parse', '--is-shallow-repository'])) === 'true';

/** The commit of that name, such as `HEAD~2` or a branch. Undefined where there is none. */
export async function commitSnapshot(kit: Kit, name: string): Promise<Snapshot | undefined> {
  const repository = await openRepository(kit, requireRepository(kit));
  // A full id needs no looking up, and git says so if it has no such commit.
  const isId = name.length === repository.idLength && /^[\da-f]+$/.test(name);
  const id = isId ? name : await commitNamed(repository, name);
  const both =
    id && (await gitAnswer(repository.theirs, ['rev-parse', `${id}^{commit}`, `${id}^{tree}`]));
  const [commit, tree] = both?.split('\n') ?? [];
  return tree ? { root: repository.root, tree, commit } : undefined;
}

/** The commit at which two commits' histories part. Undefined where they share none. */
export async function mergeBaseSnapshot(kit: Kit, one: string, other: string) {
  const git = { ...kit, cwd: requireRepository(kit) };
  const commit = await gitAnswer(git, ['merge-base', '--end-of-options', one, other]);
  return commit ? commitSnapshot(kit, commit) : undefined;
}

/** What `git commit` would record now. */
export async function stagedSnapshot(kit: Kit): Promise<Snapshot> {
  const repository = await openRepository(kit, requireRepository(kit));
  const indexed = await listIndex(repository);
  const commit = await commitNamed(repository, 'HEAD');
  const conflict = /(?:^|\0)\d+ \w+ [1-3]\t([^\0]+)/.exec(indexed)?.[1];
  if (conflict) {
    const message = `${oneLine(asText(conflict), 200)} has a conflict, so nothing can be committed.`;
    throw badInput('unmerged', message, 'Resolve it and stage the result first.');
  }
  return { root: repository.root, tree: await writeTree(repository, indexed), commit };
}

/**
 * Deletes the kit's copies that a crash or a full disk has damaged, and writes those of the files and
 * the index around `kit.cwd` again. Git does not: it takes any file under an object's name for that
 * object. Says whether anything was damaged.
 */
export async function repairStore(kit: Kit, settings: Settings): Promise<boolean> {
  const repository = await openRepository(kit, workRoot(kit));
  const objects = join(repository.store, 'objects');
  let wasDamaged = false;
  for (const name of await readdir(objects, { recursive: true })) {
    const bytes =
      /^[\da-f]{2}.[\da-f]+$/.test(name) && (await unlessMissing(readFile(join(objects, name))));
    if (!bytes || attempt(() => inflateSync(bytes))?.length) continue;
    await rm(join(objects, name), { force: true });
    wasDamaged = true;
  }
  if (!wasDamaged) return false;
  await takeSnapshot(kit, settings);
  // An index with conflicts has no tree, so no snapshot can be missing one.
  await writeTree(repository, await listIndex(repository)).catch(() => {});
  return true;
}
