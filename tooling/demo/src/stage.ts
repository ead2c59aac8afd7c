import { setTimeout as sleep } from 'node:timers/promises';
import { createScratch, endProcesses, processesIn } from '@advisor-kit/testkit';
import { addClaude, addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { byRole, startModel } from '@advisor-kit/testkit/models';
import { advisorScript, check, project, prompt, workerScript } from './script.js';

export const workers = {
  claude: {
    name: 'Claude Code',
    host: 'claude-code',
    interactive: [prompt],
    headless: ['-p', prompt],
  },
  codex: {
    name: 'Codex',
    host: 'codex',
    interactive: ['--no-daemon', prompt],
    headless: ['exec', prompt],
  },
};

export type Program = keyof typeof workers;
export type Stage = Awaited<ReturnType<typeof setStage>>;

/** A throwaway home and project, with the kit installed into the worker. */
export async function setStage(program: Program, pauseMs: number) {
  const { host } = workers[program];
  const script = byRole({ worker: workerScript(host), advisor: advisorScript() });
  const model = await startModel((request) => sleep(pauseMs).then(() => script(request)));
  const scratch = createScratch(project, 'advisor-demo-');
  async function strike() {
    await endProcesses(() => processesIn(scratch));
    await model.close();
    scratch.remove();
  }

  try {
    const permissions = { defaultMode: 'default', allow: ['Bash'] };
    if (program === 'claude') await addClaude(scratch, model, { settings: { permissions } });
    else await addCodex(scratch, model);
    const config = { via: 'api', model: 'scripted', baseUrl: model.baseUrl, checks: [check] };
    scratch.configure(JSON.stringify(config));
    const installed = await scratch.advisor(['install', host, '--yes']);
    if (installed.exitCode !== 0) throw new Error(String(installed.stderr));
    if (program === 'codex') await trustCodexHooks(scratch);
  } catch (error) {
    await strike();
    throw error;
  }
  const leadState = async (): Promise<string | undefined> =>
    (await scratch.advisorJson(['status'])).json.leads[0]?.state;
  return { scratch, strike, leadState };
}
