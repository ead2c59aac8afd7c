// The run's own checkout. The index holds the worker's work: each turn is staged when it ends, so
// an untracked file is one that the setup or a check left, and is never committed or rolled back.
// Every function here may be killed at any point, and called again.

import { existsSync, lstatSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed, oneLine } from '@advisor-kit/core';
import { runRules } from '@advisor-kit/core/rules/run';
import type { Run } from '../lead/state.js';
import { makePrivateFolder, unlessMissing, writePrivateFile } from '../system/files.js';
import { asText, gitAnswer, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { type RunResult, runProcess } from '../system/process.js';
import { keptFiles } from './steps.js';

export interface RunPaths extends Pick<Run, 'branch' | 'worktree' | 'head'> {
  kit: Kit;
  /** The top of the user's own checkout. */
  project: string;
  /** The run's private files. */
  files: string;
}

/** A git command that has begun is allowed to end, so that Ctrl-C leaves no lock behind. */
const never = new AbortController().signal;
const branchRef = ({ branch }: Pick<RunPaths, 'branch'>) => `refs/heads/${branch}`;
const split = (listing: string) => listing.split('\0').filter(Boolean);

const gitFailed = (command: string | undefined, cwd: string, why: string) =>
  failed(
    'git_failed',
    `\`git ${command}\` failed in ${cwd}: ${oneLine(why, 400)}`,
    'Put that right, then go on with `advisor run --resume`.',
  );

/** Input and output hold one character for each byte, as file names need. */
async function git(place: RunPaths, args: string[], input = ''): Promise<string> {
  requireWorktree(place);
  const { kit, worktree: cwd } = place;
  const options = { input: Buffer.from(input, 'latin1') };
  const result = await runGit({ cwd, env: kit.env, signal: never }, args, options);
  if (!result.ok) throw gitFailed(args[0], cwd, result.stderr);
  return result.stdout.toString('latin1').replace(/\n$/, '');
}

export const readGit = (kit: Kit, cwd: string, ...args: string[]) =>
  gitAnswer({ cwd, env: kit.env, signal: never }, args);

export const tipOf = (place: RunPaths, ref = branchRef(place)) =>
  readGit(place.kit, place.project, 'rev-parse', '--verify', '--quiet', ref);

export const hasWorktree = ({ worktree }: Pick<RunPaths, 'worktree'>): boolean =>
  existsSync(join(worktree, '.git'));

/** Without its `.git`, git would go on to work on whatever repository lies above the folder. */
export function requireWorktree(place: RunPaths): void {
  if (hasWorktree(place)) return;
  throw failed(
    'worktree_gone',
    `The worktree ${place.worktree} is gone.`,
    '`advisor run --resume` makes it again, from the last good commit.',
  );
}

/** The folder in which the branch is checked out, unless that is the run's own. */
export async function otherCheckout(place: RunPaths): Promise<string | undefined> {
  const args = ['for-each-ref', '--format=%(worktreepath)', branchRef(place)];
  const path = await readGit(place.kit, place.project, ...args);
  return path && path !== place.worktree ? path : undefined;
}

async function removeWorktree({ kit, project, worktree }: RunPaths): Promise<void> {
  await rm(worktree, { recursive: true, force: true, maxRetries: 5 });
  await readGit(kit, project, 'worktree', 'remove', '--force', '--force', worktree);
}

/** Takes the branch too, provided that it is still where it began. */
export async function removeUnused(place: RunPaths): Promise<void> {
  await removeWorktree(place);
  await readGit(place.kit, place.project, 'update-ref', '-d', branchRef(place), place.head);
}

/** Anew, since a kill may have left half of one. */
export async function createWorktree(place: RunPaths): Promise<void> {
  const { kit, project, worktree, branch, head } = place;
  if (existsSync(worktree) && !hasWorktree(place) && (await readdir(worktree)).length > 0) {
    const aside = `${worktree}.left-${kit.now().getTime()}`;
    await rename(worktree, aside);
    kit.warn(`${worktree} had lost its .git, so it is made anew. Its files are kept in ${aside}.`);
  }
  await removeWorktree(place);
  makePrivateFolder(dirname(worktree));
  const start = (await tipOf(place)) ? [worktree, branch] : ['-b', branch, worktree, head];
  const timeoutMs = runRules.setupSeconds * 1000;
  const run = await runProcess(
    { ...kit, cwd: project },
    'git',
    ['worktree', 'add', '--quiet', ...start],
    { timeoutMs },
  );
  kit.signal.throwIfAborted();
  if (run.exitCode !== 0) throw gitFailed('worktree add', project, run.stderr || run.ending);
}

/** Copies those of these paths that the user has and git does not, such as personal settings. */
export async function copyUncommitted(place: RunPaths, paths: readonly string[]): Promise<void> {
  const { kit, project, worktree } = place;
  if (paths.length === 0) return;
  const listing = await readGit(kit, project, 'ls-files', '-z', '--others', '--', ...paths);
  for (const path of split(listing ?? '').filter((it) => !it.endsWith('/'))) {
    await mkdir(dirname(join(worktree, path)), { recursive: true });
    await unlessMissing(copyFile(join(project, path), join(worktree, path)));
  }
}

/** How long a lock of git's may outlive a killed run before it counts as left behind. */
const staleLockMs = 2000;

/** Only a killed git leaves these, and nobody but the run takes them. */
export async function removeStaleLocks(place: RunPaths, refs: readonly string[]): Promise<void> {
  const { kit, project, worktree } = place;
  const pathsOf = async (cwd: string, names: string[]) => {
    const paths = await readGit(
      kit,
      cwd,
      'rev-parse',
      ...names.flatMap((it) => ['--git-path', it]),
    );
    return paths?.split('\n').map((path) => resolve(cwd, `${path}.lock`)) ?? [];
  };
  const locks = [
    ...(await pathsOf(project, [branchRef(place), ...refs])),
    ...(hasWorktree(place) ? await pathsOf(worktree, ['index', 'HEAD', 'ORIG_HEAD']) : []),
  ];
  const deadline = performance.now() + staleLockMs;
  while (locks.some(existsSync) && performance.now() < deadline) await sleep(50);
  for (const lock of locks) await rm(lock, { force: true });
}

const listUntracked = (place: RunPaths) =>
  git(place, ['ls-files', '-z', '--others', '--exclude-standard']);

const beforeTurn = ({ files }: RunPaths) => join(files, 'untracked-before-turn');

/** Whether a turn was begun and its work is not staged yet. */
export const isInTurn = (place: RunPaths): boolean => existsSync(beforeTurn(place));

export const forgetTurn = (place: RunPaths) => rm(beforeTurn(place), { force: true });

export async function beginTurn(place: RunPaths): Promise<void> {
  await writePrivateFile(beforeTurn(place), Buffer.from(await listUntracked(place), 'latin1'));
}

/** A sandbox mounts over files that it protects, and one that is killed leaves its mount points. */
function isMountPoint(path: string): boolean {
  const info = lstatSync(path, { throwIfNoEntry: false });
  return info?.isFile() === true && info.size === 0 && (info.mode & 0o222) === 0;
}

/** A worker may commit, merge or switch branches. Its files stay, and the branch goes back. */
export async function takeBackBranch(place: RunPaths): Promise<void> {
  const asked = ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--git-path', 'MERGE_HEAD'];
  const [commit, ref, merging] =
    (await readGit(place.kit, place.worktree, ...asked))?.split('\n') ?? [];
  if (merging && existsSync(resolve(place.worktree, merging)))
    await git(place, ['merge', '--quit']);
  if (commit === place.head && ref === branchRef(place)) return;
  await git(place, ['symbolic-ref', 'HEAD', branchRef(place)]);
  await git(place, [
    'update-ref',
    '-m',
    'advisor run: not checked yet',
    branchRef(place),
    place.head,
  ]);
}

export interface Staged {
  tree: string;
  /** Those that differ from the last good commit. */
  files: string[];
}

async function readStaged(place: RunPaths): Promise<Staged> {
  const tree = await git(place, ['write-tree']);
  const names = await git(place, ['diff-tree', '-r', '-z', '--name-only', place.head, tree]);
  return { tree, files: split(names).map(asText) };
}

/** Those of these paths that exist and are not staged, ignored ones too. */
async function stillUntracked(place: RunPaths, paths: string[]): Promise<string[]> {
  const asked = [...new Set(paths)].slice(0, keptFiles);
  if (asked.length === 0) return [];
  return split(await git(place, ['ls-files', '-z', '--others', '--', ...asked])).map(asText);
}

/**
 * Stages what the worker did since `beginTurn`, however its turn ended. `written` is what else it
 * is known to have written for this task. The checks see what is `leftOut`, and the commit does not.
 */
export async function stageTurn(
  place: RunPaths,
  written: readonly string[] = [],
): Promise<Staged & { gaps: string[]; leftOut: string[] }> {
  const timeOf = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const begun = timeOf(beforeTurn(place));
  const before = new Set(split(await readFile(beforeTurn(place), 'latin1')));
  await takeBackBranch(place);
  const added: string[] = [];
  const unstaged = [...written];
  for (const name of split(await listUntracked(place))) {
    const path = join(place.worktree, asText(name));
    if (before.has(name)) {
      if (timeOf(path) > begun) unstaged.push(asText(name));
    } else if (isMountPoint(path)) await rm(path, { force: true });
    else if (name.endsWith('/')) unstaged.push(asText(name));
    else added.push(name);
  }
  await git(place, ['add', '--update']);
  if (added.length > 0) {
    await git(
      place,
      ['update-index', '--add', '--replace', '-z', '--stdin'],
      `${added.join('\0')}\0`,
    );
  }
  const leftOut = await stillUntracked(place, unstaged);
  const nested = leftOut.filter((it) => it.endsWith('/'));
  const files = leftOut.filter((it) => !it.endsWith('/'));
  // All else is staged by now, so what still differs lies inside a submodule.
  if (existsSync(join(place.worktree, '.gitmodules'))) {
    const dirty = await git(place, ['diff', '--name-only', '-z', '--ignore-submodules=none']);
    nested.push(...split(dirty).map(asText));
  }
  await forgetTurn(place);
  const gaps = nested.map(
    (it) => `the changes in ${it}, a repository of its own, which no commit takes in`,
  );
  if (files.length > 0) {
    gaps.push(
      `the changes in ${oneLine(files.join(', '), 300)}, which no commit takes in without \`git add --force\`, as git ignores them or the setup or a check left them`,
    );
  }
  return { ...(await readStaged(place)), gaps, leftOut };
}

/** Returns the tree to the last good commit. Untracked and ignored files stay. */
export async function resetTree(place: RunPaths): Promise<void> {
  await takeBackBranch(place);
  await git(place, ['reset', '--quiet', '--hard', place.head]);
}

/** The tracked files that differ from the last good commit, staged or not. */
export async function changedFiles(place: RunPaths): Promise<string[]> {
  await git(place, ['add', '--update']);
  return (await readStaged(place)).files;
}

export const hasUnstaged = async (place: RunPaths): Promise<boolean> =>
  (await git(place, ['ls-files', '--modified'])) !== '';

/** Keeps the work under `ref`, then resets. False when there was nothing to keep. */
export async function rollBack(place: RunPaths, ref: string, message: string): Promise<boolean> {
  // A ref that is there already was made before a kill, from a tree that may since be half reset.
  let isKept = (await tipOf(place, ref)) !== undefined;
  if (!isKept && (await changedFiles(place)).length > 0) {
    const tree = await git(place, ['write-tree']);
    const args = ['commit-tree', '--no-gpg-sign', '-p', place.head, '-m', message, tree];
    await git(place, ['update-ref', ref, await git(place, args)]);
    isKept = true;
  }
  await resetTree(place);
  return isKept;
}

/**
 * Commits the staged work, and what the checks did to it. The hooks are those of the user's own
 * checkout: a worktree lacks any that are generated, and its worker could have changed the rest.
 */
export async function commit(
  place: RunPaths,
  message: string,
  timeoutMs: number,
): Promise<RunResult> {
  const { kit, project, worktree } = place;
  const hooks = await readGit(kit, project, 'rev-parse', '--git-path', 'hooks');
  const settings = [
    `core.hooksPath=${resolve(project, hooks ?? '')}`,
    'gc.auto=0',
    'maintenance.auto=false',
  ];
  const args = [
    ...settings.flatMap((it) => ['-c', it]),
    'commit',
    '--quiet',
    '--all',
    '--cleanup=whitespace',
    '--file=-',
  ];
  return runProcess({ ...kit, cwd: worktree }, 'git', args, { input: message, timeoutMs });
}

/** The commit that the branch has gained, if it has, with its tree and files. */
export async function newCommit(
  place: RunPaths,
): Promise<(Staged & { commit: string; subject: string }) | undefined> {
  const latest = await git(place, ['log', '-1', '--no-show-signature', '--format=%H%n%T%n%s']);
  const [made = '', tree = '', subject = ''] = asText(latest).split('\n');
  if (made === place.head) return undefined;
  const names = await git(place, ['diff-tree', '-r', '-z', '--name-only', place.head, tree]);
  return { commit: made, subject, tree, files: split(names).map(asText) };
}
