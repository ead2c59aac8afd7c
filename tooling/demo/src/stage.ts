import { createScratch, endProcesses, processesIn } from '@advisor-kit/testkit';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { byRole, startModel } from '@advisor-kit/testkit/models';
import { advisorScript, check, project, unmergedBranch, workerScript } from './script.js';

export const workers = { claude: 'Claude Code', codex: 'Codex' };
export type Program = keyof typeof workers;

export const runArgs = ['run', '--tasks', 'TASKS.md', '--jobs', '3', '--check', check];
export const runCommand = `advisor run --tasks TASKS.md --jobs 3 --check "${check}"`;

/** A throwaway home and project, with that worker on its PATH. */
export async function setStage(program: Program) {
  const model = await startModel(byRole({ worker: workerScript(), advisor: advisorScript }));
  const scratch = createScratch(project, 'advisor-demo-');
  async function strike() {
    await endProcesses(() => processesIn(scratch));
    await model.close();
    scratch.remove();
  }

  try {
    // Only a subscription is told when its limit resets.
    if (program === 'claude') await addClaude(scratch, model, { login: 'subscription' });
    else await addCodex(scratch, model);
    const advisor = { via: 'api', model: 'scripted', baseUrl: model.baseUrl };
    const prices = { scripted: { input: 0, output: 0 } };
    scratch.configure(JSON.stringify({ ...advisor, prices, lead: { checkRetries: 1 } }));
    const commit = scratch.git('commit-tree', '-pHEAD', '-mTry an idea', 'HEAD^{tree}');
    scratch.git('branch', unmergedBranch, commit);
  } catch (error) {
    await strike();
    throw error;
  }
  return { scratch, strike };
}
