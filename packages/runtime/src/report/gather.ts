import { describeError, formatLocalTime, plural } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/rules/report';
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
import { type LeadView, listLeads } from '../lead/view.js';
import { reviewStatus } from '../review/status.js';
import { git } from '../system/git.js';
import { type JournalEntry, readJournal } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { loadSettings } from '../system/settings.js';
import { uncommittedChange } from '../workspace/show-change.js';
import { isInRepository } from '../workspace/snapshot.js';
import {
  checksIn,
  decisionsIn,
  eventsIn,
  isToldWithTask,
  restartsIn,
  reviewsIn,
  tasksOf,
  waitsIn,
} from './history.js';
import { needsOfHolds, needsOfLead, needsOfNotes, needsOfOtherLead, needsOfPlan } from './needs.js';
import type { Report } from './report.js';
import { addDiffs, isRunView, isUnderWay, readRemains, runOf } from './run.js';
import { type ReportRequest, type Scope, scopeOf } from './scope.js';

const wholeSecond = (at: string) => `@${Math.floor(Date.parse(at) / 1000)} +0000`;

/**
 * A run's own commits, or else those of the period on any local branch, since a worker may have
 * made its own. `startCommit` keeps out one that was made in the very second that the lead began.
 */
export async function readCommits(kit: Kit, { from, to, lead }: Scope): Promise<Report['commits']> {
  const period = [`--since=${wholeSecond(from)}`, `--until=${wholeSecond(to)}`];
  const result = await git(kit, [
    ...['log', '--no-show-signature', '-z', '--format=%h %cI %s', '--date-order', '--reverse'],
    ...(lead?.run ? [lead.run.head] : [...period, '--ignore-missing', '--branches', 'HEAD']),
    ...(lead?.startCommit ? [`^${lead.startCommit}`] : []),
    '--',
  ]).catch(() => undefined);
  if (!result?.ok) return null;
  const lines = result.stdout.toString().split('\0').filter(Boolean);
  const items = lines.slice(-reportRules.commits).map((line) => {
    const [hash = '', at = '', ...words] = line.split(' ');
    return { hash, at: new Date(at).toISOString(), subject: words.join(' ') };
  });
  return { items, total: lines.length };
}

/** What the commits leave out, if anything. Unlike `git status`, it runs no filter of the repository's. */
export async function describeUncommitted(kit: Kit): Promise<string | undefined> {
  if (!isInRepository(kit)) return undefined;
  try {
    const { change } = await uncommittedChange(kit, await loadSettings({ ...kit, warn() {} }));
    if (change.files.length === 0) return undefined;
    return `${plural(change.files.length, 'uncommitted change')} in the work tree. See git status`;
  } catch (error) {
    return `Uncommitted changes, if there are any. ${describeError(error)}`;
  }
}

function summed(lines: SpendLine[], covers: string): Report['spend'] {
  const merged = lines.reduce(withSpend, emptyLedger).lines;
  merged.sort((a, b) => a.mode.localeCompare(b.mode) || a.model.localeCompare(b.model));
  return { lines: merged, total: totalSpend(merged), covers };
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

/** The lead's ledger also counts calls that a crash cut short. Other modes' ledgers outlast the run. */
export const spendOfLead = async (kit: Kit, { id, run }: LeadView, entries: JournalEntry[]) =>
  summed(
    [...(await readRunSpend(kit, id)), ...entries.filter((it) => it.run !== id).flatMap(callOf)],
    run
      ? "Covers this run's worker and advisor. What a subscription pays for adds no dollars."
      : 'Covers this lead, and other advisor calls in its project meanwhile.',
  );

export async function spendOfDays(kit: Kit, from: Date, to: Date): Promise<Report['spend']> {
  const lines: SpendLine[] = [];
  for (const day = new Date(from); dayOf(day) <= dayOf(to); day.setDate(day.getDate() + 1)) {
    lines.push(...(await readDaySpend(kit, day)));
  }
  return summed(lines, `Covers all projects, from the start of ${dayOf(from)}.`);
}

/** The lead's own entries, wherever it moved, and what other modes did in its project meanwhile. */
async function readEntries(kit: Kit, { lead, project, from, to }: Scope): Promise<JournalEntry[]> {
  if (!lead) return readJournal(kit, { since: from, project });
  // What the user did in their own checkout meanwhile is no part of a run.
  if (lead.run) return readJournal(kit, { since: from, run: lead.id });
  // A driver may file its own trouble under the worker's session.
  const isBeside = ({ mode, run, project: where }: JournalEntry) =>
    mode === 'lead' ? run === lead.conversation.session : where === project;
  return (await readJournal(kit, { since: from })).filter(
    (entry) => entry.run === lead.id || (entry.at <= to && isBeside(entry)),
  );
}

async function readReviews(kit: Kit, { project }: Scope) {
  const { conversations } = await reviewStatus(kit);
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

async function readPlans(kit: Kit, { project, from, to }: Scope): Promise<Plan[]> {
  return (await storedPlans.list(kit))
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
  const inHand = lead.run?.work;
  const age = kit.now().getTime() - Date.parse(lead.endedAt ?? '');
  const caveats = [
    !own.some(({ event }) => event === 'started') &&
      `The journal no longer reaches back to ${formatLocalTime(from)}, so early checks, holds, decisions and events are missing.`,
    !lead.run && (await describeUncommitted(kit)),
    inHand &&
      `The work so far on task ${inHand.task}, which is uncommitted in ${lead.run?.worktree}`,
    age > reportRules.defaultHours * 3_600_000 &&
      `Whatever happened after this run. See advisor report --since ${reportRules.defaultHours}h`,
  ];
  return caveats.filter((caveat) => typeof caveat === 'string');
}

/** A report gets passed on, and only the journal was redacted when it was written. */
async function redacted<T>(kit: Kit, value: T): Promise<T> {
  if (typeof value === 'string') return (await redact(kit, value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const pairs: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) pairs.push([key, await redacted(kit, item)]);
  return (Array.isArray(value) ? pairs.map(([, item]) => item) : Object.fromEntries(pairs)) as T;
}

const summaryOf = ({ id, state, reason, turns, checks }: LeadView) => ({
  id,
  state,
  reason,
  turns,
  checks,
});

export async function gatherReport(caller: Kit, request: ReportRequest = {}): Promise<Report> {
  const leads = await listLeads(caller, { all: true });
  const scope = await scopeOf(caller, leads, request);
  const { lead, from } = scope;
  const kit = { ...caller, cwd: scope.project ?? caller.cwd };
  const entries = await readEntries(kit, scope);
  const own = entries.filter(({ run }) => lead && run === lead.id);
  // A run that waits for the user is over for now, however late its report is read.
  const to = (isRunView(lead) && !isUnderWay(lead) && own.at(-1)?.at) || scope.to;
  const remains = isRunView(lead) ? await readRemains(kit, lead) : undefined;
  const tasks = lead ? tasksOf(lead, own, to, remains?.refs) : [];
  // The worker found another way, so nothing waits for these.
  const outlived = tasks.flatMap(({ work }) => (work?.summary === undefined ? [] : work.holds));
  const holds = (await guardStatus(kit)).holds.filter(
    ({ id }) => !outlived.some((it) => it.id === id),
  );
  const reviews = await readReviews(kit, scope);
  const plans = await readPlans(kit, scope);

  const standing = await redacted(kit, {
    title: lead?.goal ?? `Since ${formatLocalTime(from).slice(0, 16)}`,
    lead: lead ? summaryOf(lead) : null,
    needsYou: [
      ...(lead ? needsOfLead(lead, own.at(-1), kit.now()) : []),
      ...plans.flatMap((plan) => needsOfPlan(caller, plan)),
      ...needsOfNotes(reviews.notes),
      ...needsOfHolds(holds, scope),
      ...leads.filter((other) => other !== lead).flatMap(needsOfOtherLead),
    ],
    tasks,
    plans: plans.map(outlineOfPlan),
    commits: await readCommits(kit, scope),
    notes: reviews.notes,
    caveats: [...(await caveatsOf(kit, scope, own)), ...reviews.caveats],
  });
  if (remains && request.diffs) await addDiffs(kit, standing.tasks, remains);
  return {
    version: 1,
    project: scope.project ?? null,
    from,
    to,
    ...standing,
    run: remains && isRunView(lead) ? runOf(caller, lead, remains) : undefined,
    checks: checksIn(entries),
    reviews: reviewsIn(entries),
    decisions: decisionsIn(entries, new Set(leads.filter(isRunView).map(({ id }) => id))),
    waits: waitsIn(own, to),
    restarts: restartsIn(entries),
    events: eventsIn(remains ? entries.filter((it) => !isToldWithTask(it)) : entries),
    spend: await (lead
      ? spendOfLead(kit, lead, entries)
      : spendOfDays(kit, new Date(from), new Date(to))),
  };
}
