// Up to version 3 of a conversation, a run was a lead with a `run` field. It now has documents of
// its own: the run, its list, and a record for each task. These are their versions 1.
import type { Fields } from './migration.js';

interface OldTask extends Fields {
  id: number;
  status: { kind: string; setback?: Fields };
  parent?: number;
  dependsOn?: number[];
  refs?: string[];
}

export interface OldRun extends Fields {
  id: string;
  cwd: string;
  startedAt: string;
  status: { kind: string; wait?: Fields; why?: Fields } & Fields;
  tasks: OldTask[];
  worker: { model?: string };
  run: { branch: string; worktree: string; head: string; work?: { task: number } } & Fields;
}

function statusOf({ status, run }: OldRun) {
  const { kind, wait, why } = status;
  if (kind === 'done') return status;
  if (kind === 'stopped') {
    const text = why?.text ?? 'It was stopped.';
    return { ...status, why: { cause: run.refused ? 'refused' : 'stated', text } };
  }
  if (kind !== 'waiting') return { kind: 'paused', by: 'signal' };
  if (wait?.cause === 'parked' || wait?.code === 'parked')
    return { kind, wait: { cause: 'parked' } };
  // No process is left to wait for a time.
  if (wait?.cause !== 'stated' || wait.until) return { kind: 'paused', by: 'signal' };
  return { kind, wait };
}

function taskStatusOf({ status, commit, checked = false }: OldTask) {
  if (status.kind === 'ticked' || status.kind === 'removed') return { kind: 'open' };
  if (status.kind !== 'finished') return status;
  return commit ? { kind: 'done', commit, checked } : { kind: 'unchanged', checked };
}

const noSpend = { calls: 0, tokens: 0, dollars: 0, unpricedCalls: 0 };

/** One for each try that left a ref, and one for the try that finished or is still in hand. */
function attemptsOf({ startedAt, run }: OldRun, task: OldTask) {
  const { status, commit, refs = [], lastTry, files = [], fileCount = 0, summary } = task;
  const tries: Fields[] = refs.map((ref) => ({ outcome: 'failed', ref, setback: lastTry }));
  if (status.kind === 'active') tries.push({ endedAt: undefined });
  else if (status.kind === 'finished') tries.push({ outcome: commit ? 'landed' : 'unchanged' });
  else if (tries.length === 0 && (task.spend || run.work?.task === task.id))
    tries.push({ outcome: 'failed', setback: lastTry });
  const { notes = [], accepted = [], gaps = [], spend = noSpend } = task;
  return tries.map((attempt, index) => ({
    ...{ number: index + 1, slot: 1, startedAt, endedAt: startedAt, phases: [], base: run.head },
    ...{ next: { kind: 'turn' }, turns: 0, failedChecks: 0, rounds: 0, files: [], fileCount: 0 },
    ...{ checks: [], decisions: [], requirements: [], ignored: [] },
    ...{ notes: [], accepted: [], gaps: [], spend: noSpend },
    ...(index === tries.length - 1 && { files, fileCount, summary, notes, accepted, gaps, spend }),
    ...attempt,
  }));
}

export function runFromLead(lead: OldRun, host: string) {
  const { run, taskFile, tasks } = lead;
  return {
    run: {
      ...lead,
      ...run,
      host,
      sources: taskFile ? [taskFile] : [],
      ...{ jobs: 1, sandbox: true, writable: [], flaky: [], notes: [] },
      workerModel: lead.worker.model,
      base: lead.startCommit ?? run.head,
      status: statusOf(lead),
    },
    list: {
      context: [],
      tasks: tasks.map(({ id, label, title, details, under, status, parent, dependsOn = [] }) => ({
        ...{ id, label, title, details, under, context: [], files: [], criteria: [] },
        key: `${lead.id}-${id}`,
        // The nesting gave way to a parent that depends on its own item.
        needs:
          parent && !tasks.find((it) => it.id === parent)?.dependsOn?.includes(id)
            ? [...dependsOn, parent]
            : dependsOn,
        done: status.kind === 'ticked',
        removed: status.kind === 'removed' || undefined,
        source: taskFile ?? '',
      })),
    },
    records: tasks.map((task) => ({
      id: task.id,
      status: taskStatusOf(task),
      attempts: attemptsOf(lead, task),
      model: task.model,
      riskCleared: task.riskCleared,
      answers: task.answers ?? [],
    })),
  };
}
