// Takes over a run of 0.2.0, which was a lead with a linked worktree. Its state moves when the runs
// are first listed. Git is left alone until the user acts on the run.
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { failed, messageOf, shellWord } from '@advisor-kit/core';
import { clearMarker } from '../agents/markers.js';
import { ledMarker } from '../guard/markers.js';
import { safeName, unlessMissing } from '../system/files.js';
import { gitAnswer, gitBytes } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { tryLock } from '../system/lock.js';
import { toStatusUnion } from '../system/migrations/conversations.js';
import { type OldRun, runFromLead } from '../system/migrations/runs.js';
import { projectRoot } from '../system/project.js';
import { refPrefixOf } from './commits.js';
import {
  type Run,
  runFolder,
  runLock,
  runs,
  type TaskList,
  type TaskRecord,
  taskLists,
  taskRecords,
} from './state.js';

const oldFile = (kit: Kit, id: string, kind = 'conversations') =>
  join(kit.home, 'state', kind, `${safeName(id)}.json`);

/** The old state is kept here for as long as the worktree has not been dealt with. */
const movedFile = (kit: Kit, id: string) => `${oldFile(kit, id)}.moved`;

async function readOld(path: string) {
  const { version, data } = JSON.parse(await readFile(path, 'utf8'));
  const current = version < 3 ? toStatusUnion(data) : data;
  return current as { conversation: { host: string }; lead: OldRun };
}

async function migrate(kit: Kit, id: string): Promise<void> {
  const { conversation, lead } = await readOld(oldFile(kit, id));
  // Each is checked against its schema when it is written. The run comes last, as it makes them count.
  const { run, list, records } = runFromLead(lead, conversation.host);
  await taskLists.write(kit, id, list as unknown as TaskList);
  for (const record of records)
    await taskRecords(id).write(kit, `${record.id}`, record as unknown as TaskRecord);
  await runs.write(kit, id, run as unknown as Run);
  await clearMarker(kit, ledMarker, id);
  await rm(oldFile(kit, id, 'conversation-backups'), { force: true });
  await rename(oldFile(kit, id), movedFile(kit, id));
}

export async function migrateRuns(kit: Kit): Promise<void> {
  const files = (await unlessMissing(readdir(join(kit.home, 'state', 'conversations')))) ?? [];
  for (const id of files.flatMap((file) => /^(run-[\da-f]{6})\.\w+\.json$/.exec(file)?.[1] ?? [])) {
    const lock = await tryLock(kit, runLock(id));
    try {
      if (!lock)
        throw new Error('An older advisor-kit still runs it. Press Ctrl-C in its terminal');
      if (existsSync(oldFile(kit, id))) await migrate(kit, id);
    } catch (error) {
      kit.warn(`${id} cannot be opened, and is left as it is. ${messageOf(error)}.`);
    } finally {
      await lock?.release();
    }
  }
}

/**
 * The worktree's work as one commit on `base`, if it has any. The index holds that of finished turns.
 * After a kill, so do the untracked files that were not there when the turn began.
 */
async function commitWork(there: Kit, base: string, untrackedBefore: string | undefined) {
  const git = async (args: string[], input?: string) => (await gitBytes(there, args, input)).trim();
  await git(['add', '--update']);
  if (untrackedBefore !== undefined) {
    const before = new Set(untrackedBefore.split('\0'));
    const now = await gitBytes(there, ['ls-files', '-z', '--others', '--exclude-standard']);
    const added = now.split('\0').filter((it) => it && !before.has(it) && !it.endsWith('/'));
    const names = added.map((name) => `${name}\0`).join('');
    await git(['update-index', '--add', '--replace', '-z', '--stdin'], names);
    // The setup left these, and a worker's `git add -A` takes them in.
    await git(['update-index', '--force-remove', '-z', '--stdin'], untrackedBefore);
  }
  const tree = await git(['write-tree']);
  if (tree === (await git(['rev-parse', `${base}^{tree}`]))) return undefined;
  return git(['commit-tree', '--no-gpg-sign', '-p', base, '-m', 'Unfinished work', tree]);
}

/** Saves the work in hand, and frees the branch. No file of the worktree is changed or removed. */
async function leaveWorktree(kit: Kit, { id, run: { branch, worktree, head, work } }: OldRun) {
  const there = { ...kit, cwd: worktree };
  const git = (...args: string[]) => gitBytes(there, args);
  const turnFile = join(runFolder(kit, id), 'untracked-before-turn');
  const untrackedBefore = await unlessMissing(readFile(turnFile, 'latin1'));
  const ref = `refs/heads/${branch}`;
  const tip = (await gitAnswer(there, ['rev-parse', '--verify', '--quiet', ref])) ?? head;
  // What was committed during a turn is unchecked, so it counts as that task's work.
  const base = untrackedBefore === undefined ? tip : head;
  const commit = work && (await commitWork(there, base, untrackedBefore));
  const kept = `${refPrefixOf(id)}task-${work?.task}-worktree`;
  if (commit) await git('update-ref', kept, commit);
  await taskRecords(id).update(kit, `${work?.task}`, (record) => {
    const last = record?.attempts.at(-1);
    if (!record || !last || record.status.kind === 'done') return record;
    const attempt = { ...last, base, ...(commit && { commit, ref: kept }) };
    return { ...record, attempts: record.attempts.with(-1, attempt) };
  });
  if ((await gitAnswer(there, ['symbolic-ref', '--quiet', 'HEAD'])) === ref)
    await git('update-ref', '--no-deref', 'HEAD', tip);
  if (tip !== base) {
    await git('update-ref', `${refPrefixOf(id)}unchecked`, tip);
    await git('update-ref', ref, base, tip);
    kit.warn(`${branch} had unchecked commits. They are now part of task ${work?.task}'s work.`);
  }
  kit.warn(
    `${id} no longer uses its worktree. To remove that: git worktree remove --force ${shellWord(worktree)}`,
  );
}

/** 0.2.0 stored only the ref of an attempt that it rolled back. */
async function findKeptWork(kit: Kit, { id, cwd, tasks }: OldRun): Promise<void> {
  const project = { ...kit, cwd: projectRoot(cwd) };
  for (const task of tasks.filter(({ refs }) => refs?.length)) {
    await taskRecords(id).update(kit, `${task.id}`, async (record) => {
      const attempts = [];
      for (const it of record?.attempts ?? []) {
        const found = it.ref && (await gitAnswer(project, ['rev-parse', it.ref, `${it.ref}^`]));
        const [commit, base = it.base] = found ? found.split('\n') : [];
        attempts.push({ ...it, commit, base });
      }
      return record && { ...record, attempts };
    });
  }
}

/**
 * Call it before anything works on a run's branch, with `withOwnGit` and without the run's lock. It
 * may be killed at any point.
 */
export async function retireWorktree(kit: Kit, id: string): Promise<void> {
  if (!existsSync(movedFile(kit, id))) return;
  const lock = await tryLock(kit, runLock(id));
  if (!lock) throw failed('run_active', `${id} is being opened elsewhere.`, 'Try again.');
  try {
    const { lead } = await readOld(movedFile(kit, id));
    await findKeptWork(kit, lead);
    if (existsSync(join(lead.run.worktree, '.git'))) await leaveWorktree(kit, lead);
    await rm(movedFile(kit, id));
    await rm(runFolder(kit, id), { recursive: true, force: true });
  } finally {
    await lock.release();
  }
}
