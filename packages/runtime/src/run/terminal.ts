// A run in the terminal: it chooses the worker, shows the run while it lasts, and gives its outcome.
import { spawn } from 'node:child_process';
import { failed } from '@advisor-kit/core';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import type { RunWorker } from './context.js';
import { findRun, viewOfId } from './controls.js';
import { isDetached, reportStart, startDetached } from './detach.js';
import { openLiveView } from './live.js';
import { renderOpening } from './opening.js';
import { type RunRequest, type RunWatcher, resumeRun, startRun } from './start.js';
import { outcomeOf, type RunOutcome } from './summary.js';
import { workerAdapters } from './workers.js';

export interface Wanted extends RunRequest {
  /** The worker's program. */
  worker?: string;
  resume?: boolean;
  id?: string;
  detach?: boolean;
}

async function chooseWorker(
  kit: Kit,
  wanted: { program?: string; host?: string },
): Promise<RunWorker> {
  const fitting: RunWorker[] = [];
  for (const adapter of await workerAdapters(kit)) {
    const host = adapter.host === (wanted.host ?? adapter.host) && (await adapter.headless?.());
    if (host && host.program === (wanted.program ?? host.program)) fitting.push({ adapter, host });
  }
  const found = fitting.find(({ host }) => findProgram(kit, host.program));
  if (found) return found;
  if (fitting.length === 0) {
    const remedy = 'Install it beside @advisor-kit/cli, in the way that you installed that.';
    throw failed(
      'adapter_missing',
      `The adapter package for ${wanted.program ?? wanted.host ?? 'a worker'} is not installed.`,
      remedy,
    );
  }
  const programs = fitting.map(({ host }) => `\`${host.program}\``).join(' or ');
  throw failed(
    'not_installed',
    `A run needs a worker, and there is no ${programs} on PATH.`,
    'Install it, and log in. If it has an @advisor-kit/adapter-* package, install that too.',
  );
}

/** A Mac would go to sleep under a run. Its `caffeinate` prevents that until this process ends. */
function keepAwake(kit: Kit): void {
  const program = findProgram(kit, 'caffeinate');
  if (!program) return;
  spawn(program, ['-i', '-w', `${process.pid}`], { stdio: 'ignore', env: kit.env })
    .on('error', (error) => kit.warn(`The machine may go to sleep: ${error.message}`))
    .unref();
}

/** It is told after Ctrl-C too. */
async function outcomeNow(caller: Kit, id: string) {
  const kit = { ...caller, signal: new AbortController().signal };
  return outcomeOf(await viewOfId(kit, id));
}

export async function runInTerminal(caller: Kit, wanted: Wanted): Promise<RunOutcome> {
  if (wanted.detach && !isDetached(caller))
    return { ...(await outcomeNow(caller, await startDetached(caller))), running: true };
  const earlier = wanted.resume ? await findRun(caller, wanted.id) : undefined;
  const worker = await chooseWorker(caller, { program: wanted.worker, host: earlier?.host });
  // As under `nohup`: a run that shows nothing on the terminal outlives it.
  if (!process.stdout.isTTY && !process.stderr.isTTY)
    process.removeAllListeners('SIGHUP').on('SIGHUP', () => {});
  keepAwake(caller);
  const view = openLiveView(caller);
  const kit = { ...caller, progress: view.progress, warn: view.warn };
  const watcher: RunWatcher = {
    async onReady(stored, ready, notices) {
      const { name } = worker.adapter;
      view.print(await renderOpening(kit, stored, { ...ready, name }, notices));
      await view.follow(stored);
      if (isDetached(kit)) reportStart(stored.run.id);
    },
  };
  try {
    if (earlier) await resumeRun(kit, worker, earlier, wanted, watcher);
    const id = earlier?.id ?? (await startRun(kit, worker, wanted, watcher));
    return await outcomeNow(kit, id);
  } finally {
    await view.close();
  }
}
