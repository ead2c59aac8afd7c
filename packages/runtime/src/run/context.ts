import { join } from 'node:path';
import { failed } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { changeConversation } from '../session/change.js';
import { readConversation, unknownHost } from '../session/store.js';
import type { Kit } from '../system/kit.js';
import { pathWithin, projectRoot, realPath } from '../system/project.js';
import { isRun, type RunLead, type RunStep } from './steps.js';
import type { RunPaths } from './worktree.js';

/** One run. `kit` works in the user's own folder, whose settings and journal are the run's. */
export interface RunContext {
  kit: Kit;
  settings: Settings;
  conversation: Conversation;
}

export const byHeadless = { driver: 'headless', leadOnly: true } as const;

export async function readRun({
  kit,
  conversation,
}: Omit<RunContext, 'settings'>): Promise<RunLead> {
  const lead = (await readConversation(kit, conversation))?.lead;
  if (isRun(lead)) return lead;
  throw failed(
    'run_lost',
    `What was stored of ${conversation.session} is gone.`,
    'Its commits are on its branch: see `git branch --list` and `git worktree list`.',
  );
}

/** Also when the lead has ended: its tree is put in order all the same. */
export async function changeRun<T>({ kit, conversation }: RunContext, edit: (step: RunStep) => T) {
  const { result } = await changeConversation(kit, conversation, (step) => {
    const { lead } = step.stored;
    return isRun(lead) ? edit({ ...step, lead }) : undefined;
  });
  return result;
}

export function runPathsOf(kit: Kit, { id, cwd, run }: RunLead): RunPaths {
  const { branch, worktree, head } = run;
  return {
    kit,
    branch,
    worktree,
    head,
    project: projectRoot(cwd),
    files: join(kit.home, 'runs', id),
  };
}

/** The task file's path in the repository, if it lies in it. */
export const taskFileIn = ({ cwd, taskFile }: RunLead): string | undefined =>
  taskFile && pathWithin(realPath(projectRoot(cwd)), realPath(taskFile));

/** For a consult by a run's worker: the advisor that the user chose for the run. */
export async function choiceOfRun(kit: Kit, id: string) {
  return (await readConversation(kit, { host: unknownHost, session: id }))?.lead?.choice;
}
