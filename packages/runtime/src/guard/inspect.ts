// Judges a command against the real file system and git, within the deadline, and changes nothing.
// The hook loads this for every command, so it imports neither zod, YAML nor the kit.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { runInThisContext } from 'node:vm';
import { messageOf } from '@advisor-kit/core';
import type { HookPayload } from '../agents/hook-conditions.js';
import type { Env } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import type { FileFacts, OwnRules, Surroundings, Unsaved } from './call.js';
import { limits } from './call.js';
import { deadlineSeconds } from './markers.js';
import { spellingsOf } from './programs.js';
import { type Judgement, judgeByKeywords, judgeCommand } from './shell.js';

export interface CommandContext {
  cwd: string;
  env: Env;
  /** When the conversation began, in milliseconds. Files made since are taken for the worker's. */
  since?: number;
}

/** A path that can't be looked at is, for the command too, as good as missing. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function realPath(path: string): string {
  if (path === dirname(path)) return path;
  const real = existsSync(path) ? attempt(() => realpathSync.native(path)) : undefined;
  return real ?? join(realPath(dirname(path)), basename(path));
}

function readSmallFile(path: string): string | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats?.isFile() || stats.size > limits.fileBytes) return undefined;
  return attempt(() => readFileSync(path, 'utf8'));
}

function treeOf(path: string): string | undefined {
  const root = projectRoot(path);
  return existsSync(join(root, '.git')) ? root : undefined;
}

/** The git folder that all the work trees of a repository share. */
function sharedFolder(tree: string): string {
  const link = readSmallFile(join(tree, '.git'));
  if (!link) return join(tree, '.git');
  const own = resolve(tree, link.replace(/^gitdir:/, '').trim());
  return resolve(own, readSmallFile(join(own, 'commondir'))?.trim() ?? '.');
}

function unsavedIn(tree: string, status: string): Unsaved[] {
  return status.split('\0').flatMap((row): Unsaved[] => {
    const [code, path] = [row.slice(0, 2), resolve(tree, row.slice(3))];
    if (code === '??') return [{ path, state: 'untracked' }];
    if (code === '!!') return [{ path, state: 'ignored' }];
    if (!row || code.includes('D')) return [];
    return [
      { path, state: code.endsWith(' ') ? 'staged' : 'edited', isConflicted: /U|AA/.test(code) },
    ];
  });
}

export function surroundingsOf(place: CommandContext, deadline: number): Surroundings {
  const { env, since = Number.POSITIVE_INFINITY } = place;
  const cwd = realPath(resolve(place.cwd));
  const project = projectRoot(cwd);
  // Without a protocol, a partial clone fetches nothing to answer a question.
  const gitEnv: Env = { ...env, LC_ALL: 'C', GIT_ALLOW_PROTOCOL: '' };
  const answers = new Map<string, string | undefined>();
  const unsaved = new Map<string, Unsaved[]>();

  /** Undefined when git says no. Throws when it gives no answer at all. */
  function git(tree: string, ...args: string[]): string | undefined {
    const key = [tree, ...args].join('\0');
    // No name has a NUL in it, and no program can be given one.
    if (args.some((arg) => arg.includes('\0'))) return undefined;
    if (answers.has(key)) return answers.get(key);
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const onlyLook = [
      '--no-optional-locks',
      '-c',
      'core.fsmonitor=false',
      '-c',
      'core.quotePath=false',
    ];
    const { error, status, stdout } = spawnSync('git', [...onlyLook, ...args], {
      cwd: tree,
      env: gitEnv,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 64_000_000,
      timeout: Math.max(1, deadline - Date.now()),
      killSignal: 'SIGKILL',
    });
    if (error) throw new Error(`git gave no answer (${error.message})`);
    answers.set(key, status === 0 ? stdout : undefined);
    return answers.get(key);
  }

  /**
   * `git status` runs a repository's filters, and those of its submodules. A run's worker can write
   * them, and the guard is outside its sandbox. Returns the flags that go with the new settings.
   */
  function switchOffFilters(tree: string): string[] {
    const keys = git(tree, 'config', '-z', '--name-only', '--get-regexp', '^filter[.]') ?? '';
    for (const [at, key] of keys.split('\0').slice(0, -1).entries()) {
      gitEnv[`GIT_CONFIG_KEY_${at}`] = key;
      gitEnv[`GIT_CONFIG_VALUE_${at}`] = '';
      gitEnv.GIT_CONFIG_COUNT = `${at + 1}`;
    }
    return ['--ignore-submodules=dirty'];
  }

  function facts(path: string): FileFacts | undefined {
    const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    return {
      type: stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'folder' : 'file',
      size: stats.size,
      executable: (stats.mode & 0o100) !== 0,
      // A file that was moved or unpacked here keeps one of its older times.
      madeLately: Math.min(stats.birthtimeMs, stats.mtimeMs) >= since,
      changedLately: stats.mtimeMs >= since,
    };
  }

  return {
    cwd,
    project,
    env,
    home: realPath(resolve(env.HOME || process.getBuiltinModule('node:os').homedir())),
    facts,
    realPath,
    treeOf,
    read: readSmallFile,
    list: (folder) => attempt(() => readdirSync(folder)) ?? [],
    // The worker of a run has one worktree, and the user's checkout is none of its business.
    isOwnTree: (tree) =>
      tree === project || (!env.ADVISOR_KIT_RUN && sharedFolder(tree) === sharedFolder(project)),
    unsaved(tree) {
      const flags = ['--porcelain', '-z', '--no-renames', '-unormal', '--ignored=matching'];
      if (env.ADVISOR_KIT_RUN) flags.push(...switchOffFilters(tree));
      const status = git(tree, 'status', ...flags);
      if (status === undefined) throw new Error(`git status failed in ${tree}`);
      if (!unsaved.has(tree)) unsaved.set(tree, unsavedIn(tree, status));
      return unsaved.get(tree) ?? [];
    },
    branch: (tree) => git(tree, 'symbolic-ref', '--quiet', '--short', 'HEAD')?.trim(),
    defaultBranch: (tree) =>
      git(tree, 'symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD')
        ?.trim()
        .replace('refs/remotes/origin/', ''),
    commitsOnlyOn(tree, branch, kept) {
      const tip = branch === 'HEAD' ? branch : `refs/heads/${branch}`;
      const others = branch
        ? [tip, '--not', `--exclude=${branch}`, '--branches']
        : ['--branches', '--not', 'HEAD'];
      const safe = ['--remotes', '--tags', '--end-of-options', ...(kept ? [kept] : [])];
      return Number(
        git(tree, 'rev-list', '--count', '--ignore-missing', ...others, ...safe, '--') ?? 0,
      );
    },
    stashes: (tree) =>
      Number(git(tree, 'rev-list', '--count', '--walk-reflogs', 'refs/stash', '--') ?? 0),
    cleaned(folder, { flags, excluded, paths }) {
      const options = [...flags, ...excluded.map((it) => `--exclude=${it}`)];
      const said = git(folder, 'clean', '--dry-run', ...options, '--', ...paths) ?? '';
      return [...said.matchAll(/^Would remove (.+)/gm)].map(([, name = '']) =>
        // Git quotes an odd name as C does. Where JSON can't read that, the folder stands for it.
        resolve(folder, name.startsWith('"') ? (attempt(() => JSON.parse(name)) ?? '.') : name),
      );
    },
    alias: (tree, name) => git(tree, 'config', '--get', `alias.${name}`)?.trim(),
    hasOthersWork(tree, ours, theirs) {
      const dropped = ['--cherry-pick', '--right-only', '--no-merges', '--no-show-signature'];
      const range = ['--end-of-options', `${ours}...${theirs}`, '--'];
      const authors = git(tree, 'log', '--format=<%ae>', ...dropped, ...range)?.match(/.+/g) ?? [];
      return authors.some((it) => !git(tree, 'var', 'GIT_AUTHOR_IDENT')?.includes(it));
    },
  };
}

export function inspectCommand(
  command: string,
  place: CommandContext,
  own?: OwnRules,
  timeout = deadlineSeconds * 1000,
): Judgement {
  const judge = () => judgeCommand(command, surroundingsOf(place, Date.now() + timeout), own);
  try {
    // The only way to stop synchronous code, such as a regular expression, at a deadline. The
    // script reaches `judge` through a global, as a context of its own would slow every command.
    Object.assign(globalThis, { [Symbol.for('advisor-kit.judge')]: judge });
    return runInThisContext("globalThis[Symbol.for('advisor-kit.judge')]()", { timeout });
  } catch (error) {
    const isLate = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return judgeByKeywords(command, isLate ? 'it ran out of time' : messageOf(error));
  }
}

/** A host makes a conversation's transcript when it begins. Not every file system knows when. */
export function startOf({ started_at, transcript_path: path }: HookPayload): number | undefined {
  if (typeof started_at === 'number') return started_at;
  return (typeof path === 'string' && existsSync(path) && statSync(path).birthtimeMs) || undefined;
}

/** Whether a `guard` setting may name one of the programs, told without reading it as YAML. */
export function mayHaveOwnRule(programs: readonly string[], home: string, cwd: string): boolean {
  const files = [join(home, 'config.yaml')];
  const root = projectRoot(cwd);
  for (let folder = cwd; ; folder = dirname(folder)) {
    files.push(join(folder, '.advisor.yaml'));
    if (folder === root) break;
  }
  const sections = files
    .flatMap(
      (file) =>
        readSmallFile(file)
          // A file saved as UTF-16 has a NUL beside each letter.
          ?.replaceAll('\0', '')
          .toLowerCase()
          .split(/^(?=["']?\w)/m) ?? [],
    )
    .filter((section) => section.includes('guard'));
  return sections.some((section) =>
    programs.flatMap(spellingsOf).some((it) => section.includes(it)),
  );
}
