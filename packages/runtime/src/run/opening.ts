// The first lines of a run: who works, who pays, what is checked, and where it stops.
import { oneLine, plural } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { formatCaps } from '@advisor-kit/core/budget';
import { chooseAdvisor, termsOf } from '../advisor/choose.js';
import type { HeadlessWorker } from '../agents/headless.js';
import { formatLimits } from '../lead/wording.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { suggestionsFor } from '../workspace/suggestions.js';
import { isUnfinished } from './graph.js';
import type { Run, StoredRun } from './state.js';
import { labelled } from './summary.js';

function checkLines({ checks, cwd, redStart }: Run): string[] {
  if (checks.length > 0) {
    const red = redStart ? ['They fail now, so the first task must make them pass.'] : [];
    return [...checks.map((check) => oneLine(check, 200)), ...red];
  }
  const suggested = suggestionsFor(cwd)?.check ?? 'COMMAND';
  return [`None, so every task will be unchecked. To have them checked: --check "${suggested}"`];
}

export async function renderOpening(
  kit: Kit,
  { run, tasks }: StoredRun,
  { name, mayDo, account, model, knowsPrices }: HeadlessWorker & { name: string },
  notices: string[],
): Promise<string> {
  const { id, allow, jobs, sources } = run;
  const settings = await loadSettings({ ...kit, cwd: run.cwd, warn() {} });
  const worker = { model: run.models[0] ?? run.workerModel, family: agentOf(run.host)?.family };
  const advisor = await chooseAdvisor(kit, settings, { choice: run.choice, worker });
  const { payer, capNotes, dayCaps } = await termsOf(kit, settings, advisor);
  const models = run.models.length > 0 ? run.models : [model ?? 'its model'];
  const unpriced =
    knowsPrices || account.subscription ? [] : models.filter((it) => !settings.prices[it]);
  const who = [
    run.models.length > 0 ? `${name} on ${run.models.join(', then ')}` : name,
    jobs > 1 && `${jobs} at once`,
    account.payer && `paid by ${account.payer}`,
  ];
  const rows = labelled([
    ['Branch', [`${run.branch}, from ${run.head.slice(0, 7)}`]],
    [
      'Worker',
      [
        who.filter(Boolean).join(', '),
        ...mayDo,
        `The guard blocks destructive commands${allow.length > 0 ? `, except: ${allow.join(', ')}` : ''}. Nothing is pushed.`,
      ],
    ],
    [
      'Advisor',
      [
        `${advisor.model} via ${advisor.via}, paid by ${payer}`,
        advisor.fallback && advisor.reason,
        ...capNotes,
      ],
    ],
    ['Checks', checkLines(run)],
    [
      'Caps',
      [
        `${formatLimits(run.caps)}, for worker and advisor together`,
        `For the advisor in a day, all modes: ${formatCaps(dayCaps)}`,
      ],
    ],
    [
      'Note',
      [
        ...unpriced.map(
          (it) =>
            `The dollar cap does not count the worker: the price of ${it} is unknown. Give it under \`prices\` in your config.`,
        ),
        ...notices,
      ],
    ],
  ]);
  const left = tasks.filter(isUnfinished).length;
  const what = sources[0]
    ? `${plural(left, 'task')}${left < tasks.length ? ' left' : ''} from ${sources.join(', ')}`
    : oneLine(run.goal, 200);
  return [`${id}: ${what}`, ...rows, ''].join('\n');
}
