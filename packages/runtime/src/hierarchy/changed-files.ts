// A plan works without snapshots; it then cannot say which files changed.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { Kit } from '../system/kit.js';
import { projectRoot, realPath } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { progressSince, snapshotIfAble } from '../workspace/follow.js';
import type { Plan } from './ledger.js';
import { covers, type Task } from './waves.js';

export async function takeBase(kit: Kit): Promise<Plan['base']> {
  const snapshot = await snapshotIfAble(kit, await loadSettings(kit));
  return snapshot ? { commit: snapshot.tree, stamps: {} } : null;
}

/** Committed or not. What the user had already edited counts only if it changed again. */
export async function changedSince(
  kit: Kit,
  base: Plan['base'],
): Promise<{ files: string[] | null; tree?: string }> {
  if (!base) return { files: null };
  const root = projectRoot(realPath(kit.cwd));
  const start = { root, tree: base.commit };
  const { now, from, change } = await progressSince(kit, await loadSettings(kit), start);
  if (!from || change.files.length > hierarchyRules.limits.changedFiles)
    return { files: null, tree: now?.tree };
  const isAsItWas = (path: string) => {
    const info = base.stamps[path] && statSync(join(root, path), { throwIfNoEntry: false });
    return base.stamps[path] === (info ? `${info.size}:${info.mtimeMs}` : 'missing');
  };
  const paths = change.files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path));
  return { files: paths.filter((path) => !isAsItWas(path)).sort(), tree: now?.tree };
}

/** `path` is from the top of the project. A task that names no files is kept to none. */
export const mayChange = ({ folder }: Plan, { files }: Task, path: string): boolean =>
  files.length === 0 ||
  covers(files, path) ||
  (!!folder &&
    covers(
      files.map((file) => `${folder}/${file}`),
      path,
    ));

/**
 * What changed since the last report in the files of no running task, as a concern of the one that
 * reports. Git cannot say who made a change, so the concern names whoever else was at work.
 */
export async function strayChanges(kit: Kit, plan: Plan, task: Task): Promise<string | undefined> {
  if (!plan.seen || task.state !== 'running') return undefined;
  const { files } = await changedSince(kit, { commit: plan.seen, stamps: {} });
  if (!files) return 'Git could not tell whether it kept to its files.';
  const running = plan.tasks.filter(({ state }) => state === 'running');
  const strays = files.filter((path) => !running.some((it) => mayChange(plan, it, path)));
  if (strays.length === 0) return undefined;
  const others = running.filter((it) => it !== task).map(({ id }) => id);
  const beside = others.length > 0 ? ` beside ${oneLine(others.join(', '), 100)}` : '';
  return `Changed outside its files while it ran${beside}: ${oneLine(strays.join(', '), 1000)}`;
}
