import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { git } from '../../workspace/git.js';
import type { Plan } from './ledger.js';

// A plan works without git; it then cannot say which files changed.
async function gitOutput(kit: Kit, args: string[]): Promise<string | undefined> {
  const result = await git(kit, args).catch(() => undefined);
  return result?.ok ? result.stdout.toString() : undefined;
}

async function stampOf(kit: Kit, path: string): Promise<string> {
  const info = await lstat(join(projectRoot(kit.cwd), path)).catch(() => undefined);
  return info ? `${info.size}:${info.mtimeMs}` : 'missing';
}

async function stampsAgainst(kit: Kit, commit: string): Promise<Map<string, string> | undefined> {
  const lists = await Promise.all([
    gitOutput(kit, ['diff', '--name-only', '--no-renames', '-z', commit, '--']),
    gitOutput(kit, ['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  if (lists.includes(undefined)) return undefined;
  const paths = lists.join('\0').split('\0').filter(Boolean);
  if (paths.length > hierarchyRules.limits.changedFiles) return undefined;
  const stamped = paths.map(async (path) => [path, await stampOf(kit, path)] as const);
  return new Map(await Promise.all(stamped));
}

export async function takeBase(kit: Kit): Promise<Plan['base']> {
  const head =
    (await gitOutput(kit, ['rev-parse', '--verify', 'HEAD'])) ??
    (await gitOutput(kit, ['hash-object', '-t', 'tree', '--stdin']));
  const commit = head?.trim();
  const stamps = commit && (await stampsAgainst(kit, commit));
  return commit && stamps ? { commit, stamps: Object.fromEntries(stamps) } : null;
}

/** Committed or not. What the user had already edited counts only if it changed again. */
export async function filesChangedSince(kit: Kit, base: Plan['base']): Promise<string[] | null> {
  const now = base && (await stampsAgainst(kit, base.commit));
  if (!base || !now) return null;
  const before = new Map(Object.entries(base.stamps));
  const paths = new Set([...now.keys(), ...before.keys()]);
  return [...paths].filter((path) => now.get(path) !== before.get(path)).sort();
}
