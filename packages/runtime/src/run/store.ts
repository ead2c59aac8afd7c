// A run in the memory of the process that holds its lock. Code changes `stored` in place, and then
// saves the part that it changed. Every change of a status is made here, and journalled.
import { oneLine } from '@advisor-kit/core';
import { notify } from '../lead/notify.js';
import type { LeadEvent, LeadEventArguments } from '../system/events.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import {
  type RunStatus,
  runs,
  type Setback,
  type StoredRun,
  stateOf,
  type Task,
  taskLists,
  taskRecords,
} from './state.js';
import { describeRun, holdOf, setbackFields } from './wording.js';

/** Runs each piece of work after the one before it, whether that failed or not. */
export function inOrder() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(work: () => Promise<T>): Promise<T> => {
    const result = last.then(work, work);
    last = result;
    return result;
  };
}

export function openStore(caller: Kit, stored: StoredRun) {
  const { run } = stored;
  const kit = { ...caller, cwd: run.cwd };
  const records = taskRecords(run.id);
  const write = inOrder();
  const journal = inOrder();

  const saveRun = () => write(() => runs.write(kit, run.id, run));
  const save = (task: Task) => write(() => records.write(kit, `${task.id}`, task));

  /** Journals an event, which the live view and the user's notify command then get. */
  async function tell(task: Task | undefined, ...[event, text, data]: LeadEventArguments) {
    const told = { event, text, data: { task: task?.id, ...data } } as LeadEvent;
    const attempt = task?.attempts.at(-1)?.number;
    await journal(() => record(kit, { mode: 'lead', run: run.id, attempt, ...told }));
    await notify(kit, { ...run, tasks: stored.tasks }, [told]);
  }

  async function setStatus(status: RunStatus): Promise<void> {
    run.status = status;
    await saveRun();
    const text = describeRun(stored);
    if (status.kind === 'waiting')
      await tell(undefined, 'hold', text, { ...holdOf(stored, status.wait) });
    else if (status.kind === 'running') await tell(undefined, 'resumed', 'The run goes on.');
    else if (status.kind === 'paused') await tell(undefined, 'paused', text, { by: status.by });
    else await tell(undefined, status.kind, text, { turns: run.turns });
  }

  /** For a state that needs no more said of it than its name. */
  async function tellState(task: Task, data: { slot?: number } = {}): Promise<void> {
    const [{ title }, state] = [task, stateOf(task)];
    const text = `Task ${task.id} (${oneLine(title, 80)}) is ${state}`;
    await tell(task, `task_${state}` as 'task_open', text, { title, state, ...data });
  }

  async function setTask(task: Task, kind: 'open' | 'dropped' | 'carried'): Promise<void> {
    task.status = { kind };
    await save(task);
    await tellState(task);
  }

  async function park(task: Task, setback: Setback): Promise<void> {
    task.status = { kind: 'parked', setback };
    await save(task);
    const fields = setbackFields(setback);
    const text = `Task ${task.id} (${oneLine(task.title, 80)}) is parked: ${fields.question}`;
    await tell(task, 'task_parked', text, { title: task.title, state: 'parked', ...fields });
  }

  return {
    stored,
    saveRun,
    save,
    saveList: () => write(() => taskLists.write(kit, run.id, stored)),
    tell,
    tellState,
    setStatus,
    setTask,
    park,
  };
}

export type RunStore = ReturnType<typeof openStore>;
