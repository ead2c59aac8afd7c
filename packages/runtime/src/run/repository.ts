// The user's repository. A run adds objects to it, and moves its own branch and the refs under
// refs/advisor/. Nothing here reads a clone's .git, and no hook runs.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { badInput, failed, oneLine } from '@advisor-kit/core';
import { runRules } from '@advisor-kit/core/rules/run';
import * as z from 'zod';
import { asText, type GitContext, gitAnswer, runGit } from '../system/git.js';
import type { Env, Kit } from '../system/kit.js';
import { runProcess } from '../system/process.js';
import { redact } from '../system/redaction.js';
import { commitFormat, type LoggedCommit, parseCommits, refPrefixOf } from './commits.js';
import { type Origin, readOrigin, rebasingIn } from './origin.js';

/** A task's work as one commit, which is in the user's repository and on no branch. */
export const candidateSchema = z.object({
  commit: z.string(),
  parent: z.string(),
  tree: z.string(),
  files: z.array(z.string()),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** A git command that has begun is allowed to end, so that Ctrl-C leaves no lock behind. */
const never = new AbortController().signal;
const signerMs = 30_000;
/** How long a lock of git's may outlive a killed run before it counts as left behind. */
const staleLockMs = 2000;

export const split = (listing: string, separator = '\0'): string[] =>
  listing.split(separator).filter(Boolean);

/** Input and output hold one character for each byte, as file names and packs need. */
export function gitIn({ cwd, env, signal }: GitContext, command?: () => string[]) {
  // These two only read, and are asked where the user's hooks are.
  const noHooks = ([name]: string[]) =>
    name === 'config' || name === 'rev-parse' ? [] : ['-c', 'core.hooksPath=/dev/null'];
  const once = (args: string[], input: string) =>
    runGit({ cwd, env, signal: never }, [...noHooks(args), ...args], {
      input: Buffer.from(input, 'latin1'),
      timeoutMs: runRules.setupSeconds * 1000,
      command: command?.(),
    });
  /** A terminal's Ctrl-C also kills git. That failure is not git's answer, so the command runs again. */
  async function start(args: string[], input: string) {
    const wasAborted = signal.aborted;
    const result = await once(args, input);
    return result.ok || signal.aborted === wasAborted ? result : once(args, input);
  }
  async function bytes(args: string[], input = ''): Promise<string> {
    const result = await start(args, input);
    if (result.ok) return result.stdout.toString('latin1');
    signal.throwIfAborted();
    throw failed(
      'git_failed',
      `\`git ${args.find((it) => /^[a-z-]+$/.test(it) && it !== '-c')}\` failed in ${cwd}: ${result.stderr}`,
      'Put that right, then go on with `advisor run --resume`.',
    );
  }
  return {
    bytes,
    line: async (args: string[], input = '') => (await bytes(args, input)).trimEnd(),
    /** Undefined where git says no. */
    async ask(args: string[], input = '') {
      const result = await start(args, input);
      return result.ok ? result.stdout.toString('latin1').trimEnd() : undefined;
    },
  };
}
export type Git = ReturnType<typeof gitIn>;

export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** Without the variables that a git hook or alias leaves, which point at the user's checkout. */
export function withOwnGit(kit: Kit): Kit {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...env } = kit.env;
  return { ...kit, env };
}

/** The commit that a new run on `branch` starts from. */
export async function startingPoint(kit: Kit, project: string, branch: string): Promise<string> {
  const git = (...args: string[]) => gitAnswer({ ...kit, cwd: project }, args);
  if (!existsSync(join(project, '.git'))) {
    throw badInput(
      'no_repository',
      `${kit.cwd} is not in a git repository, and a run works on a branch.`,
      'Run this inside one, or start one with `git init` and a first commit.',
    );
  }
  const head = await git('rev-parse', '--verify', '--quiet', 'HEAD^{commit}');
  if (!head) {
    throw badInput(
      'no_commit',
      'This repository has no commit to start from.',
      'Make a first one, then start again.',
    );
  }
  if (!(await git('var', 'GIT_AUTHOR_IDENT'))) {
    throw badInput(
      'no_identity',
      'Git does not know who you are, so it could not commit.',
      'Set user.name and user.email with `git config --global`.',
    );
  }
  if ((await git('check-ref-format', '--branch', branch)) !== branch) {
    throw badInput(
      'bad_branch',
      `"${oneLine(branch, 100)}" is not a name that git allows for a branch.`,
      'Choose another with --branch.',
    );
  }
  const taken = await git('for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/');
  // Where file names ignore letter case, as on macOS, the branch Main is the user's own main.
  const contains = (outer: string, inner: string) =>
    `${inner}/`.toLowerCase().startsWith(`${outer}/`.toLowerCase());
  const clash = taken?.split('\n').find((it) => contains(branch, it) || contains(it, branch));
  if (clash) {
    throw badInput(
      'branch_exists',
      `The branch ${clash} exists already, and a run makes a new one.`,
      'Name another with --branch, or go on with an earlier run: advisor run --resume',
    );
  }
  return head;
}

/** A commit on no branch. The signer runs as the user, on nothing of the worker's. */
export async function makeCommit(
  kit: Kit,
  {
    tree,
    parents,
    message,
    sign,
  }: { tree: string; parents: string[]; message: string; sign?: boolean },
): Promise<string> {
  const args = ['commit-tree', ...parents.flatMap((it) => ['-p', it]), tree];
  if (!sign) return gitIn(kit).line([...args, '--no-gpg-sign'], asBytes(message));
  const made = await runProcess(kit, 'git', [...args, '-S'], {
    input: message,
    timeoutMs: signerMs,
  });
  kit.signal.throwIfAborted();
  if (made.exitCode === 0) return made.stdout.trim();
  const why = made.ending === 'timeout' ? 'the signer did not answer' : made.stderr;
  throw failed(
    'signer_failed',
    `Git cannot sign a commit, which commit.gpgsign asks for: ${oneLine(why, 300)}`,
    'Unlock your key for as long as the run will take, or turn signing off for this repository.',
  );
}

/** Only a killed git leaves these, and nobody but the run takes them. */
async function removeStaleLocks({ gitFolder }: Origin, refs: string[]): Promise<void> {
  const locks = refs.map((ref) => join(gitFolder, `${ref}.lock`));
  const deadline = performance.now() + staleLockMs;
  while (locks.some(existsSync) && performance.now() < deadline) await sleep(50);
  for (const lock of locks.filter(existsSync)) await rm(lock, { force: true });
}

/** Call it with the run's lock held. */
export async function openRepository(
  kit: Kit,
  { project, run, branch }: { project: string; run: string; branch: string },
) {
  const here = { ...kit, cwd: project };
  const git = gitIn(here);
  const origin = await readOrigin(here, git);
  const branchRef = `refs/heads/${branch}`;
  const ownPrefix = refPrefixOf(run);
  const ownRefs = new Map([...origin.refs].filter(([ref]) => ref.startsWith(ownPrefix)));
  await removeStaleLocks(origin, [branchRef]);

  const resolve = (name: string) =>
    git.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  const log = (args: string[]) => git.bytes(['log', '--no-show-signature', '-z', ...args, '--']);

  /** Takes the first name that holds no other work. */
  function freeRef(name: string): string {
    let ref = ownPrefix + name;
    for (let count = 2; ownRefs.has(ref); count++) ref = `${ownPrefix}${name}-${count}`;
    return ref;
  }

  async function setRef(ref: string, commit: string): Promise<string> {
    const old = ownRefs.get(ref) ?? '';
    ownRefs.set(ref, commit);
    await removeStaleLocks(origin, [ref]);
    await git.bytes(['update-ref', '--create-reflog', ref, commit]).catch((error: unknown) => {
      if (old) ownRefs.set(ref, old);
      else ownRefs.delete(ref);
      throw error;
    });
    return ref;
  }

  /** With an `author`, the commit is a copy, whose message stays as it is. */
  async function commitTree(
    tree: string,
    parent: string,
    text: string,
    { sign, author, merged = [] }: { sign?: boolean; author?: Env; merged?: string[] } = {},
  ) {
    const message = author ? text : await redact(kit, text);
    const as = { ...here, env: { ...kit.env, ...author } };
    return makeCommit(as, {
      tree,
      parents: [parent, ...merged],
      message,
      sign: sign && origin.signs,
    });
  }

  async function checkedOutIn(): Promise<string | undefined> {
    const folder = await git.line(['for-each-ref', '--format=%(worktreepath)', branchRef]);
    return asText(folder) || rebasingIn(origin, branchRef);
  }

  return {
    project,
    branch,
    origin,
    git,
    resolve,
    commitTree,
    checkedOutIn,
    ownPrefix,
    freeRef,
    setRef,
    isAncestor: async (commit: string, of: string) =>
      (await git.ask(['merge-base', '--is-ancestor', commit, of])) !== undefined,
    tip: () => resolve(branchRef),

    async emptySubmodules(): Promise<string[]> {
      if (!existsSync(join(project, '.gitmodules'))) return [];
      const listing = asText((await git.ask(['submodule', 'status', '--recursive'])) ?? '');
      return [...listing.matchAll(/^-\w+ (.*)/gm)].map(([, path = '']) => path);
    },
    async proveSigner(): Promise<void> {
      if (origin.signs) await commitTree('HEAD^{tree}', 'HEAD', 'Test the signer', { sign: true });
    },
    async createBranch(at: string): Promise<void> {
      await git.bytes(['update-ref', '-m', 'advisor run: start', branchRef, at, '']);
    },
    /** A branch that moved under a checkout would show there as edits that undo the commit. */
    async advance(from: string, to: string): Promise<'moved' | 'stale' | { checkedOutIn: string }> {
      const folder = await checkedOutIn();
      if (folder) return { checkedOutIn: folder };
      try {
        await git.bytes(['update-ref', '-m', 'advisor run', branchRef, to, from]);
        return 'moved';
      } catch (error) {
        const tip = await resolve(branchRef);
        if (tip === from) throw error;
        return tip === to ? 'moved' : 'stale';
      }
    },

    /** The commits after `since`, oldest first. */
    log: async (since: string, upTo = branchRef): Promise<LoggedCommit[]> =>
      parseCommits(await log([...commitFormat, `${since}..${upTo}`])),
    show: async (commit: string, format: string) =>
      asText(await log(['-1', `--format=${format}`, commit])),
    subjects: async (commit: string) =>
      split(await log(['--no-merges', '--format=%s', '--max-count=12', commit])).map(asText),
    filesChanged: async (from: string, to: string) =>
      split(await git.bytes(['diff-tree', '-r', '-z', '--name-only', from, to])).map(asText),

    /** Returns the ref, which never replaces other work. */
    async keep(name: string, commit: string): Promise<string> {
      const isSame = ([ref, held]: [string, string]) =>
        held === commit && ref.startsWith(ownPrefix + name);
      return [...ownRefs].find(isSame)?.[0] ?? setRef(freeRef(name), commit);
    },
    async forget(ref: string): Promise<void> {
      if (ownRefs.delete(ref)) await git.bytes(['update-ref', '-d', ref]);
    },
  };
}

export type Repository = Awaited<ReturnType<typeof openRepository>>;
