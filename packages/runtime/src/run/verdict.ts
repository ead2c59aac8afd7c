// A run's questions to its advisor: the verdict on a commit, and the risk of a task.
import { addSpend, fenced, oneLine, totalTokens } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import {
  bySeverity,
  noteBrief,
  type RaisedNote,
  raisedNoteSchema,
  readNotes,
} from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { runRules } from '@advisor-kit/core/rules/run';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { ask, type Question } from '../advisor/ask.js';
import type { Advisor } from '../advisor/call.js';
import type { AdvisorPreference } from '../advisor/choose.js';
import {
  customRisk,
  namedRisk,
  noRisk,
  type RiskMatch,
  riskIds,
  risksIn,
  risksInMessage,
  unallowedRisk,
} from '../lead/risks.js';
import { reviewLimits } from '../review/limits.js';
import { changedCode } from '../review/locate.js';
import { redactAll } from '../system/journal.js';
import { changeBetween } from '../workspace/change.js';
import type { Change } from '../workspace/changed-files.js';
import { checkLine, checkReport, type FailedCheck } from '../workspace/check-result.js';
import { weakenedIn } from '../workspace/gate.js';
import { showChange } from '../workspace/show-change.js';
import { withOpenRepositories } from '../workspace/snapshot.js';
import { describeSurroundings } from '../workspace/surroundings.js';
import { cleanToolCalls } from '../workspace/tool-calls.js';
import { describeFlags } from '../workspace/weakened-tests.js';
import { bullets, goalSections, section, taskSections } from './briefing.js';
import { commandsFor } from './checks.js';
import type { Job, RunContext } from './context.js';
import type { Run, Setback } from './state.js';

const { limits, window } = leadRules;
const rules = runRules.verdict;
const callsPerTurn = 2;
const maxRequirements = 40;

const riskSchema = z.enum([...riskIds, noRisk]).optional();

// In the order of the work, so that a model that writes in order has looked before it decides.
const verdictSchema = z.object({
  requirements: z
    .array(z.object({ text: z.string(), evidence: z.string().optional(), met: z.boolean() }))
    .optional(),
  notes: z.array(raisedNoteSchema).optional(),
  action: z.enum(['park', 'answer', 'doubt', 'finished', 'hold']),
  text: z.string().trim().max(limits.text).optional(),
  reason: z.string().optional(),
  blocks: z.array(z.int()).optional(),
  risk: riskSchema,
  accepts: z.array(z.object({ flag: z.string(), reason: z.string() })).optional(),
  subject: z.string().optional(),
  learned: z.string().optional(),
});

const verdictBrief = [
  rules.brief,
  reviewRules.task,
  `Take the first action that fits:\n${bullets(Object.entries(rules.actions).map((it) => it.join(': ')))}`,
  noteBrief,
  rules.format,
].join('\n\n');

export const pairingRequestOf = (run: Run): AdvisorPreference => ({
  choice: run.choice,
  worker: { model: run.workerModel ?? run.models[0], family: agentOf(run.host)?.family },
});

export function runCapsOf({ run, settings }: RunContext) {
  // Only the user can set more turns than the config does, and those turns need their calls.
  const { turns, tokens, dollars } = run.caps;
  const raised = turns > settings['lead.maxTurns'] ? (turns + 1) * callsPerTurn : 0;
  // The run's ledger counts each turn of a worker as a call too.
  return { tokens, dollars, calls: Math.max(settings['budget.run.calls'], raised) + run.turns };
}

/** A call is sized as a review is, unless the user has changed the lead's limits. */
function limitsFor(settings: Settings, prompt: string) {
  const sized = reviewLimits(settings, prompt.length);
  const [seconds, calls] = [settings['lead.timeoutSeconds'], settings['lead.maxToolCalls']];
  return {
    timeoutMs: seconds === leadRules.timeoutSeconds ? sized.timeoutMs : seconds * 1000,
    maxToolCalls: calls === leadRules.maxToolCalls ? sized.maxToolCalls : calls,
  };
}

/** Tells the user when the pairing changes: to a fallback, and back after the reset. */
export async function noteAdvisor(
  { kit, run, store }: Pick<RunContext, 'kit' | 'run' | 'store'>,
  { via, model, fallback, reason }: Advisor,
): Promise<void> {
  const old = run.advisor;
  if (old?.via === via && old.model === model) return;
  run.advisor = { via, model, fallback };
  if (old && fallback) kit.warn(reason);
  await store.saveRun();
  await store.tell(undefined, 'advisor', `${model} via ${via}. ${reason}`, run.advisor);
}

/** Asks until there is an answer, with the run's shared waits between tries. Throws `Halted`. */
export async function askAdvisor<T>(
  context: RunContext & Partial<Pick<Job, 'task' | 'attempt'>>,
  question: Omit<Question<T>, 'mode' | 'timeoutMs' | 'maxToolCalls'>,
) {
  const { kit, settings, run, store, waits, task, attempt } = context;
  for (;;) {
    await waits.before('call');
    const answer = await ask(kit, settings, {
      ...pairingRequestOf(run),
      mode: 'lead',
      run: run.id,
      runCaps: runCapsOf(context),
      ...limitsFor(settings, question.prompt),
      ...question,
      onRefused: (text, reply) =>
        store.tell(task, 'verdict_refused', text, { reply: reply && oneLine(reply, 500) }),
    });
    const { costUsd } = answer.usage;
    if (attempt && answer.durationMs > 0) {
      const used = { calls: 1, tokens: totalTokens(answer.usage), dollars: costUsd ?? 0 };
      attempt.spend = addSpend(attempt.spend, { ...used, unpricedCalls: costUsd === null ? 1 : 0 });
    }
    await noteAdvisor(context, answer.advisor);
    if (answer.ok) {
      waits.succeeded('advisor');
      return answer;
    }
    await waits.afterFailedCall(answer.failure);
  }
}

export const riskTerms = ({ run, settings }: RunContext) => ({
  allow: run.allow,
  riskyPatterns: settings.riskyPatterns,
});

const matchLines = (matches: RiskMatch[]) =>
  bullets(matches.map(({ id, quote }) => `${id}: ${oneLine(quote, 200)}`));

const termSections = (run: Run) => [
  ...goalSections(run),
  ...section('Risky steps that the user has allowed:', bullets(run.allow)),
];

/** A task whose text matches a built-in pattern is parked only if the advisor names a risk. */
export async function riskOfTask(job: Job): Promise<Setback | undefined> {
  const { run, task } = job;
  const terms = riskTerms(job);
  const matches = risksIn(terms, [task.title, task.details]).filter(
    ({ id }) => !run.allow.includes(id),
  );
  // The user's own patterns are a rule. A built-in one may match a task that only writes code.
  const forbidden = unallowedRisk(
    terms,
    matches.filter(({ id }) => id === customRisk),
  );
  if (forbidden || matches.length === 0) return forbidden;
  const { value } = await askAdvisor(job, {
    brief: leadRules.taskRiskBrief,
    prompt: [
      ...termSections(run),
      `The task:\n${fenced(taskSections(job.stored, task)[0])}`,
      ...section('The words that a pattern matched:', matchLines(matches)),
    ].join('\n\n'),
    schema: z.object({ reason: z.string(), risk: riskSchema }),
  });
  const id = namedRisk(value);
  await job.store.tell(
    task,
    'task_risk',
    `Task ${task.id}: ${oneLine(value.reason, limits.reason)}`,
    { risk: id },
  );
  const risk = unallowedRisk(terms, id ? [{ id, quote: task.title }] : []);
  task.riskCleared = !risk;
  return risk;
}

/** The change between two commits of the user's repository, as the advisor is shown it. */
export async function evidenceBetween(
  { kit: caller, settings, repo }: RunContext,
  { from, to }: { from: string; to: string },
) {
  const kit = withOpenRepositories(caller);
  const trees = await repo.git.line(['rev-parse', `${from}^{tree}`, `${to}^{tree}`]);
  const [first = '', last = ''] = trees.split('\n');
  const before = { root: repo.project, commit: from, tree: first };
  const after = { root: repo.project, commit: to, tree: last };
  const change = await changeBetween(kit, settings, before, after);
  const [{ text, gaps }, surroundings] = await Promise.all([
    showChange(kit, change),
    describeSurroundings(kit, settings, { change, before, after }),
  ]);
  const code = changedCode(kit, settings, { change, after });
  return {
    change,
    after,
    gaps,
    sections: [
      text,
      ...section('You are not shown the following, so take none of it as proven:', bullets(gaps)),
      ...(surroundings ? [surroundings] : []),
    ],
    /** Gives each note its line. A blocker may well be about code that is missing, so it stands. */
    async place(notes: readonly RaisedNote[] = [], alsoShown = ''): Promise<RaisedNote[]> {
      const shown = { text: `${text}\n${alsoShown}`, at: kit.now().toISOString() };
      const raised = readNotes(notes).toSorted(bySeverity).slice(0, limits.taskNotes);
      const placed = await Promise.all(raised.map((note) => code.place(shown, note)));
      return placed.flatMap(({ unfounded, ...note }) =>
        unfounded && note.severity !== 'blocker' ? [] : note,
      );
    },
  };
}

/** What the kit has found out about a turn's work. */
export interface Findings {
  /** Without one, the turn changed nothing. */
  commit?: string;
  evidence: Awaited<ReturnType<typeof evidenceBetween>>;
  failure?: FailedCheck;
  /** Why the checks may fail although the task is finished. */
  mayFail?: keyof typeof rules.mayFail;
  toolCalls: ToolCall[];
}

function checkSections(
  { run, task, attempt }: Job,
  { commit, failure, mayFail }: Findings,
): string[] {
  if (commandsFor(run, [task]).length === 0) return ['No check is set, so nothing has been run.'];
  const before = attempt.checks.find(({ stage }) => stage === 'before');
  const flaky = attempt.checks.find((it) => it.result === 'flaky' && it.commit === commit)?.failed;
  const lines = [
    failure ? checkReport(failure) : 'They passed.',
    mayFail && rules.mayFail[mayFail],
    before?.result === 'passed' &&
      "The task's own check passed before any work, so it proves nothing.",
    flaky &&
      `${checkLine(flaky)} at first, and passed on a second try. See that this change is not the cause.`,
  ];
  return section('The checks on this commit:', lines.filter(Boolean).join('\n'));
}

async function turnSections(job: Job, { toolCalls }: Findings): Promise<string[]> {
  const { kit, settings, run, clone, attempt } = job;
  const { reply = '' } = attempt;
  const calls = { cwd: clone.cwd, toolCalls: toolCalls.slice(-window.toolCalls) };
  const sizes = { input: window.toolText, result: window.toolText };
  const cleaned = await cleanToolCalls({ ...kit, cwd: clone.cwd }, settings, calls, sizes);
  const toolLines = cleaned.toolCalls.map(
    ({ name, input, result, failed }) =>
      `${oneLine(name, 60)}${failed ? ' (failed)' : ''}: ${oneLine(input)} => ${oneLine(result)}`,
  );
  const decisions = attempt.decisions
    .slice(-window.decisions)
    .map(({ action, text, reason }) => oneLine(`${action}: ${text ?? reason}`, 200));
  const sent = attempt.notes.map(({ severity, text }) => oneLine(`${severity}: ${text}`, 300));
  const matches = risksInMessage(riskTerms(job), reply).filter(({ id }) => !run.allow.includes(id));
  return [
    ...section('Your latest decisions, oldest first:', bullets(decisions)),
    ...section(
      'Your notes that went back to the worker. Raise again those that still stand:',
      bullets(sent),
    ),
    ...section("The worker's last tool calls:", bullets(toolLines)),
    `The worker's last message:\n${fenced(reply)}`,
    ...section(leadRules.riskQuestion, matchLines(matches)),
  ];
}

/** The checks' scripts are read from the clone: the user's checkout lacks those of earlier tasks. */
async function weakenedTests({ kit, run, task, clone }: Job, change: Change) {
  const scripts = { root: clone.root, commands: commandsFor(run, [task]) };
  const flags = await weakenedIn({ ...kit, cwd: clone.cwd }, change, scripts);
  // A task's own check often names the file that the task is to write.
  const isAskedFor = (path: string) =>
    change.files.some((it) => it.path === path && it.status === 'added') &&
    task.check?.includes(path) &&
    !run.checks.some((check) => check.includes(path));
  return flags.filter(({ path }) => !isAskedFor(path));
}

/** The verdict, with each requirement that is not met as a blocker, and the tests that are weakened. */
export async function askForVerdict(job: Job, findings: Findings) {
  const { kit, stored, run, task, attempt } = job;
  const { evidence } = findings;
  const weakened = await weakenedTests(job, evidence.change);
  const [brief, ...answers] = taskSections(stored, task);
  const checked = checkSections(job, findings);
  const { value } = await askAdvisor(job, {
    brief: verdictBrief,
    // What never changes comes first, so that a provider can cache it.
    prompt: [
      ...termSections(run),
      ...section("The user's checks, which the kit runs after each turn:", bullets(run.checks)),
      ...section(
        "The repository's latest commit subjects:",
        bullets(job.subjects.map((it) => oneLine(it, 120))),
      ),
      `In hand: ${brief}`,
      ...answers,
      `The task's change (base commit ${attempt.base.slice(0, 12)}):\n${evidence.sections.join('\n\n')}`,
      ...section(
        'Git ignores these files of the worker, so the commit lacks them:',
        bullets(attempt.ignored),
      ),
      ...section('The change weakens these tests:', describeFlags(weakened)),
      ...checked,
      ...(await turnSections(job, findings)),
    ].join('\n\n'),
    revision: evidence.after,
    schema: verdictSchema,
    check({ action, text, blocks = [] }) {
      if ((action === 'answer' || action === 'doubt') && !text) return `${action} needs a text.`;
      const isKnown = (id: number) => stored.tasks.some((it) => it.id === id);
      return blocks.every(isKnown)
        ? undefined
        : `"blocks" may hold only numbers of tasks in the list.`;
    },
  });

  const reply = await redactAll(kit, value);
  const short = (words = '') => oneLine(words, limits.reason) || undefined;
  const requirements = (reply.requirements ?? []).map(({ text, met, evidence }) => ({
    text: short(text) ?? '',
    met,
    evidence: short(evidence) ?? '',
  }));
  const unmet = requirements.flatMap(({ text, met, evidence }): RaisedNote[] =>
    met ? [] : [{ severity: 'blocker', text: `This is not met: ${text} ${evidence}`.trim() }],
  );
  const placed = await evidence.place(reply.notes, [attempt.reply, ...checked].join('\n'));
  return {
    ...reply,
    reason: short(reply.reason || reply.text),
    subject: short(reply.subject),
    learned: oneLine(reply.learned ?? '', 300) || undefined,
    notes: [...placed, ...unmet].sort(bySeverity),
    requirements: requirements.slice(0, maxRequirements),
    weakened,
    gaps: evidence.gaps,
  };
}

export type Verdict = Awaited<ReturnType<typeof askForVerdict>>;
