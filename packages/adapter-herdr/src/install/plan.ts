import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Kit, userHome } from '@advisor-kit/runtime';
import {
  type InstallContext,
  type InstallPlan,
  launcherEdits,
  shellQuote,
  skillEdits,
} from '@advisor-kit/runtime/adapter';
import { claudeHome, findProgram } from '@advisor-kit/runtime/backends';
import { pluginEdits, pluginFolder } from '../lead/plugin-files.js';

/** Codex and most other agents read the shared folder. Claude Code reads only its own. */
function skillFolders(kit: Kit): string[] {
  const hasClaude = findProgram(kit, 'claude') !== undefined || existsSync(claudeHome(kit.env));
  const homes = [join(userHome(kit.env), '.agents'), ...(hasClaude ? [claudeHome(kit.env)] : [])];
  return homes.map((home) => join(home, 'skills'));
}

export function plan(kit: Kit, context: InstallContext): InstallPlan {
  const skills = context.skills.filter(({ name }) => name.startsWith('herdr-'));
  return {
    edits: [
      ...launcherEdits(kit, 'herdr'),
      ...pluginEdits(kit),
      ...skillFolders(kit).flatMap((folder) => skillEdits(folder, skills)),
    ],
    nextSteps: [
      `For the "Lead this agent" action, and to restart leads with Herdr: herdr plugin link ${shellQuote(pluginFolder(kit))}`,
      'For Codex panes, also run `advisor install codex`: their sandbox reaches Herdr only through its MCP tools.',
    ],
  };
}
