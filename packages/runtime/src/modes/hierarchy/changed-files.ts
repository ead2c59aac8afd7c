// A plan works without snapshots; it then cannot say which files changed.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { Kit } from '../../platform/kit.js';
import { projectRoot, realPath } from '../../platform/project.js';
import { loadSettings } from '../../platform/settings/load.js';
import { progressSince, snapshotIfAble } from '../../workspace/follow.js';
import type { Plan } from './ledger.js';

export async function takeBase(kit: Kit): Promise<Plan['base']> {
  const snapshot = await snapshotIfAble(kit, await loadSettings(kit));
  return snapshot ? { commit: snapshot.tree, stamps: {} } : null;
}

/** Committed or not. What the user had already edited counts only if it changed again. */
export async function filesChangedSince(kit: Kit, base: Plan['base']): Promise<string[] | null> {
  if (!base) return null;
  const root = projectRoot(realPath(kit.cwd));
  const start = { root, tree: base.commit };
  const { from, change } = await progressSince(kit, await loadSettings(kit), start);
  if (!from || change.files.length > hierarchyRules.limits.changedFiles) return null;
  const isAsItWas = (path: string) => {
    const info = base.stamps[path] && statSync(join(root, path), { throwIfNoEntry: false });
    return base.stamps[path] === (info ? `${info.size}:${info.mtimeMs}` : 'missing');
  };
  const paths = change.files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path));
  return paths.filter((path) => !isAsItWas(path)).sort();
}
