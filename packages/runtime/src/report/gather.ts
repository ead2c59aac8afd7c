// Collects a report from the leads, plans, reviews, ledgers, journal and git. What the user did in
// their own checkout meanwhile is no part of a run's report.
import { describeError, formatLocalTime, plural } from '@advisor-kit/core';
import {
  dayOf,
  emptyLedger,
  readDaySpend,
  readRunSpend,
  type SpendLine,
  totalSpend,
  withSpend,
} from '../advisor/budget.js';
import { guardStatus } from '../guard/state.js';
import { type Plan, plans as storedPlans } from '../hierarchy/ledger.js';
import { viewOf } from '../hierarchy/view.js';
import { listLeads } from '../lead/view.js';
import { reviewStatus } from '../review/status.js';
import { endOf } from '../run/state.js';
import { isRunView, listRuns, repositoryOf, viewOfRun } from '../run/view.js';
import { git } from '../system/git.js';
import { type JournalEntry, readJournal, redactAll } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { uncommittedChange } from '../workspace/show-change.js';
import { isInRepository } from '../workspace/snapshot.js';
import { addDiffsAndOutput } from './details.js';
import { headlineOf } from './headline.js';
import { historyOf, waitsIn } from './history.js';
import {
  needOfBlockedCommand,
  needOfBlocker,
  needsOfLead,
  needsOfOtherLead,
  needsOfPlan,
  needsOfRun,
} from './needs.js';
import { isUnderWay, readGitState, runOf, waitsForUser } from './run.js';
import { defaultHours, type ReportRequest, type Scope, scopeOf } from './scope.js';
import { type ReportTask, tasksOfLead, tasksOfRun } from './tasks.js';

const shownCommits = 200;

const wholeSecond = (at: string) => `@${Math.floor(Date.parse(at) / 1000)} +0000`;

/**
 * A run's own commits, or else those of the period on any local branch, since a worker may have
 * made its own. `startCommit` keeps out one that was made in the very second that the lead began.
 */
async function readCommits(kit: Kit, { from, to, lead }: Scope) {
  const period = [`--since=${wholeSecond(from)}`, `--until=${wholeSecond(to)}`];
  const result = await git(kit, [
    ...['log', '--no-show-signature', '-z', '--format=%h %cI %s', '--date-order', '--reverse'],
    ...(isRunView(lead) ? [lead.run.head] : [...period, '--ignore-missing', '--branches', 'HEAD']),
    ...(lead?.startCommit ? [`^${lead.startCommit}`] : []),
    '--',
  ]).catch(() => undefined);
  if (!result?.ok) return null;
  const lines = result.stdout.toString().split('\0').filter(Boolean);
  const items = lines.slice(-shownCommits).map((line) => {
    const [hash = '', at = '', ...words] = line.split(' ');
    return { hash, at: new Date(at).toISOString(), subject: words.join(' ') };
  });
  return { items, total: lines.length };
}

/** What the commits leave out, if anything. Unlike `git status`, it runs no filter of the repository's. */
async function describeUncommitted(kit: Kit): Promise<string | undefined> {
  if (!isInRepository(kit)) return undefined;
  try {
    const { change } = await uncommittedChange(kit, await loadSettings({ ...kit, warn() {} }));
    if (change.files.length === 0) return undefined;
    return `${plural(change.files.length, 'uncommitted change')} in the work tree. See git status`;
  } catch (error) {
    return `Uncommitted changes, if there are any. ${describeError(error)}`;
  }
}

function callOf(entry: JournalEntry): SpendLine[] {
  if (entry.event !== 'call' && !(entry.event === 'call_failed' && entry.data.durationMs > 0))
    return [];
  const { model, fallback = false, inputTokens, outputTokens, costUsd } = entry.data;
  const spend = {
    calls: 1,
    tokens: inputTokens + outputTokens,
    dollars: costUsd ?? 0,
    unpricedCalls: costUsd === null ? 1 : 0,
  };
  return [{ mode: entry.mode, model, fallback, spend }];
}

async function readSpend(kit: Kit, { lead, from, to }: Scope, entries: JournalEntry[]) {
  const all: SpendLine[] = [];
  let covers = `Covers all projects, from the start of ${dayOf(new Date(from))}.`;
  if (lead) {
    // The lead's ledger also counts calls that a crash cut short. Other modes' ledgers outlast the run.
    const others = entries.filter(({ run }) => run !== lead.id).flatMap(callOf);
    all.push(...(await readRunSpend(kit, lead.id)), ...others);
    covers = 'Covers this lead, and other advisor calls in its project meanwhile.';
  } else {
    for (
      const day = new Date(from);
      dayOf(day) <= dayOf(new Date(to));
      day.setDate(day.getDate() + 1)
    ) {
      all.push(...(await readDaySpend(kit, day)));
    }
  }
  const { lines } = all.reduce(withSpend, emptyLedger);
  return {
    lines: lines.toSorted((a, b) => a.mode.localeCompare(b.mode) || a.model.localeCompare(b.model)),
    total: totalSpend(lines),
    covers: isRunView(lead)
      ? "Covers this run's worker and advisor. What a subscription pays for adds no dollars."
      : `${covers} The worker's own use is not counted.`,
  };
}

/** The lead's own entries, wherever it moved, and what other modes did in its project meanwhile. */
async function readEntries(kit: Kit, { lead, project, from, to }: Scope): Promise<JournalEntry[]> {
  if (!lead) return readJournal(kit, { since: from, project });
  if (isRunView(lead)) return readJournal(kit, { since: from, run: lead.id });
  // A driver may file its own trouble under the worker's session.
  const isBeside = ({ mode, run, project: where }: JournalEntry) =>
    mode === 'lead' ? run === lead.conversation.session : where === project;
  return (await readJournal(kit, { since: from })).filter(
    (entry) => entry.run === lead.id || (entry.at <= to && isBeside(entry)),
  );
}

async function readReviews(kit: Kit, { lead, project }: Scope) {
  const conversations = isRunView(lead) ? [] : (await reviewStatus(kit)).conversations;
  const here = conversations.filter(({ cwd }) => !project || projectRoot(cwd) === project);
  return {
    notes: here.flatMap(({ notes }) =>
      notes.map(({ id, severity, state, text, file }) => ({ id, severity, state, text, file })),
    ),
    caveats: here.flatMap(({ id, state, last }) => {
      if (state !== 'idle') return `The review of ${id} has not finished.`;
      return last?.reason ? `The last turn of ${id} was not fully reviewed: ${last.reason}` : [];
    }),
  };
}

async function readPlans(kit: Kit, { lead, project, from, to }: Scope): Promise<Plan[]> {
  return (isRunView(lead) ? [] : await storedPlans.list(kit))
    .filter((plan) => !project || plan.project === project)
    .filter(({ startedAt, updatedAt }) => updatedAt >= from && startedAt <= to)
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

const outlineOfPlan = (plan: Plan) => ({
  id: plan.id,
  tasks: viewOf(plan).tasks.map(({ id, title, state, tier, note, concerns }) => {
    return { id, title, state, tier, did: state === 'done' ? note : '', concerns };
  }),
});

async function caveatsOf(kit: Kit, { lead, from }: Scope, own: JournalEntry[]): Promise<string[]> {
  if (!lead) return [];
  const age = kit.now().getTime() - Date.parse(lead.endedAt ?? '');
  const caveats = [
    !own.some(({ event }) => event === 'started') &&
      `The journal no longer reaches back to ${formatLocalTime(from)}, so early checks, waits, decisions and events are missing.`,
    !isRunView(lead) && (await describeUncommitted(kit)),
    age > defaultHours * 3_600_000 &&
      `Whatever happened after this run. See advisor report --since ${defaultHours}h`,
  ];
  return caveats.filter((caveat) => typeof caveat === 'string');
}

/** The commands that the guard blocked in this scope, and that still wait for the user. */
async function readBlockedCommands(kit: Kit, { lead, project, from }: Scope, tasks: ReportTask[]) {
  // A task that was finished has found another way.
  const avoided = tasks.flatMap(({ work }) => (work?.summary === undefined ? [] : work.holds));
  return (await guardStatus(kit)).holds
    .filter(
      ({ id, state, at }) => state === 'held' && at >= from && !avoided.some((it) => it.id === id),
    )
    .filter((it) => (lead ? it.lead === lead.id : !project || projectRoot(it.cwd) === project));
}

function summaryOf(lead: NonNullable<Scope['lead']>) {
  const { id, state, reason, turns, checks } = lead;
  return { id, state, reason, turns, checks, waitsForUser: waitsForUser(lead) };
}

/** Everything that a report shows, and what `--json` prints. */
export async function gatherReport(caller: Kit, request: ReportRequest = {}) {
  const leads = await listLeads(caller, { all: true });
  const runs = await listRuns(caller);
  const scope = await scopeOf(caller, { leads, runs }, request);
  const { lead, from } = scope;
  const run = isRunView(lead) ? lead : undefined;
  const kit = { ...caller, cwd: run ? repositoryOf(caller, run) : (scope.project ?? caller.cwd) };
  const [inGit, commits, entries] = await Promise.all([
    run && readGitState(kit, run),
    // The live page shows a run's commits with its tasks, and is drawn again at every event.
    run && request.live ? null : readCommits(kit, scope),
    readEntries(kit, scope),
  ]);
  const own = entries.filter(({ run }) => lead && run === lead.id);
  // A run that waits for the user is over for now, however late its report is read.
  const to = (run && !isUnderWay(run) && own.at(-1)?.at) || scope.to;
  let tasks: ReportTask[] = [];
  const isOpen = (id: string) => Boolean(request.details || request.live?.open.includes(id));
  if (isRunView(lead)) tasks = await tasksOfRun(kit, lead, own, { to, refs: inGit?.refs, isOpen });
  else if (lead) tasks = tasksOfLead(lead, own, to);
  const otherRuns = runs.filter((it) => it.id !== lead?.id && !endOf(it));
  const others = [...leads, ...(await Promise.all(otherRuns.map((it) => viewOfRun(caller, it))))];
  const reviews = await readReviews(kit, scope);
  const plans = await readPlans(kit, scope);

  // A report gets passed on, and only the journal was redacted when it was written.
  const redacted = async <T>(value: T) => (request.live ? value : redactAll(kit, value));
  const fromStores = await redacted({
    title: lead?.goal ?? `Since ${formatLocalTime(from).slice(0, 16)}`,
    lead: lead ? summaryOf(lead) : null,
    needsYou: [
      ...(isRunView(lead) ? needsOfRun(lead) : []),
      ...(lead && !isRunView(lead) ? needsOfLead(lead, own.at(-1), kit.now()) : []),
      ...plans.flatMap((plan) => needsOfPlan(caller, plan)),
      ...reviews.notes.filter(({ severity }) => severity === 'blocker').map(needOfBlocker),
      ...(await readBlockedCommands(kit, scope, tasks)).map(needOfBlockedCommand),
      ...others.filter((other) => other !== lead).flatMap(needsOfOtherLead),
    ],
    tasks,
    plans: plans.map(outlineOfPlan),
    /** Null when git could not tell. */
    commits,
    notes: reviews.notes,
    /** What this report could not see. */
    caveats: [...(await caveatsOf(kit, scope, own)), ...reviews.caveats],
  });
  if (run && inGit)
    await addDiffsAndOutput(kit, run.id, fromStores.tasks, inGit.refs, request.live);
  // What another run or lead waits for says nothing of this one's outcome.
  const ownNeeds = fromStores.needsYou.filter(
    ({ about }) => !others.some(({ id }) => id === about),
  );
  return {
    version: 1,
    /** Null for all projects. */
    project: scope.project ?? null,
    from,
    to,
    headline: lead
      ? headlineOf({ tasks, needsYou: ownNeeds, lead: summaryOf(lead) })
      : fromStores.title,
    ...fromStores,
    run: run && inGit && (await redacted(runOf(run, inGit, to))),
    ...historyOf(entries, run !== undefined),
    waits: waitsIn(own, to),
    spend: await readSpend(kit, scope, entries),
  };
}

export type Report = Awaited<ReturnType<typeof gatherReport>>;
