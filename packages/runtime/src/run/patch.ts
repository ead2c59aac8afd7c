// Fixes of uncommitted work go into the user's files as a patch, since git would merge nothing there.
import { runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';

/** What applying the change from `base` to `head` would do to the user's files. */
export async function tryPatch(caller: Kit, base: string, head: string) {
  // In a subfolder, `git apply` passes over the files outside it.
  const kit = { ...caller, cwd: projectRoot(caller.cwd) };
  const patch = await runGit(kit, ['diff-tree', '-p', '--binary', base, head]);
  if (!patch.ok) return 'gone';
  const applies = async (...flags: string[]) =>
    (await runGit(kit, ['apply', '--check', ...flags], { input: patch.stdout })).ok;
  // Among repeated lines a patch can apply in both directions, and then it may not be there yet.
  if (await applies()) return 'clean';
  return (await applies('--reverse')) ? 'merged' : 'conflict';
}
