// Skills that a host would list twice: once from `advisor install`, and once from another route.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { agentOf } from '@advisor-kit/core/agents';
import { installRules } from '@advisor-kit/core/rules/install';
import type { Check, Edit } from '../agents/adapter.js';
import { type Kit, userHome } from '../system/kit.js';
import { projectRoot, realPath } from '../system/project.js';

export const marketplacePlugin = `${installRules.serverName}@${installRules.serverName}`;

export const listedTwice = (source: string, fix: string): Check => ({
  name: 'skills',
  state: 'warn',
  detail: `are listed twice, by the install and by ${source}`,
  fix,
});

export function checkSkillCopies(kit: Kit, host: string, edits: readonly Edit[]): Check[] {
  const ours = edits.flatMap(({ path }) => (basename(path) === 'SKILL.md' ? dirname(path) : []));
  const folders = [userHome(kit.env), projectRoot(kit.cwd)].flatMap(
    (root) => agentOf(host)?.skillFolders.map((folder) => join(root, folder)) ?? [],
  );
  const copies = ours.flatMap((own) =>
    [...new Set(folders)]
      .map((folder) => join(folder, basename(own)))
      .filter((copy) => existsSync(copy) && realPath(copy) !== realPath(own)),
  );
  return copies.length > 0 ? [listedTwice(copies.join(', '), 'Delete those copies.')] : [];
}
