// A worker's private clone. Each slot has one, which it reuses from task to task. Every function
// here may be killed at any point, and called again.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAdvisorError, messageOf, oneLine } from '@advisor-kit/core';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import { asText } from '../system/git.js';
import type { FailedCheck } from '../workspace/check-result.js';
import { addFiles, commitsAside, type Staged, stageWork, unstage } from './collect.js';
import { keptFolder, moveOut } from './kept-files.js';
import { type ChangedFile, findSecrets, type Problem, readChange } from './problems.js';
import { asBytes, type Candidate, candidateSchema, split } from './repository.js';
import {
  bytePath,
  infoOf,
  isManifest,
  isWithin,
  type Prepared,
  removeFolder,
  type Trees,
  treeAt,
  type Work,
  workLabel,
} from './tree.js';

const texts = z.array(z.string());

const cloneTask = z.object({
  name: z.string(),
  base: z.string(),
  since: z.number(),
  /** Holds its latest candidate, once there is one. */
  ref: z.string(),
  candidate: candidateSchema.optional(),
  /** The files in which the kit left conflict markers. */
  conflicts: texts,
  leftOut: texts,
  /** What the kit is running in the clone, so that its files are not taken for work after a kill. */
  tool: z.enum(['setup', 'relock', 'hook']).optional(),
});

const cloneRecord = z.object({
  prepared: z.object({ key: z.string(), made: texts, empty: texts.optional() }).optional(),
  /** Until it is released, the folder may hold work that is nowhere else. */
  task: cloneTask.optional(),
});

type CloneTask = z.infer<typeof cloneTask>;
type CloneRecord = z.infer<typeof cloneRecord>;

export const cloneRecords = defineDocuments({
  name: 'run-clones',
  version: 1,
  schema: cloneRecord,
});

export type Collected =
  | { kind: 'candidate'; candidate: Candidate; leftOut: string[] }
  | { kind: 'unchanged'; leftOut: string[] }
  | { kind: 'refused'; problem: Problem };

export interface Kept {
  ref?: string;
  candidate?: Candidate;
  /** Holds what no commit can: nested repositories, secrets and oversized files. */
  folder?: string;
}

/** Marks a kept commit from which the next try must not take those files as its work. */
const withIgnored = 'This commit also holds files that git ignores.';
const isBuildOutput = new RegExp(cloneRules.buildOutput);
const mostLeftOut = 200;
/** Finds the kit's own markers also in work that was parked with them. */
const ownMarker = new RegExp(`^>{7} \\w+ \\(${workLabel}\\)`, 'm');

/** Git fails on what a worker can leave, such as a file that cannot be read. That must not end the run. */
function unlessGitFailed(error: unknown): undefined {
  if (!isAdvisorError(error) || error.code !== 'git_failed') throw error;
}

/** The commands that update the lockfiles of the manifests among `paths`, each with its folder. */
function relocksFor(root: string, paths: string[]) {
  const relocks = cloneRules.relock.flatMap((row) =>
    paths
      .filter((path) => basename(path) === row.manifest)
      .flatMap((path) => {
        let folder = posix.dirname(path);
        const isThere = () => existsSync(join(root, folder, row.beside ?? row.lock));
        while (folder !== '.' && !isThere()) folder = posix.dirname(folder);
        return isThere() ? { ...row, folder } : [];
      }),
  );
  return [...new Map(relocks.map((it) => [`${it.folder} ${it.command}`, it])).values()];
}

export async function openClone(trees: Trees, slot: number) {
  const { kit, repo, setup } = trees;
  const tree = treeAt(trees, `clone-${slot}`, trees.include);
  const { root, git } = tree;
  const id = `${basename(trees.folder)}-${slot}`;
  let record: CloneRecord = (existsSync(root) && (await cloneRecords.read(kit, id))) || {};

  async function save(change: CloneRecord): Promise<void> {
    record = { ...record, ...change };
    await cloneRecords.write(kit, id, record);
  }
  const made = () => record.prepared?.made ?? [];
  const preparedWith = (change: Partial<Prepared>) => ({
    key: '',
    made: [],
    ...record.prepared,
    ...change,
  });
  const currentKey = async () => tree.keyOf((await tree.readIndex()).entries);
  const secretProblems = (base: string, change: ChangedFile[]) =>
    findSecrets(trees, { root, made: made(), base }, change);

  function currentTask(): CloneTask {
    if (!record.task) throw new Error(`${root} holds no task.`);
    return record.task;
  }

  async function stage(): Promise<Staged> {
    await sortOutToolFiles();
    const task = currentTask();
    const staged = await stageWork(tree, { ...task, made: made() });
    if (staged.conflicts.length > 0) {
      await save({ task: { ...task, conflicts: [...task.conflicts, ...staged.conflicts] } });
    }
    return staged;
  }

  /** Files are dated by a coarse clock. This waits for its next tick, which no file is as new as. */
  async function fileClock(): Promise<number> {
    function read() {
      tree.write('.git/advisor-clock', '');
      return statSync(join(root, '.git/advisor-clock')).ctimeMs;
    }
    const first = read();
    while (read() === first) await sleep(1);
    return read();
  }

  async function sendWork(id: string, change: ChangedFile[], message: string): Promise<Candidate> {
    const task = currentTask();
    await tree.send([id], task.base);
    await tree.sendLfs(
      change.flatMap((it) => /^oid sha256:([\da-f]{64})$/m.exec(it.added)?.[1] ?? []),
    );
    const commit = await repo.commitTree(id, task.base, message);
    await repo.setRef(task.ref, commit);
    return { commit, parent: task.base, tree: id, files: change.map(({ path }) => asText(path)) };
  }

  /**
   * Sorts out what a tool did to the staged work. New files are the tool's own, and so is whatever
   * the setup changes apart from manifests and lockfiles.
   */
  async function sortOutToolFiles(): Promise<void> {
    const { tool, leftOut } = currentTask();
    if (!tool) return;
    tree.repairGit();
    if (tool !== 'hook') {
      const others = tool === 'relock' ? ['--others', '--exclude-standard'] : [];
      const touched = split(await git.bytes(['ls-files', '-z', '--modified', ...others]));
      const isWork = (path: string) => isManifest(path) && !made().includes(path);
      await addFiles(tree, touched.filter(isWork));
      if (touched.length > 0) await git.bytes(['checkout-index', '--force', '--all']);
    }
    const isWorkers = (entry: string) =>
      !made().includes(entry) && leftOut.some((path) => isWithin(path, entry));
    const untracked = (await tree.listUntracked()).made.filter((it) => !isWorkers(it));
    await save({
      prepared: preparedWith({ made: untracked }),
      task: { ...currentTask(), tool: undefined, since: await fileClock() },
    });
  }

  async function runTool<T>(tool: CloneTask['tool'], run: () => Promise<T>): Promise<T> {
    await save({ task: { ...currentTask(), tool } });
    const result = await run();
    await sortOutToolFiles();
    return result;
  }

  /** Brings the lockfiles of changed manifests up to date, and installs what they ask for. */
  async function followManifests(change: ChangedFile[]): Promise<FailedCheck | undefined> {
    let unlocked: FailedCheck | undefined;
    for (const { command, folder } of relocksFor(
      root,
      change.map(({ path }) => asText(path)),
    )) {
      const failure = await runTool('relock', () => tree.install(command, join(root, folder)));
      unlocked ??= failure;
    }
    if (!setup || (await currentKey()) === record.prepared?.key) return undefined;
    record = { ...record, prepared: preparedWith({ key: '' }) };
    const failure = await runTool('setup', () => tree.install(setup));
    if (!failure) await save({ prepared: preparedWith({ key: await currentKey() }) });
    // The project may not use that tool at all, so only the setup and the checks can refuse.
    return failure && (unlocked ?? failure);
  }

  /** Stages the files, and finds whatever would keep them out of a commit. */
  async function inspect(earlier?: { tree: string; change: ChangedFile[] }) {
    const staged = await stage();
    const { base, conflicts, leftOut: before } = currentTask();
    const stillThere = before.filter(
      (path) => staged.isIgnored(path) && infoOf(bytePath(root, path)),
    );
    const leftOut = [...new Set([...stillThere, ...staged.leftOut])].slice(0, mostLeftOut);
    record = { ...record, task: { ...currentTask(), leftOut } };
    const isSame = earlier?.tree === staged.tree;
    const change = isSame ? earlier.change : await readChange(tree, base, staged.tree);
    const unresolved = change
      .filter(({ path, added }) =>
        (conflicts.includes(path) ? /^(<{7}|>{7}) /m : ownMarker).test(added),
      )
      .map(({ path }) => path);
    const unfit = [...staged.unfit, ...(isSame ? [] : await secretProblems(base, change))];
    const [problem] =
      unresolved.length > 0 ? [{ cause: 'conflict' as const, paths: unresolved }] : unfit;
    return {
      tree: staged.tree,
      change,
      unfit,
      problem: problem && { ...problem, paths: problem.paths.map(asText) },
    };
  }

  async function collect(message: string): Promise<Collected> {
    const refused = (problem: Problem) => ({ kind: 'refused' as const, problem });
    let work = await inspect();
    if (work.problem) return refused(work.problem);
    const isNew = work.tree !== currentTask().candidate?.tree;
    if (isNew && work.change.some(({ path }) => tree.decidesSetup(path))) {
      const check = await followManifests(work.change);
      if (check) return refused({ cause: 'setup', check });
      work = await inspect(work);
    }
    // A hook that mends files and then fails, as formatters do, gets a second chance.
    for (const isLast of isNew && repo.origin.hasHook('pre-commit') ? [false, true] : []) {
      if (work.problem || work.change.length === 0) break;
      const ran = await runTool('hook', () => tree.runHook('pre-commit'));
      const before = work.tree;
      work = await inspect(work);
      if (!ran.failure) break;
      if (isLast || work.tree === before) return refused({ cause: 'hook', check: ran.failure });
    }
    if (work.problem) return refused(work.problem);
    const leftOut = currentTask().leftOut.map(asText);
    if (work.change.length === 0) return { kind: 'unchanged', leftOut };
    const { candidate: last } = currentTask();
    const candidate =
      last?.tree === work.tree ? last : await sendWork(work.tree, work.change, message);
    record = { ...record, task: { ...currentTask(), candidate } };
    return { kind: 'candidate', candidate, leftOut };
  }

  /** Keeps the worker's stashes and branches under refs. False where a secret forbids that. */
  async function keepStashesAndBranches({ name, base }: CloneTask): Promise<boolean> {
    const { tips, commits } = await commitsAside(tree, new Set(repo.origin.refs.values()), base);
    if (tips.length === 0) return true;
    for (const [commit = '', parent = base] of commits) {
      if ((await secretProblems(base, await readChange(tree, parent, commit))).length > 0)
        return false;
    }
    await tree.send(tips, base);
    for (const tip of tips) {
      const ref = await repo.keep(`${name}-aside`, tip);
      kit.warn(`The worker left a stash or a branch behind. It is kept as ${ref}.`);
    }
    return true;
  }

  async function moveOutAndFree(unfit: string[]): Promise<string | undefined> {
    const task = currentTask();
    const all = (await keepStashesAndBranches(task).catch(unlessGitFailed))
      ? unfit
      : [...unfit, '.git'];
    const folder = moveOut(root, join(keptFolder(trees.folder), task.name), all);
    await save({ task: undefined });
    if (folder) {
      const names = oneLine(all.map(asText).join(', '), 200);
      kit.warn(
        `No commit holds these files of the worker's, so they are kept in ${folder}: ${names}`,
      );
    }
    return folder;
  }

  const worthKeeping = () =>
    currentTask().leftOut.filter((path) => !isBuildOutput.test(path) && !made().includes(path));

  /**
   * Keeps all the work, finished or not, and frees the clone. `onCommit` comes between the two, so
   * that no kill leaves work which neither the clone nor the caller knows of.
   */
  async function keep(
    message: string,
    onCommit?: (candidate: Candidate, ref: string) => Promise<void>,
  ): Promise<Kept> {
    if (!record.task) return {};
    const committed = await commitWhatFits(message).catch(unlessGitFailed);
    const { ref, candidate: last } = currentTask();
    const { candidate = last, unfit = readdirSync(root, 'latin1') } = committed ?? {};
    if (candidate) await onCommit?.(candidate, ref);
    return { ref: candidate && ref, candidate, folder: await moveOutAndFree(unfit) };
  }

  async function commitWhatFits(message: string) {
    let work = await inspect();
    const ignored = worthKeeping();
    const isSmall = (path: string) =>
      (infoOf(bytePath(root, path))?.size ?? 0) < cloneRules.maxChangeBytes / mostLeftOut;
    if (ignored.some(isSmall)) {
      await addFiles(tree, ignored.filter(isSmall));
      work = await inspect();
    }
    const unfit = work.unfit.flatMap(({ paths }) => paths);
    await unstage(tree, unfit);
    const change = work.change.filter(({ path }) => !unfit.includes(path));
    const text = ignored.length > 0 ? `${message.trimEnd()}\n\n${withIgnored}\n` : message;
    const candidate =
      change.length > 0 ? await sendWork(await git.line(['write-tree']), change, text) : undefined;
    const hasNested = work.unfit.some(({ cause }) => cause === 'nested');
    const large = ignored.filter((path) => !isSmall(path));
    return { candidate, unfit: [...unfit, ...large, ...(hasNested ? ['.git'] : [])] };
  }

  async function applyWork(work: Work): Promise<string[]> {
    const all = await tree.pick(work);
    const changed = all.length > 0 ? await repo.filesChanged(work.parent, work.commit) : [];
    // Nobody should merge a lockfile by hand. It is made again from the manifests.
    const locks = relocksFor(root, changed).map(({ folder, lock }) =>
      asBytes(posix.join(folder, lock)),
    );
    const conflicts = all.filter((path) => !locks.includes(path));
    const stale = all.filter((path) => locks.includes(path)).map(asText);
    await unstage(tree, stale.map(asBytes));
    if (stale.length > 0) await git.ask(['checkout', '--quiet', '--', ...stale]);
    tree.repairGit(made());
    const message = await repo.git.bytes(['cat-file', 'commit', work.commit]);
    if (!message.includes(withIgnored)) return conflicts;
    const added = split(
      await git.bytes(['diff', '--cached', '-z', '--name-only', '--no-renames', '--diff-filter=A']),
    );
    const ignored = new Set(split(await git.bytes(['ls-files', '-zci', '--exclude-standard'])));
    await unstage(
      tree,
      added.filter((path) => ignored.has(path)),
    );
    return conflicts;
  }

  return {
    root,
    cwd: tree.cwd,
    /** Its search paths lead here, not to the user's checkout. */
    env: tree.env,
    /** The name of the work that it holds. */
    get task() {
      return record.task?.name;
    },
    get ref() {
      return record.task?.candidate && record.task.ref;
    },
    keep,

    /** Gives the worker `base`, with `work` on top and markers where the two conflict. */
    async start(next: { name: string; base: string; work?: Work }) {
      const { name, base, work } = next;
      const { task: last } = record;
      const kept = await keep(`Unfinished: ${last?.name}\n`);
      const isHandedBack = last?.name === name && kept.candidate?.tree === last.candidate?.tree;
      const ref = work && isHandedBack ? last.ref : repo.freeRef(name);
      const forget = () => save({ prepared: undefined });
      const { prepared, failure } = await tree.reset(base, record.prepared, forget);
      record = { prepared };
      const since = await fileClock();
      const conflicts = work ? await applyWork(work) : [];
      await save({ task: { name, base, since, ref, conflicts, leftOut: [] } });
      return { conflicts: conflicts.map(asText), setup: failure };
    },

    /** The files as one commit on the base, which the user's pre-commit hook has accepted. */
    async commit({ message }: { message: string }): Promise<Collected> {
      const collected = await collect(message).catch((error: unknown): Collected => {
        unlessGitFailed(error);
        const check = {
          result: 'failed',
          command: 'git add',
          summary: 'failed',
          output: messageOf(error),
        } as const;
        return { kind: 'refused', problem: { cause: 'unreadable', check } };
      });
      await save({});
      return collected;
    },

    /** Frees the clone once its work has landed, or is under another ref. Returns `Kept`'s folder. */
    async release(): Promise<string | undefined> {
      const { task } = record;
      if (!task) return undefined;
      const folder = await moveOutAndFree(worthKeeping());
      await repo.forget(task.ref);
      return folder;
    },
  };
}

export type Clone = Awaited<ReturnType<typeof openClone>>;

/** Removes the run's clones and checkouts. Work that one still holds is kept first. */
export async function removeTrees(trees: Trees): Promise<void> {
  const { kit, repo, folder } = trees;
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!/^(clone|check|merge)-\d/.test(name)) continue;
    const slot = /^clone-(\d+)$/.exec(name)?.[1];
    if (slot) {
      const clone = await openClone(trees, Number(slot));
      await clone.keep(`Unfinished: ${clone.task}\n`);
      await cloneRecords.remove(kit, `${basename(folder)}-${slot}`);
    }
    await repo.forget(repo.ownPrefix + name);
    await removeFolder(kit, join(folder, name));
  }
}
