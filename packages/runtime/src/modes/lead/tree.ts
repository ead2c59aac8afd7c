import { lstat, readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { type FileChange, flagTests, isTestFile, readChanges } from '@advisor-kit/core/lead';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { digest } from '../../platform/store/files.js';
import { git } from '../../workspace/git.js';

/** Digests of HEAD with the uncommitted changes: all of them, and those to tracked files. */
export interface Tree {
  all: string;
  tracked: string;
}

// Past these, a file's size and time stand for its content.
const hashedFiles = 500;
const hashedBytes = 2_000_000;

async function gitText(kit: Kit, args: string[]): Promise<string | undefined> {
  const result = await git(kit, args).catch(() => undefined);
  return result?.ok ? result.stdout.toString() : undefined;
}

export const headCommit = async (kit: Kit): Promise<string | undefined> =>
  (await gitText(kit, ['rev-parse', '--verify', '--quiet', 'HEAD']))?.trim();

async function fileMark(path: string, byContent: boolean): Promise<string> {
  try {
    const info = await lstat(path);
    const small = byContent && info.isFile() && info.size <= hashedBytes;
    return small ? digest(await readFile(path)) : `${info.size} ${info.mtimeMs}`;
  } catch {
    return 'gone';
  }
}

async function changedFiles(kit: Kit) {
  const args = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames'];
  const root = projectRoot(kit.cwd);
  return (await gitText(kit, args))
    ?.split('\0')
    .filter(Boolean)
    .map((line) => ({
      name: line.slice(3),
      path: join(root, line.slice(3)),
      isNew: line[0] === '?',
    }))
    .filter(({ path }) => !path.startsWith(kit.home + sep));
}

/** Undefined outside a git repository. */
export async function readTree(kit: Kit): Promise<Tree | undefined> {
  const [head = '', files] = await Promise.all([headCommit(kit), changedFiles(kit)]);
  if (!files) return undefined;
  const all = [head];
  const tracked = [head];
  for (const { name, path, isNew } of files) {
    // Git lists a submodule as one folder, whose own tree says what changed in it.
    const inner = projectRoot(path) === path && (await readTree({ ...kit, cwd: path }));
    const mark = `${name} ${inner ? inner.all : await fileMark(path, all.length <= hashedFiles)}`;
    all.push(mark);
    if (!isNew) tracked.push(mark);
  }
  return { all: digest(all.join('\0')), tracked: digest(tracked.join('\0')) };
}

async function newTestFiles(kit: Kit): Promise<FileChange[]> {
  const files = (await changedFiles(kit))?.filter(({ name, isNew }) => isNew && isTestFile(name));
  const changes: FileChange[] = [];
  for (const { name, path } of files?.slice(0, hashedFiles) ?? []) {
    const info = await lstat(path).catch(() => undefined);
    if (!info?.isFile() || info.size > hashedBytes) continue;
    const added = (await readFile(path, 'utf8').catch(() => '')).split('\n');
    changes.push({ path: name, deleted: false, removed: [], added });
  }
  return changes;
}

/** The tests that were deleted or switched off since that commit. */
export async function weakenedTests(kit: Kit, since: string | undefined): Promise<string[]> {
  const plain = [
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--src-prefix=a/',
    '--dst-prefix=b/',
  ];
  const diff = since ? await gitText(kit, ['diff', ...plain, '-U0', '-M', since, '--']) : '';
  if (diff === undefined) return ['the changes could not be read, so no test was compared'];
  return flagTests([...readChanges(diff), ...(await newTestFiles(kit))]);
}
