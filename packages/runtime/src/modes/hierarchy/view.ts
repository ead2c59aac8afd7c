import { orderWaves, parkedBehind, type Task, type Tier } from '@advisor-kit/core/hierarchy';
import { costOf, type PlanCost } from './cost.js';
import { type Plan, subtaskName } from './ledger.js';

export interface Dispatch {
  task: string;
  tier: Tier;
  model: string;
  attempt: number;
  /** The name under which its consults are counted. */
  subtask: string;
  title: string;
  files: string[];
  details: string;
  /** Why it is sent again. Empty on a first attempt. */
  briefing: string[];
}

export interface TaskView
  extends Pick<Task, 'id' | 'title' | 'needs' | 'files' | 'tier' | 'attempt' | 'consults'> {
  state: Task['state'] | 'parked';
  model: string;
  /** For a parked task, the escalated one that it waits behind. */
  behind?: string;
  note: string;
  concerns: string[];
}

export interface PlanView {
  plan: string;
  state: 'running' | 'needs_user' | 'done';
  tiers: Plan['tiers'];
  waves: string[][];
  dispatch: Dispatch[];
  /** Whether `dispatch` is what this call started, or all that is out without a report. */
  dispatchIs: 'new' | 'outstanding';
  escalated: string[];
  tasks: TaskView[];
  filesChanged: string[] | null;
  /** As of the last time that no executor ran. Missing until then, and where none is configured. */
  checks?: Plan['checks'];
  cost?: PlanCost;
  notices: string[];
}

function stateOf({ tasks, checks }: Plan): PlanView['state'] {
  if (tasks.some(({ state }) => state === 'running')) return 'running';
  const isSound = !checks || checks.result === 'passed';
  return isSound && tasks.every(({ state }) => state === 'done') ? 'done' : 'needs_user';
}

export function viewOf(
  plan: Plan,
  { started, notices = [] }: { started?: string[]; notices?: string[] } = {},
): PlanView {
  const parked = parkedBehind(plan.tasks);
  const dispatch = plan.tasks.flatMap((task, index): Dispatch[] => {
    if (!(started?.includes(task.id) ?? task.state === 'running')) return [];
    const { id, tier, attempt, title, files, details, briefing } = task;
    const subtask = subtaskName(plan, index);
    const model = plan.tiers[tier];
    return [{ task: id, tier, model, attempt, subtask, title, files, details, briefing }];
  });
  return {
    plan: plan.id,
    state: stateOf(plan),
    tiers: plan.tiers,
    waves: orderWaves(plan.tasks).map((wave) => wave.map(({ id }) => id)),
    dispatch,
    dispatchIs: started ? 'new' : 'outstanding',
    escalated: plan.tasks.filter(({ state }) => state === 'escalated').map(({ id }) => id),
    tasks: plan.tasks.map(({ mechanical, details, rounds, answers, briefing, ...task }) => ({
      ...task,
      state: parked.has(task.id) ? 'parked' : task.state,
      model: plan.tiers[task.tier],
      behind: parked.get(task.id),
    })),
    filesChanged: plan.filesChanged,
    checks: plan.checks,
    cost: costOf(plan),
    notices,
  };
}
