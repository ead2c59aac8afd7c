// A plan as its commands return it, and in words.
import { posix } from 'node:path';
import { formatCost, oneLine, plural, shellWord } from '@advisor-kit/core';
import { blockedTasks } from '@advisor-kit/core/task-graph';
import { checkLine } from '../workspace/check-result.js';
import { type AgentRun, isRunning, type Plan, stateOf, subtaskName } from './ledger.js';
import { nodeOf, noteOf } from './progress.js';
import { orderWaves } from './waves.js';

/** One entry for each role and model. `dollars` is null unless every run had a price. */
function costOf({ tasks, runs = {} }: Plan) {
  const groups = new Map<string, AgentRun & { runs: number }>();
  for (const run of Object.values(runs)) {
    const key = `${run.role} ${run.model}`;
    const sum = groups.get(key) ?? { runs: 0, tokens: 0, dollars: 0 };
    const dollars = sum.dollars === null || run.dollars === null ? null : sum.dollars + run.dollars;
    groups.set(key, { ...run, runs: sum.runs + 1, tokens: sum.tokens + run.tokens, dollars });
  }
  const started = tasks.reduce((sum, { attempt, consults }) => sum + attempt + consults, 0);
  return {
    measured: [...groups].sort(([a], [b]) => a.localeCompare(b)).map(([, group]) => group),
    /** Attempts and consults that are still running, or whose end no hook saw. */
    unmeasuredRuns: Math.max(0, started - Object.keys(runs).length),
  };
}

function checksOf({ checks }: Plan) {
  if (!checks) return undefined;
  if (checks.result === 'due' || checks.result === 'passed') return { result: checks.result };
  return { result: 'failed' as const, failure: checkLine(checks), output: checks.output };
}

function planState({ tasks, checks }: Plan) {
  if (tasks.some(isRunning)) return 'running';
  const isSound = !checks || checks.result === 'passed';
  return isSound && tasks.every((task) => stateOf(task) === 'done') ? 'done' : 'needs_user';
}

export function viewOf(
  plan: Plan,
  { started, notices = [] }: { started?: string[]; notices?: string[] } = {},
) {
  const blocked = blockedTasks(plan.tasks.map(nodeOf));
  const dispatch = plan.tasks.flatMap((task, index) => {
    if (!(started?.includes(task.id) ?? isRunning(task))) return [];
    const { id, tier, attempt, title, files, details, briefing } = task;
    const subtask = subtaskName(plan, index);
    const model = plan.tiers[tier];
    return [{ task: id, tier, model, attempt, subtask, title, files, details, briefing }];
  });
  const tasks = plan.tasks.map((task) => {
    const { mechanical, details, status, rounds, answers, briefing, flags, ...shown } = task;
    const weakened = flags.map(({ text, accepted }) =>
      accepted ? `${text}, which the master accepted: ${accepted}` : text,
    );
    return {
      ...shown,
      state: blocked.has(task.id) ? ('parked' as const) : stateOf(task),
      model: plan.tiers[task.tier],
      /** For a parked task, the escalated one that it waits behind. */
      behind: blocked.get(task.id),
      note: noteOf(task),
      concerns: [...task.concerns, ...weakened],
    };
  });
  return {
    plan: plan.id,
    state: planState(plan),
    tiers: plan.tiers,
    waves: orderWaves(plan.tasks).map((wave) => wave.map(({ id }) => id)),
    dispatch,
    /** Whether `dispatch` is what this call started, or all that is out without a report. */
    dispatchIs: started ? 'new' : 'outstanding',
    escalated: tasks.filter(({ state }) => state === 'escalated').map(({ id }) => id),
    tasks,
    filesChanged: plan.filesChanged,
    /** As of the last time that no executor ran. Missing until then, or if none is configured. */
    checks: checksOf(plan),
    cost: costOf(plan),
    notices,
  } as const;
}

export type PlanView = ReturnType<typeof viewOf>;
type TaskView = PlanView['tasks'][number];

const marks = { done: '✓', running: '▸', waiting: '·', parked: '‖', escalated: '!' };
const noteLength = 400;
const listedFiles = 50;

/** Leaves out each line whose condition does not hold. */
const present = (...lines: (string | false | undefined)[]) => lines.flatMap((line) => line || []);
const indented = (line: string) => `  ${line}`;
const section = (title: string, lines: string[]) =>
  lines.length > 0 && [title, ...lines.map(indented)].join('\n');
const orNone = (lines: string[], none = 'None') => (lines.length > 0 ? lines : [none]);
const inState = ({ tasks }: PlanView, state: TaskView['state']) =>
  tasks.filter((task) => task.state === state);
const listed = (files: string[]) => oneLine(files.join(', '), 2000);
const idsOf = (tasks: TaskView[]) => tasks.map(({ id }) => id).join(', ');

function headline(view: PlanView): string {
  const counts = (['running', 'escalated', 'parked'] as const)
    .map((state) => [inState(view, state).length, state] as const)
    .filter(([count]) => count > 0)
    .map(([count, state]) => `, ${count} ${state}`);
  const done = `${inState(view, 'done').length} of ${plural(view.tasks.length, 'task')} done`;
  const checks = { due: ', not checked', failed: ', but the checks fail', passed: '' };
  return `Plan ${view.plan}: ${done}${counts.join('')}${checks[view.checks?.result ?? 'passed']}`;
}

function describeChecks({ checks, state }: PlanView): string[] {
  const when = state === 'running' ? ' at the end of the last wave' : '';
  if (!checks) {
    return state === 'running'
      ? []
      : ["None ran, so DONE is the executors' own word. The `checks` setting names commands."];
  }
  if (checks.result === 'due') return ['They are still running, or were cut short.'];
  if (checks.result === 'passed') return [`Passed${when}.`];
  const output = (checks.output ?? '').split('\n').filter(Boolean);
  return [`${checks.failure}${when}.`, ...output.map(indented)];
}

const describeCost = ({ measured, unmeasuredRuns }: PlanView['cost']) =>
  present(
    ...measured.map(
      ({ role, model, runs, tokens, dollars }) =>
        `${plural(runs, `${role} run`)} on ${oneLine(model, 60)}: ${plural(tokens, 'token')}, ${formatCost(dollars)}`,
    ),
    unmeasuredRuns > 0 && `${plural(unmeasuredRuns, 'run')} not measured: cost unknown`,
    "The master's own turns are not counted.",
  );

function remarks({ state, behind, needs, attempt, consults }: TaskView): string {
  const parts = present(
    behind && `behind ${behind}`,
    state === 'waiting' && needs.length > 0 && `needs ${oneLine(needs.join(', '), 60)}`,
    attempt > 1 && `attempt ${attempt}`,
    consults > 0 && plural(consults, 'consult'),
  );
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

function drawWaves(view: PlanView): string {
  const width = Math.min(24, Math.max(...view.tasks.map(({ id }) => id.length)));
  const row = (task: TaskView) =>
    `${marks[task.state]} ${task.id.padEnd(width)}  ${task.tier.padEnd(7)}  ${task.state.padEnd(9)}  ${oneLine(task.title, 60)}${remarks(task)}`;
  const rows = new Map(view.tasks.map((task) => [task.id, row(task)]));
  const waves = view.waves.flatMap((ids, index) => [
    `Wave ${index + 1}`,
    ...ids.map((id) => `${id === ids.at(-1) ? '└' : '├'} ${rows.get(id)}`),
  ]);
  return waves.join('\n');
}

function describeDispatch(dispatch: PlanView['dispatch'][number]): string[] {
  const { task, tier, model, attempt, subtask, title, files, details, briefing } = dispatch;
  const more = present(
    title,
    details,
    files.length > 0 && `Files: ${files.join(', ')}`,
    ...briefing,
  );
  return [
    `${task}: model ${model} (${tier}), attempt ${attempt}, subtask ${subtask}`,
    ...more.map((text) => indented(oneLine(text))),
  ];
}

function nextSteps(view: PlanView): string[] {
  const sent = new Set(view.dispatch.map(({ task }) => task));
  const running = inState(view, 'running').filter(({ id }) => !sent.has(id));
  const lead =
    view.dispatchIs === 'new'
      ? `Start these executors together. Their advisor's model is ${view.tiers.APEX}.`
      : `No report yet on these. Start any that has no executor; their advisor's model is ${view.tiers.APEX}.`;
  const questions = inState(view, 'escalated').flatMap(({ id, note }) => {
    const parked = view.tasks.filter(({ behind }) => behind === id);
    return [
      `${id} needs the user. ${oneLine(note, noteLength)}`,
      parked.length > 0 && `  Parked behind it: ${idsOf(parked)}`,
      `  advisor plan answer ${shellWord(id)} 'DECISION' --plan ${shellWord(view.plan)}`,
    ];
  });
  const awaitsChecks = view.state === 'needs_user' && questions.length === 0;
  return present(
    ...questions,
    awaitsChecks &&
      'The work is not finished until the checks pass. Add a task that fixes them, or fix them and repeat `advisor plan start`, which runs them again.',
    sent.size > 0 && lead,
    ...view.dispatch.flatMap(describeDispatch),
    running.length > 0 && `Wait for ${idsOf(running)}.`,
  );
}

function describeFiles(view: PlanView): string[] {
  const planned = [...new Set(inState(view, 'done').flatMap(({ files }) => files))];
  const { filesChanged } = view;
  if (filesChanged === null) {
    return [`Git cannot tell. The finished tasks named: ${listed(planned) || 'none'}`];
  }
  const more = filesChanged.length - listedFiles;
  // A plan may name a folder, or give its paths from a subfolder.
  const isChanged = (file: string) =>
    filesChanged.some((it) => `/${it}/`.includes(posix.join('/', file, '/')));
  const untouched = planned.filter((file) => !/[*?{]/.test(file) && !isChanged(file));
  return present(
    ...orNone(filesChanged.slice(0, listedFiles).map((file) => oneLine(file))),
    more > 0 && `and ${more} more`,
    untouched.length > 0 && `Planned but unchanged: ${listed(untouched)}`,
  );
}

function overview(view: PlanView, notices = view.notices): string {
  const tiers = Object.entries(view.tiers).map((pair) => pair.join(' '));
  return [headline(view), tiers.join(' · '), ...notices, '', drawWaves(view)].join('\n');
}

/** The waves, then the closing report. */
export function renderStatus(view: PlanView): string {
  const done = inState(view, 'done').map(({ id, title, note }) =>
    oneLine(`${id}: ${title}${note ? ` — ${note}` : ''}`, noteLength),
  );
  const concerns = view.tasks.flatMap(({ id, concerns }) =>
    concerns.map((concern) => oneLine(`${id}: ${concern}`, noteLength)),
  );
  const failure = view.checks?.failure ? [`The checks: ${view.checks.failure}`] : [];
  const notices = view.notices.filter((it) => !concerns.includes(oneLine(it, noteLength)));
  return present(
    overview(view, notices),
    section('What was done', orNone(done, 'Nothing yet')),
    section('Concerns', orNone([...failure, ...concerns])),
    section('Files changed', describeFiles(view)),
    section('Checks', describeChecks(view)),
    section('Cost', describeCost(view.cost)),
    section('Next steps', orNone(nextSteps(view), 'Every task is done. Review the changes.')),
  ).join('\n\n');
}

export const renderStart = (view: PlanView): string =>
  view.dispatchIs === 'outstanding'
    ? renderStatus(view)
    : present(overview(view), section('Next steps', nextSteps(view))).join('\n\n');

/** Short while work goes on, since the master reads one for every task. */
export function renderProgress(view: PlanView): string {
  if (view.state !== 'running') return renderStatus(view);
  return present(
    [headline(view), ...view.notices].join('\n'),
    view.dispatch.length > 0 && section('Checks', describeChecks(view)),
    section('Next steps', nextSteps(view)),
  ).join('\n\n');
}
