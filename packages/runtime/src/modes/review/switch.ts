import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stoppedByRule } from '@advisor-kit/core';
import { backendIds } from '@advisor-kit/core/models';
import * as z from 'zod';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { defineDocuments } from '../../platform/store/document.js';

const reviewSwitch = z.object({
  scope: z.string(),
  since: z.string(),
  choice: z.object({
    via: z.enum(backendIds).optional(),
    model: z.string().optional(),
    effort: z.string().optional(),
    baseUrl: z.string().optional(),
  }),
});

export type ReviewSwitch = z.infer<typeof reviewSwitch>;

/** A file exists for each scope where review is on, so an empty folder means that it is off. */
export const switches = defineDocuments({ name: 'review-on', version: 1, schema: reviewSwitch });

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const worktreeOf = (cwd: string): string =>
  projectRoot(attempt(() => realpathSync(cwd)) ?? cwd);

/** The repository's main folder, which all its worktrees share; outside git, the folder itself. */
export function reviewScope(cwd: string): string {
  const root = worktreeOf(cwd);
  const common = attempt(() => {
    const link = readFileSync(join(root, '.git'), 'utf8');
    const gitFolder = resolve(root, link.replace(/^gitdir:/, '').trim());
    const relative = readFileSync(join(gitFolder, 'commondir'), 'utf8').trim();
    return realpathSync(resolve(gitFolder, relative));
  });
  if (!common) return root;
  return /[\\/]\.git$/.test(common) ? dirname(common) : common;
}

/** Whether review is on. A scope is the repository of `kit.cwd`, or a name such as a profile's. */
export const reviewIsOn = async (kit: Kit, scope = reviewScope(kit.cwd)): Promise<boolean> =>
  (await switches.read(kit, scope)) !== undefined;

/** Only for the user: where a hook sees them type the command, pass `caller: 'user'`. */
export async function turnReviewOn(
  kit: Kit,
  { scope = reviewScope(kit.cwd), choice = {} }: Partial<Omit<ReviewSwitch, 'since'>> = {},
): Promise<ReviewSwitch> {
  if (kit.caller !== 'user') {
    throw stoppedByRule(
      'user_only',
      "Reviewing every turn spends money, so only the user may turn it on, and this command comes from an agent's shell.",
      'Ask the user to run `advisor review on` in their own terminal, in this repository.',
    );
  }
  return switches.update(kit, scope, () => ({ scope, since: kit.now().toISOString(), choice }));
}
