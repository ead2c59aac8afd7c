// A private copy of the project: a worker's clone, or a checkout for the checks. The worker's code
// can write all of it, .git included. So git runs there only in the sandbox, the kit follows no link
// when it writes there, and what comes back is a pack of objects that the user's git verifies.
// Paths that come from git hold one character for each byte.
import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rename } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { promisify } from 'node:util';
import { oneLine } from '@advisor-kit/core';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import type { Settings } from '@advisor-kit/core/settings';
import { digest, makePrivateFolder, writeWholeFile } from '../system/files.js';
import { asText } from '../system/git.js';
import type { Env, Kit } from '../system/kit.js';
import type { Sandbox } from '../system/sandbox.js';
import type { FailedCheck } from '../workspace/check-result.js';
import { failedCheck } from '../workspace/checks.js';
import { environmentOf, hidingCheckout } from './environment.js';
import { asBytes, type Candidate, gitIn, type Repository, split } from './repository.js';

/** What all the trees of a run share. */
export interface Trees {
  kit: Kit;
  settings: Settings;
  repo: Repository;
  sandbox: Sandbox;
  /** The run's own folder, in which they are made. */
  folder: string;
  /** Where commands run, from the project's top. */
  subfolder: string;
  setup?: string;
  /** Uncommitted files of the user's that a worker's host reads. */
  include: readonly string[];
}

/** What the setup left in a tree, and the manifests that it ran on. */
export interface Prepared {
  key: string;
  /** Folders end with a slash. */
  made: string[];
  /** Folders that it left empty. They stay, and what a worker puts in them is work. */
  empty?: string[];
}

export type Work = Pick<Candidate, 'commit' | 'parent'>;

interface IndexEntry {
  /** The letter of `git ls-files -v`. */
  tag: string;
  id: string;
  path: string;
}

/** Past this, what the setup made is listed by folder, so that it fits on a command line. */
const mostMade = 2000;
const manifestName = new RegExp(cloneRules.manifests);
const compilerCache = new RegExp(cloneRules.compilerCaches);

export const isManifest = (path: string): boolean =>
  manifestName.test(basename(path)) || /(^|\/)requirements\/[^/]+\.(txt|in)$/.test(path);

export const bytePath = (root: string, path: string): Buffer =>
  Buffer.from(`${asBytes(root)}/${path}`, 'latin1');

export function infoOf(path: string | Buffer) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Whatever stands in the way is removed, a link above all. */
function makeFolderIn(root: string, path: string): void {
  let folder = root;
  for (const name of split(path, '/')) {
    folder = join(folder, name);
    if (infoOf(folder)?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
}

function writeIn(root: string, path: string, bytes: string, mode = 0o644): void {
  makeFolderIn(root, dirname(path));
  rmSync(join(root, path), { recursive: true, force: true });
  writeFileSync(join(root, path), bytes, { encoding: 'latin1', flag: 'wx', mode });
}

/** `rm` is several times as fast as Node's on a folder of dependencies, some of which are read-only. */
export async function removeFolder({ env }: Kit, path: string): Promise<void> {
  const script = 'rm -rf "$0" 2> /dev/null || { chmod -R u+rwX "$0"; rm -rf "$0"; }';
  await promisify(execFile)('/bin/sh', ['-c', script, path], { env });
}

/** As a line of .gitignore that matches this path alone. */
const patternOf = (path: string) => `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;

const cleanAllBut = (paths: readonly string[]) => [
  'clean',
  '-ffdxq',
  ...paths.flatMap((path) => ['-e', asText(patternOf(path))]),
];

/** The subject under which a worker's change is applied. Git repeats it in conflict markers. */
export const workLabel = 'Your work';

export const isWithin = (path: string, entry: string): boolean =>
  path === entry || (entry.endsWith('/') && path.startsWith(entry));

export function treeAt(trees: Trees, name: string, include: readonly string[] = []) {
  const { kit, settings, repo, sandbox, setup } = trees;
  const { origin } = repo;
  const root = join(trees.folder, name);
  const cwd = join(root, trees.subfolder);
  const env = environmentOf(trees, root);
  const access = { folders: [root] };
  const gitEnv = {
    ...kit.env,
    ...sandbox.env,
    // Where .git is damaged, git must not go on to a repository above the folder.
    GIT_CEILING_DIRECTORIES: trees.folder,
    GIT_NO_REPLACE_OBJECTS: '1',
  };
  const git = gitIn({ ...kit, cwd: root, env: gitEnv }, () => {
    const { program, args } = sandbox.wrap({}, access, 'git', []);
    return [program, ...args];
  });

  /** Puts back all of .git that decides what git does. Objects, refs and the index stay. */
  function repairGit(made: readonly string[] = []): void {
    makePrivateFolder(root);
    makeFolderIn(root, '.git/refs');
    const unfinished =
      /\.lock$|^(MERGE_|CHERRY_PICK_|REVERT_|BISECT_|rebase-|sequencer$|commondir$)/;
    for (const entry of readdirSync(join(root, '.git')).filter((it) => unfinished.test(it))) {
      rmSync(join(root, '.git', entry), { recursive: true, force: true });
    }
    for (const [path, bytes] of Object.entries(origin.files)) {
      writeIn(root, `.git/${path}`, bytes, path.startsWith('hooks/') ? 0o755 : 0o600);
    }
    const patterns = [origin.exclude, ...cloneRules.caches, ...made.map(patternOf)];
    writeIn(root, '.git/info/exclude', `${patterns.join('\n')}\n`);
  }

  /** Puts HEAD on the run's branch, at `commit`. No file changes. */
  function moveHead(commit: string): void {
    writeIn(root, `.git/refs/heads/${repo.branch}`, `${commit}\n`);
    rmSync(join(root, `.git/refs/heads/${repo.branch}.lock`), { force: true });
    writeIn(root, '.git/HEAD', asBytes(`ref: refs/heads/${repo.branch}\n`));
  }

  /** The index and the submodules stay, so that files which have not changed are not written again. */
  function renewGit(commit: string, made?: readonly string[]): void {
    makePrivateFolder(root);
    makeFolderIn(root, '.git');
    for (const entry of readdirSync(join(root, '.git'))) {
      if (entry === 'index' || entry === 'modules') continue;
      rmSync(join(root, '.git', entry), { recursive: true, force: true });
    }
    repairGit(made);
    const shared = [...origin.refs].filter(([ref]) => /^refs\/(heads|tags|remotes)\//.test(ref));
    writeIn(root, '.git/packed-refs', shared.map(([ref, id]) => `${id} ${ref}\n`).join(''));
    moveHead(commit);
  }

  /** Also makes git look again at any file that it was told to take as unchanged. */
  async function readIndex(): Promise<{ entries: IndexEntry[]; hadHidden: boolean }> {
    const entries = split(await git.bytes(['ls-files', '-z', '-v', '--stage'])).map((line) => {
      const [tag = '', , id = ''] = line.split(' ', 3);
      return { tag, id, path: line.slice(line.indexOf('\t') + 1) };
    });
    const hidden = entries.filter(({ tag, path }) =>
      tag === 'S' ? infoOf(bytePath(root, path)) : tag !== 'H' && tag !== 'M',
    );
    const input = hidden.map(({ path }) => `${path}\0`).join('');
    for (const flag of hidden.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : []) {
      await git.bytes(['update-index', flag, '-z', '--stdin'], input);
    }
    const hadHidden =
      hidden.length > 0 || (!origin.isSparse && entries.some(({ tag }) => tag === 'S'));
    return { entries, hadHidden };
  }

  const setupWords = new Set(
    asBytes(setup ?? '')
      .split(/[\s;&|<>()="']+/)
      .map((it) => basename(it)),
  );
  const decidesSetup = (path: string) => isManifest(path) || setupWords.has(basename(path));

  function keyOf(entries: IndexEntry[]): string {
    const manifests = setup ? entries.filter(({ path }) => decidesSetup(path)) : [];
    return digest([setup, ...manifests.map(({ id, path }) => `${id} ${path}`)].join('\0'));
  }

  /** Each entry is a letter for its kind, then fields that `git status --porcelain=v2` defines. */
  const status = async () =>
    split(
      await git.bytes([
        'status',
        '--porcelain=v2',
        '-z',
        '--no-renames',
        '--untracked-files=all',
        '--ignored=matching',
        '--ignore-submodules=none',
      ]),
    ).map((line) => {
      const fields = line.split(' ');
      const [kind = '', change = '', submodule = ''] = fields;
      const skipped = { '1': 8, u: 10 }[kind];
      const path = fields.slice(skipped ?? 1).join(' ');
      return skipped ? { kind, change, submodule, path } : { kind, path };
    });

  async function listUntracked(): Promise<Omit<Prepared, 'key'>> {
    const isLoose = (it: { kind: string; submodule?: string }) =>
      it.kind === '?' || it.kind === '!' || it.submodule === 'S..U';
    const loose = (await status()).filter(isLoose).map(({ path }) => path);
    const folders = split(await git.bytes(['ls-files', '-z', '--others', '--directory']));
    if (loose.length > mostMade) return { made: folders };
    const empty = folders.filter((folder) => !loose.some((path) => isWithin(path, folder)));
    return { made: loose, empty };
  }

  async function updateSubmodules(made: readonly string[]): Promise<void> {
    if (origin.submodules.length === 0 || !existsSync(join(root, '.gitmodules'))) return;
    const options = [
      'protocol.file.allow=always',
      ...origin.submodules.map((it) => asText(`submodule.${it.name}.url=${it.gitFolder}`)),
    ].flatMap((it) => ['-c', it]);
    const update = ['submodule', '-q', 'update', '--checkout', '--force', '--recursive'];
    await git.bytes([...options, ...update]);
    if (origin.submodules.some(({ path }) => made.includes(asBytes(path)))) return;
    await git.bytes(['submodule', '-q', 'foreach', '--recursive', 'git clean -ffdq']);
  }

  /** Leaves `commit`, and of all else only what the setup made. */
  async function checkOut(commit: string, { made = [], empty = [] }: Partial<Prepared> = {}) {
    async function once() {
      renewGit(commit, made);
      await git.bytes(['reset', '--quiet', '--hard']);
      await git.bytes(cleanAllBut([...made, ...empty]));
      await updateSubmodules(made);
      makeFolderIn(root, trees.subfolder);
      return readIndex();
    }
    const isNew = !existsSync(root);
    const first = isNew ? await once() : await once().catch(() => undefined);
    if (first && !first.hadHidden) return first.entries;
    // The worker's code has left the folder in a state that git cannot undo.
    await discard();
    return (await once()).entries;
  }

  async function discard(): Promise<void> {
    if (!infoOf(root)) return;
    // Half a folder must not pass for a whole one after a kill.
    const aside = join(trees.folder, `${name}.${randomUUID()}`);
    await rename(root, aside);
    await removeFolder(kit, aside);
  }

  const isCopy = (path: string) =>
    [...origin.included, ...include].some((it) =>
      isWithin(`${asText(path)}/`, posix.join(it, '/')),
    );

  async function copyIncluded(): Promise<void> {
    const listed =
      include.length > 0 && (await repo.git.bytes(['ls-files', '-zo', '--', ...include]));
    for (const path of [...origin.included, ...split(listed || '').map(asText)]) {
      const source = join(repo.project, path);
      const info = statSync(source, { throwIfNoEntry: false });
      if (!info?.isFile() || infoOf(join(root, path))) continue;
      writeIn(root, path, readFileSync(source, 'latin1'), info.mode);
    }
  }

  /** Runs a shell script in the sandbox, where the user's own checkout cannot be read. */
  const run = (script: string, timeoutMs: number, more: Env = {}, signal = kit.signal) =>
    sandbox.run(
      { cwd, env: { ...env, ...more }, signal: AbortSignal.any([kit.signal, signal]) },
      { ...access, ...hidingCheckout(trees) },
      script,
      [],
      { shell: true, timeoutMs },
    );

  /** Runs the setup, or a part of it. It may read the user's checkout, as to copy a file from it. */
  async function install(command: string, folder = cwd): Promise<FailedCheck | undefined> {
    kit.progress(`Setup: ${oneLine(command, 200)}`);
    const timeoutMs = settings['run.setupSeconds'] * 1000;
    const result = await sandbox.run({ ...kit, cwd: folder, env }, access, command, [], {
      shell: true,
      timeoutMs,
    });
    kit.signal.throwIfAborted();
    if (result.exitCode === 0) return undefined;
    return failedCheck({ ...kit, cwd: root }, settings, command, result, timeoutMs);
  }

  /**
   * Makes the tree hold `commit` and what the setup makes of it. The setup is skipped where
   * `earlier` still holds. `beforeSetup` is called first, since a kill would leave half of one.
   */
  async function reset(
    commit: string,
    earlier?: Prepared,
    beforeSetup?: () => Promise<void>,
  ): Promise<{ prepared: Prepared; failure?: FailedCheck }> {
    const entries = await checkOut(commit, earlier);
    const key = keyOf(entries);
    const left = [...(earlier?.made ?? []), ...(earlier?.empty ?? [])];
    const isWhole = left.every((path) => infoOf(bytePath(root, path)));
    if (earlier?.key === key && isWhole) return { prepared: earlier };
    await beforeSetup?.();
    // What an earlier setup installed may be what this commit has dropped.
    if (left.length > 0) await git.bytes(cleanAllBut(left.filter((it) => compilerCache.test(it))));
    makeFolderIn(root, trees.subfolder);
    await copyIncluded();
    const failure = setup ? await install(setup) : undefined;
    repairGit();
    const prepared = { key: failure ? '' : key, ...(await listUntracked()) };
    if (setup) await checkOut(commit, prepared);
    else repairGit(prepared.made);
    return { prepared, failure };
  }

  /** Runs one of the user's git hooks. `then` is more of its shell script. */
  async function runHook(hook: string, args: string[] = [], then = '') {
    const path = join(origin.hooks, hook);
    const timeoutMs = settings['lead.checkTimeoutSeconds'] * 1000;
    const hookEnv = { ...env, PWD: root, GIT_INDEX_FILE: '.git/index', GIT_EDITOR: ':' };
    const result = await sandbox.run(
      { ...kit, cwd: root, env: hookEnv },
      access,
      '/bin/sh',
      ['-c', `"$0" "$@" >&2 ${then}`, path, ...args],
      { timeoutMs },
    );
    kit.signal.throwIfAborted();
    if (result.exitCode === 0) return { output: result.stdout };
    const at = { ...kit, cwd: root };
    return { failure: await failedCheck(at, settings, 'git commit', result, timeoutMs) };
  }

  /** Brings the objects that were made here into the user's repository. `known` is there already. */
  async function send(objects: string[], known: string): Promise<void> {
    const wanted = [...objects, `^${known}`, `^${known}^{tree}`].join('\n');
    const pack = await git.bytes(['pack-objects', '--revs', '--local', '--stdout', '-q'], wanted);
    await repo.git.bytes(['unpack-objects', '--strict', '-q'], pack);
  }

  /** The same for the contents of LFS files. A file is taken only if it is what its name says. */
  async function sendLfs(ids: string[]): Promise<void> {
    for (const id of ids) {
      const path = posix.join(id.slice(0, 2), id.slice(2, 4), id);
      const source = join(root, '.git/lfs/objects', path);
      if (existsSync(join(origin.lfsObjects, path)) || !infoOf(source)?.isFile()) continue;
      const content = readFileSync(source);
      if (createHash('sha256').update(content).digest('hex') !== id) continue;
      await writeWholeFile(join(origin.lfsObjects, path), content, 0o644);
    }
  }

  /** Applies the change from `parent` to `commit` to the files and the index. Returns the files that conflict. */
  async function pick({ commit, parent }: Work): Promise<string[]> {
    const args = [
      'commit-tree',
      '--no-gpg-sign',
      '-p',
      parent,
      '-m',
      workLabel,
      `${commit}^{tree}`,
    ];
    return conflictsOf(['cherry-pick', '--no-commit', await git.line(args)]);
  }

  async function conflictsOf(merge: string[]): Promise<string[]> {
    try {
      await git.bytes(merge);
      return [];
    } catch (error) {
      const paths = split(await git.bytes(['diff', '--name-only', '-z', '--diff-filter=U']));
      if (paths.length === 0) throw error;
      return paths;
    }
  }

  return {
    root,
    cwd,
    env,
    git,
    write: (path: string, text: string) => writeIn(root, path, asBytes(text)),
    repairGit,
    moveHead,
    readIndex,
    keyOf,
    isCopy,
    decidesSetup,
    status,
    listUntracked,
    reset,
    run,
    install,
    runHook,
    send,
    sendLfs,
    pick,
    conflictsOf,
  };
}

export type Tree = ReturnType<typeof treeAt>;
