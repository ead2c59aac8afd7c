// What install and uninstall share: show the changes, ask once, make them.

import { badInput, plural } from '@advisor-kit/core';
import { type Kit, userHome } from '@advisor-kit/runtime';
import type { InstallPlan } from '@advisor-kit/runtime/agents/adapter';
import { apply, type Change, prepare } from '@advisor-kit/runtime/install/apply';
import { canAsk, confirm } from '@advisor-kit/runtime/system/confirm';
import { record } from '@advisor-kit/runtime/system/journal';
import * as z from 'zod';
import { hosts } from '../adapters.js';

export const installInput = (help: string) =>
  z.object({
    host: z
      .array(z.enum(hosts))
      .max(20)
      .optional()
      .describe(`${hosts.join(', ')}; ${help}`),
    dryRun: z.boolean().optional().describe('show the changes and make none'),
    yes: z.boolean().optional().describe('make the changes without asking'),
  });

export interface Job extends InstallPlan {
  /** The owner of the receipt. */
  host: string;
}

export interface Report {
  applied: boolean;
  hosts: { host: string; changes: Change[]; nextSteps: string[] }[];
  /** The same for people. `--json` leaves it out. */
  text: string;
}

const isDue = ({ action }: Change) => action !== 'keep';

function describe(kit: Kit, planned: Report['hosts']): string {
  const home = `${userHome(kit.env)}/`;
  const line = ({ action, path, details }: Change) => {
    const notes = action === 'keep' ? ['you have edited it, so it stays as it is'] : details;
    const shown = path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
    return `  ${action.padEnd(6)} ${shown}${notes.map((note) => `\n           ${note}`).join('')}`;
  };
  return planned
    .map(({ host, changes }) =>
      changes.length === 0 ? `${host}: nothing to change` : [host, ...changes.map(line)].join('\n'),
    )
    .join('\n\n');
}

async function agrees(kit: Kit, verb: string, changes: string): Promise<boolean> {
  if (!canAsk(kit)) {
    throw badInput(
      'needs_confirmation',
      `Nothing was changed: \`advisor ${verb}\` asks first, and ${kit.json ? '--json leaves no room' : 'there is no terminal'} to ask in.`,
      'Add --dry-run to see the changes, or --yes to make them.',
    );
  }
  return confirm(kit, changes, 'Make these changes?');
}

const report = (applied: boolean, planned: Report['hosts'], ...paragraphs: string[]): Report =>
  Object.defineProperty({ applied, hosts: planned } as Report, 'text', {
    value: paragraphs.filter(Boolean).join('\n\n'),
  });

/** Every host is checked before any is changed. */
export async function carryOut(
  kit: Kit,
  verb: 'install' | 'uninstall',
  jobs: Job[],
  { dryRun, yes }: { dryRun?: boolean; yes?: boolean },
): Promise<Report> {
  const planned: Report['hosts'] = [];
  for (const { host, edits, nextSteps } of jobs) {
    const { changes } = await prepare(kit, host, edits);
    planned.push({ host, changes, nextSteps: changes.some(isDue) ? nextSteps : [] });
  }
  const shown = describe(kit, planned);
  const count = planned.flatMap(({ changes }) => changes.filter(isDue)).length;
  if (dryRun) return report(false, planned, shown, 'This was a dry run: nothing was changed.');
  const asks = !yes && count > 0;
  if (asks && !(await agrees(kit, verb, shown))) {
    return report(false, planned, 'Nothing was changed.');
  }

  for (const { host, edits } of jobs) {
    const changes = await apply(kit, host, edits);
    if (!changes.some(isDue)) continue;
    const text = `${host}: ${plural(changes.filter(isDue).length, 'file')} changed`;
    await record(kit, { mode: 'install', event: verb, text, data: { changes } });
  }
  const steps = planned.flatMap(({ nextSteps }) => nextSteps.map((step) => `\n  - ${step}`));
  const closing =
    verb === 'install'
      ? `Next:${steps.join('')}\n  - Run \`advisor doctor\` to check the install.\n  - Then, in a project, tell your agent: "Ask the advisor what could go wrong with my last commit."`
      : `Your settings and journal stay in ${kit.home}.`;
  const done = count > 0 ? `Changed ${plural(count, 'file')}. ${closing}` : '';
  return report(true, planned, asks ? '' : shown, done);
}
