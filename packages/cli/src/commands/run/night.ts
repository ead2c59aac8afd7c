// A run from its first line on the terminal to its outcome.
import { basename } from 'node:path';
import { failed } from '@advisor-kit/core';
import { taskOutcomes } from '@advisor-kit/core/run';
import type { Kit } from '@advisor-kit/runtime';
import { chooseAdvisor, termsOf } from '@advisor-kit/runtime/advisor';
import {
  findRun,
  hasUncommittedWork,
  type RunTerms,
  type RunView,
  type RunWatcher,
  type RunWorker,
  resumeRun,
  startRun,
} from '@advisor-kit/runtime/headless';
import { leftOutNotice, previewTasks, wishOf } from '@advisor-kit/runtime/lead';
import { findProgram } from '@advisor-kit/runtime/process';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { installedAdapters } from '../../adapters.js';
import { openLiveView } from './live-view.js';
import { type Outcome, renderStart } from './text.js';

type Wanted = Partial<Record<'tasks' | 'goal' | 'worker' | 'branch' | 'id', string>> & {
  resume?: boolean;
};

async function chooseWorker(
  kit: Kit,
  wanted: { program?: string; host?: string },
): Promise<RunWorker> {
  const all = await Promise.all(
    (await installedAdapters(kit)).map(async (adapter) => {
      const host = await adapter.headless?.();
      return host ? [{ adapter, host }] : [];
    }),
  );
  const fitting = all
    .flat()
    .filter(
      ({ adapter, host }) =>
        host.program === (wanted.program ?? host.program) &&
        adapter.host === (wanted.host ?? adapter.host),
    );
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
    'Install it, and log in.',
  );
}

function outcomeOf(view: RunView): Outcome {
  const { id, state, reason, checks, spend, run, startCommit } = view;
  const { branch, worktree } = run;
  const cause = view.hold?.cause;
  return {
    id,
    state,
    reason,
    cause,
    branch,
    worktree,
    startCommit,
    checks,
    tasks: taskOutcomes(view.tasks),
    spend,
  };
}

export async function night(
  caller: Kit,
  wanted: Wanted,
  terms: RunTerms & { retry?: boolean },
): Promise<Outcome> {
  const earlier = wanted.resume ? await findRun(caller, wanted.id) : undefined;
  const list = wanted.tasks ? await previewTasks(caller, wanted.tasks) : undefined;
  const worker = await chooseWorker(caller, {
    program: wanted.worker,
    host: earlier?.conversation.host,
  });
  // As under `nohup`: a run that shows nothing on the terminal outlives it.
  if (!process.stdout.isTTY && !process.stderr.isTTY)
    process.removeAllListeners('SIGHUP').on('SIGHUP', () => {});
  const view = openLiveView(caller);
  const kit = { ...caller, progress: view.progress, warn: view.warn };
  const watcher: RunWatcher = {
    async onReady(lead, { mayDo, account, model, knowsPrices }) {
      const settings = await loadSettings({ ...kit, cwd: lead.cwd, warn() {} });
      const advisor = await chooseAdvisor(kit, settings, wishOf(lead, worker.adapter.host));
      const terms = await termsOf(kit, settings, advisor);
      const models = lead.run.models.length > 0 ? lead.run.models : [model ?? 'its model'];
      const unpriced =
        knowsPrices || account.subscription ? [] : models.filter((it) => !settings.prices[it]);
      const notices = [
        ...unpriced.map(
          (it) =>
            `The dollar cap does not count the worker: the price of ${it} is unknown. Give it under \`prices\` in your config.`,
        ),
        ...(!earlier && (await hasUncommittedWork(kit, lead))
          ? ['Your uncommitted work is not included, and stays as it is.']
          : []),
        ...(list ? leftOutNotice(list) : []),
      ];
      view.print(
        renderStart(
          lead,
          { name: worker.adapter.name, mayDo, payer: account.payer },
          { ...advisor, ...terms },
          notices,
        ),
      );
      view.follow({ host: worker.adapter.host, session: lead.id });
    },
  };
  try {
    if (earlier) await resumeRun(kit, worker, earlier, terms, watcher);
    const { tasks: taskFile, branch } = wanted;
    const goal =
      wanted.goal ?? `Work through the list in ${basename(taskFile ?? '')}, one task at a time.`;
    const id =
      earlier?.id ?? (await startRun(kit, worker, { ...terms, goal, taskFile, branch }, watcher));
    return outcomeOf(await findRun(kit, id));
  } finally {
    await view.close();
  }
}
