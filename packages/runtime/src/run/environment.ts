// Keeps a run's commands from taking code out of the user's checkout, which would test the wrong tree.
import { delimiter, join } from 'node:path';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import { type Env, type Kit, userHome } from '../system/kit.js';
import { pathWithin, realPath } from '../system/project.js';
import type { Repository } from './repository.js';

type Project = { kit: Kit; repo: Repository; subfolder: string };

/** A home folder that is itself a repository holds the user's tools, so it is not hidden. */
const holdsHome = ({ kit, repo }: Project) =>
  pathWithin(repo.project, realPath(userHome(kit.env))) !== undefined;

/** The user's environment, with search paths that lead to `root` in place of their checkout. */
export function environmentOf(trees: Project, root: string): Env {
  const { kit, repo, subfolder } = trees;
  const env: Env = { ...kit.env, PWD: join(root, subfolder) };
  if (holdsHome(trees)) return env;
  const { importPaths } = repo.origin;
  if (importPaths.length > 0)
    env.PYTHONPATH = [env.PYTHONPATH || [], importPaths].flat().join(delimiter);
  const isSearchPath = new RegExp(cloneRules.searchPaths);
  for (const [name, value] of Object.entries(env)) {
    if (!value || !isSearchPath.test(name)) continue;
    const entries = value.split(delimiter).flatMap((entry) => {
      const inner = entry.startsWith('/') ? pathWithin(repo.project, realPath(entry)) : undefined;
      if (inner === undefined) return entry;
      // A tool that the user installed in the checkout serves until the setup installs its own.
      return name === 'PATH' ? [join(root, inner), entry] : join(root, inner);
    });
    env[name] = entries.join(delimiter);
  }
  return env;
}

/** Checks cannot read the user's checkout, but for its objects and an active environment. */
export function hidingCheckout(trees: Project) {
  const { kit, repo } = trees;
  if (holdsHome(trees)) return {};
  const environments = [kit.env.VIRTUAL_ENV, kit.env.CONDA_PREFIX].flatMap((it) => it || []);
  const readable = [repo.origin.gitFolder, ...environments].map(realPath);
  return { hidden: [repo.project], readable: readable.filter((it) => it !== repo.project) };
}

/** What to do about a failed check, if its output shows that it reached for the user's checkout. */
export function checkoutHint({ repo }: Project, output: string): string | undefined {
  if (!output.includes(`${repo.project}/`)) return undefined;
  return `A check cannot read ${repo.project}, or it would test that in place of the commit. Use relative paths, install tools with --setup, and name the ignored files that it needs in .worktreeinclude.`;
}
