// The slow part of a step: the advisor's calls and the checks. No lock on the state is held
// meanwhile, so each result is stored only if the lead's epoch is still the one that it began in.
import { oneLine } from '@advisor-kit/core';
import { bySeverity } from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Advisor } from '../advisor/call.js';
import { recentAdvice } from '../consult/recent-advice.js';
import { placeNote } from '../review/locate.js';
import { hasNotesBeforeFinish } from '../review/queue.js';
import { changeLead } from '../session/change.js';
import type { DriverOptions } from '../session/events.js';
import { keyOf, readConversation } from '../session/store.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { abortWhen } from '../system/poll.js';
import { snapshotFingerprint, snapshotIfAble } from '../workspace/follow.js';
import { inspectWork } from '../workspace/gate.js';
import { cleanText } from '../workspace/tool-calls.js';
import {
  askAboutRisk,
  askForVerdict,
  type LeadContext,
  noteAdvisor,
  waitAfterFailure,
} from './ask.js';
import { rereadTasks } from './controls.js';
import { applyVerdict, claimsFinished, keepVerdict } from './decide.js';
import { gatherEvidence, startOf, workFolder } from './evidence.js';
import { moveOn, park } from './hand-out.js';
import { describeLastCheck, type LeadEvidence } from './prompt.js';
import { namedRisk, unallowedRisk } from './risks.js';
import type { Lead, Verdict } from './state.js';
import { addEvent, isLeading, type LeadStep } from './step.js';
import { activeTask } from './tasks.js';
import { countProgress, waitIfStalled } from './turns.js';

/** Its kit works in the worker's worktree, and aborts when the step goes stale. */
interface StepContext extends LeadContext {
  conversation: Conversation;
  commit(edit: (step: LeadStep) => void): Promise<void>;
}

type OpenTurn = NonNullable<Lead['openTurn']>;

/** The actions that the advisor tries only after a suggested prompt, had it seen one. */
const afterSuggestion: Verdict['action'][] = ['trigger', 'tasks', 'probe', 'nothing_left'];

const checksOf = (lead: Lead) => ({
  commands: lead.checks,
  journal: { mode: 'lead' as const, run: lead.id, task: activeTask(lead)?.id },
});

function warnOfFallback({ kit, lead }: StepContext, advisor: Advisor): void {
  if (advisor.fallback && !lead.advisor?.fallback) kit.warn(advisor.reason);
}

/** A task whose text matches a risk pattern is parked only if the advisor names a risk. */
async function checkRisk(context: StepContext, id: number, opening: string | undefined) {
  const asked = context.lead.tasks.find((it) => it.id === id && it.status.kind === 'open');
  const answer = asked && (await askAboutRisk(context, asked));
  if (answer) warnOfFallback(context, answer.advisor);
  const takeTasks = await rereadTasks(context.kit, context.lead, context.settings);
  await context.commit((step) => {
    const { lead } = step;
    if (!takeTasks(step) || !isLeading(lead)) return;
    if (answer) noteAdvisor(step, answer.advisor);
    if (answer && !answer.ok) return waitAfterFailure(step, answer.failure);
    lead.riskCheck = undefined;
    // The answer says nothing of a task that was edited meanwhile.
    const task = lead.tasks.find(
      (it) => it.id === id && it.title === asked?.title && it.details === asked.details,
    );
    if (answer && task?.status.kind === 'open') {
      const kind = namedRisk(answer.value);
      const risk = unallowedRisk(lead, kind ? [{ id: kind, quote: task.title }] : []);
      lead.progress.retries = 0;
      const reason = oneLine(answer.value.reason, leadRules.limits.reason);
      addEvent(step, 'task_risk', `Task ${id}: ${reason}`, { task: id, risk: kind });
      if (risk) park(step, task, risk);
      else task.riskCleared = true;
    }
    moveOn(step, opening);
  });
}

/** Leaves out what another worker in the same project is known to have asked. */
async function consultsOf({ kit, lead, conversation }: StepContext) {
  const consults = await recentAdvice(kit, lead.startedAt);
  const askers = await Promise.all(
    consults.map(({ askedBy }) => Promise.all(askedBy.map((name) => keyOf(kit, name)))),
  );
  return consults.filter((_, at) => !askers[at]?.[0] || askers[at].includes(conversation.session));
}

/** Gives each note its line, and puts off a finish while a review's note stands. */
async function withNotes(
  { kit, settings, lead, conversation }: StepContext,
  { turn }: OpenTurn,
  { value: verdict, advisor }: { value: Verdict; advisor: Advisor },
  work: LeadEvidence,
): Promise<Verdict> {
  const text = [work.text, turn.reply, describeLastCheck(lead)].join('\n');
  const shown = { text, at: kit.now().toISOString() };
  const raised = verdict.notes?.toSorted(bySeverity).slice(0, leadRules.limits.taskNotes);
  const notes =
    raised && (await Promise.all(raised.map((it) => placeNote(kit, settings, shown, it))));
  const isPutOff =
    claimsFinished(lead, verdict) &&
    (await hasNotesBeforeFinish(kit, settings, conversation, { work, advisor }));
  // The review's notes join this message in the outbox.
  const reason = reviewRules.beforeFinish;
  return isPutOff ? { action: 'doubt', text: reason, reason, notes } : { ...verdict, notes };
}

async function getVerdict(context: StepContext, open: OpenTurn, driver: DriverOptions) {
  const { kit, settings, lead, commit } = context;
  const { evidence, now, from } = await gatherEvidence(kit, settings, lead);
  evidence.consults = await consultsOf(context);
  const answer = await askForVerdict(context, open.turn, evidence);
  if (answer.ok) answer.value = await withNotes(context, open, answer, evidence);
  const mayYield = answer.ok && afterSuggestion.includes(answer.value.action);
  const late = mayYield && !open.turn.suggestion && (await driver.suggestion?.());
  const suggestion = late && (await cleanText(kit, late, leadRules.window.prompt));
  warnOfFallback(context, answer.advisor);
  await commit((step) => {
    const { openTurn } = step.lead;
    if (!openTurn) return;
    noteAdvisor(step, answer.advisor);
    countProgress(step, snapshotFingerprint(now));
    step.lead.taskBase = from ?? step.lead.taskBase;
    openTurn.gaps = evidence.gaps;
    if (suggestion) {
      // With no verdict stored the turn is judged again, and only once, as it now has a suggestion.
      openTurn.turn.suggestion = suggestion;
      addEvent(step, 'late_suggestion', `The worker now suggests "${suggestion}".`);
    } else if (answer.ok) keepVerdict(step, answer.value);
    else waitAfterFailure(step, answer.failure);
  });
}

/** The checks run only at a finish. */
async function findFacts({ kit, settings, lead }: StepContext, finishing: boolean) {
  const base = finishing ? ((await startOf(kit, lead)) ?? lead.taskBase) : undefined;
  const found = finishing
    ? await inspectWork(kit, settings, { ...checksOf(lead), base })
    : undefined;
  const now = activeTask(lead) && (await snapshotIfAble(kit, settings));
  const changed = now && lead.taskBase && now.tree !== lead.taskBase.tree;
  return { checks: found?.checks, flags: found?.weakened.map(({ text }) => text), now, changed };
}

async function carryOut(context: StepContext, open: OpenTurn, verdict: Verdict) {
  const { settings } = context;
  const { gaps = [] } = open;
  const { task } = verdict;
  const finishing = claimsFinished(context.lead, verdict);
  const { flags, now, ...facts } = await findFacts(context, finishing);
  const takeTasks = await rereadTasks(context.kit, context.lead, settings);
  await context.commit((step) => {
    const { lead } = step;
    if (!takeTasks(step) || !isLeading(lead)) return;
    // The list changed under the step so that it now ends the lead: it must be checked first.
    if (!finishing && claimsFinished(lead, verdict)) return;
    const fresh = flags?.filter((it) => !lead.testFlags.includes(it));
    if (fresh?.length) addEvent(step, 'tests_flagged', fresh.join('; '), { task, flags: fresh });
    lead.testFlags = flags ?? lead.testFlags;
    if (finishing && gaps.length > 0) {
      addEvent(step, 'not_shown', `The advisor did not see ${gaps.join('; ')}.`, { task, gaps });
    }
    const active = activeTask(lead);
    if (active && finishing) active.gaps = gaps.length > 0 ? gaps : undefined;
    if (facts.checks) lead.lastCheck = { task: active?.id, result: facts.checks };
    applyVerdict(step, { checkRetries: settings['lead.checkRetries'], ...facts });
    if (active && active.status.kind !== 'active') lead.taskBase = now;
    waitIfStalled(step);
  });
}

function nextStage(context: StepContext, driver: DriverOptions): Promise<void> | undefined {
  const { openTurn: open, riskCheck } = context.lead;
  if (!open) return riskCheck && checkRisk(context, riskCheck.task, riskCheck.opening);
  if (open.verdict) return carryOut(context, open, open.verdict);
  return getVerdict(context, open, driver);
}

/** Takes the lead one stage on: to a verdict, or to what follows from it. */
export async function judgeTurn(
  kit: Kit,
  settings: Settings,
  named: Conversation,
  id: string,
  driver: DriverOptions,
) {
  async function stage(): Promise<void> {
    const stored = await readConversation(kit, named);
    if (stored?.lead?.id !== id || !isLeading(stored.lead)) return;
    const { lead, conversation } = stored;
    const isCurrent = (now: Lead | undefined) => now?.id === id && now.epoch === lead.epoch;
    const isStale = async () => !isCurrent((await readConversation(kit, named))?.lead);

    await abortWhen(kit, isStale, async (signal) => {
      const commit = async (edit: (step: LeadStep) => void) => {
        if (signal.aborted) return;
        await changeLead(kit, named, (step) => isCurrent(step.lead) && edit(step));
      };
      const there = { ...kit, cwd: workFolder(lead), signal };
      const { host } = conversation;
      await nextStage({ kit: there, settings, lead, host, conversation, commit }, driver);
    });
  }
  // A second driver process waits here, then finds the work done.
  const patiently = { waitMs: Number.POSITIVE_INFINITY, signal: kit.signal };
  await withLock(kit, `lead ${id}`, stage, patiently);
}
