// The slow part of a step. No lock on the state is held meanwhile, so each result is stored only if
// the lead's epoch is still the one that the step began in.
import { oneLine } from '@advisor-kit/core';
import { bySeverity } from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { recentAdvice } from '../consult/recent-advice.js';
import { placeNote } from '../review/locate.js';
import { hasNotesBeforeFinish } from '../review/queue.js';
import { changeLead } from '../session/change.js';
import type { DriverOptions } from '../session/events.js';
import { keyOf, readConversation } from '../session/store.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { abortWhen } from '../system/poll.js';
import { describeChecks, runChecks } from '../workspace/checks.js';
import { snapshotFingerprint, snapshotIfAble } from '../workspace/follow.js';
import { cleanText } from '../workspace/tool-calls.js';
import { askForVerdict, holdForFailure, noteAdvisor } from './ask.js';
import { applyVerdict, claimsFinished, keepVerdict, yieldsToSuggestion } from './decide.js';
import { gatherEvidence, weakenedInRun, weakenedTests, workFolder } from './evidence.js';
import { keepChecks } from './finishing.js';
import { rereadTasks } from './refresh.js';
import { riskFinder } from './risks.js';
import type { Lead, Verdict } from './state.js';
import { addEvent, type LeadStep } from './step.js';
import { activeTask, taskName } from './tasks.js';
import { countProgress, holdIfStalled } from './turns.js';

interface TurnContext {
  /** Works in the worker's worktree, and aborts when the step goes stale. */
  kit: Kit;
  settings: Settings;
  lead: Lead;
  open: NonNullable<Lead['open']>;
  commit(edit: (step: LeadStep) => void): Promise<void>;
}

const factsOf = (settings: Settings) => ({
  findRisks: riskFinder(settings),
  checkRetries: settings['lead.checkRetries'],
});

const nameOfWork = (lead: Lead) => {
  const task = activeTask(lead);
  return task ? taskName(task) : 'the goal';
};

/** A run's turn is checked before anyone is paid to read it. */
async function checkFirst({ kit, settings, lead, commit }: TurnContext) {
  kit.progress(`Checks: ${oneLine(lead.checks.join('; '), 200)}`);
  const checks = await runChecks(kit, settings, {
    commands: lead.checks,
    journal: { mode: 'lead', run: lead.id, task: activeTask(lead)?.id },
  });
  await commit((step) => {
    step.lead.lastCheck = describeChecks(checks, nameOfWork(step.lead));
    keepChecks(step, { ...factsOf(settings), checks });
  });
}

/** Gives each note its line, or marks it as unfounded. */
async function withPlacedNotes({ kit, settings }: TurnContext, verdict: Verdict, shown: string) {
  if (!verdict.notes) return verdict;
  const evidence = { text: shown, at: kit.now().toISOString() };
  const notes = verdict.notes.toSorted(bySeverity).slice(0, leadRules.limits.taskNotes);
  return {
    ...verdict,
    notes: await Promise.all(notes.map((it) => placeNote(kit, settings, evidence, it))),
  };
}

/** Takes the place of a finish. The notes themselves join its message in the outbox. */
const notYet = ({ notes }: Verdict): Verdict => {
  const { beforeFinish } = reviewRules;
  return { action: 'doubt', text: beforeFinish, reason: beforeFinish, notes };
};

/** Leaves out what another worker in the same project is known to have asked. */
async function consultsOf({ kit, lead }: TurnContext, { session }: Conversation) {
  const consults = await recentAdvice(kit, lead.startedAt);
  const askers = await Promise.all(
    consults.map(({ askedBy }) => Promise.all(askedBy.map((name) => keyOf(kit, name)))),
  );
  return consults.filter((_, at) => askers[at]?.length === 0 || askers[at]?.includes(session));
}

async function lateSuggestion({ kit, open }: TurnContext, driving: DriverOptions) {
  const text = open.turn.suggestion ? undefined : await driving.suggestion?.();
  return text && cleanText(kit, text, leadRules.window.prompt);
}

async function getVerdict(
  thinking: TurnContext,
  conversation: Conversation,
  driving: DriverOptions,
) {
  const { host } = conversation;
  const { kit, settings, lead, open, commit } = thinking;
  if (lead.run) kit.progress('The advisor is reading the change');
  const { evidence, now, from } = await gatherEvidence(kit, settings, lead);
  evidence.consults = await consultsOf(thinking, conversation);
  const asked = await askForVerdict(kit, settings, { lead, turn: open.turn, host, evidence });
  const shown = `${evidence.text}\n${open.turn.reply}\n${lead.lastCheck ?? ''}`;
  if ('verdict' in asked) asked.verdict = await withPlacedNotes(thinking, asked.verdict, shown);
  if ('verdict' in asked && !lead.run && claimsFinished(lead, asked.verdict)) {
    const look = { work: evidence, advisor: asked.advisor };
    if (await hasNotesBeforeFinish(kit, settings, conversation, look))
      asked.verdict = notYet(asked.verdict);
  }
  const mayYield = 'verdict' in asked && yieldsToSuggestion(asked.verdict);
  const suggestion = mayYield && (await lateSuggestion(thinking, driving));
  if (asked.advisor.fallback && !lead.advisor?.fallback) kit.warn(asked.advisor.reason);
  await commit((step) => {
    noteAdvisor(step, asked.advisor);
    countProgress(step, snapshotFingerprint(now));
    step.lead.taskBase = from ?? step.lead.taskBase;
    Object.assign(step.lead.open ?? {}, {
      gaps: evidence.gaps,
      flagged: evidence.weakened ? true : undefined,
    });
    if (suggestion && step.lead.open) {
      // With no verdict stored the turn is judged again, and only once, as it now has a suggestion.
      step.lead.open.turn.suggestion = suggestion;
      addEvent(step, 'late_suggestion', `The worker now suggests "${suggestion}".`);
    } else if ('verdict' in asked) keepVerdict(step, asked.verdict);
    else holdForFailure(step, asked.failure);
  });
}

function flag(step: LeadStep, flags: string[], task: number | undefined): void {
  const fresh = flags.filter((it) => !step.lead.testFlags.includes(it));
  step.lead.testFlags = flags;
  if (fresh.length > 0) addEvent(step, 'tests_flagged', fresh.join('; '), { task, flags: fresh });
}

/** A run knows its checks and its change already. Any other lead finds them out at a finish. */
async function findFacts({ kit, settings, lead, open }: TurnContext, finishing: boolean) {
  if (lead.run) {
    const weakened = open.flagged ? await weakenedInRun(kit, settings, lead.run) : [];
    return { checks: open.checks, weakened, changed: (lead.run.work?.fileCount ?? 0) > 0 };
  }
  const isChecked = finishing && lead.checks.length > 0;
  const checks = isChecked
    ? await runChecks(kit, settings, {
        commands: lead.checks,
        journal: { mode: 'lead', run: lead.id, task: open.verdict?.task },
      })
    : undefined;
  const flags = finishing ? await weakenedTests(kit, settings, lead) : undefined;
  const now = activeTask(lead) && (await snapshotIfAble(kit, settings));
  return { checks, flags, now, changed: now && lead.taskBase && now.tree !== lead.taskBase.tree };
}

async function carryOut(thinking: TurnContext) {
  const { settings, lead, open, commit } = thinking;
  const { verdict, gaps = [] } = open;
  const finishing = verdict !== undefined && claimsFinished(lead, verdict);
  const task = verdict?.task;
  const { flags, now, ...facts } = await findFacts(thinking, finishing);
  const takeTasks = await rereadTasks(lead);
  await commit((step) => {
    if (!takeTasks(step) || step.lead.state !== 'leading') return;
    // The list changed under the step so that it now ends the run: it must be checked first.
    if (verdict && !finishing && claimsFinished(step.lead, verdict)) return;
    if (flags) flag(step, flags, task);
    if (finishing && gaps.length > 0) {
      addEvent(step, 'not_shown', `The advisor did not see ${gaps.join('; ')}.`, { task, gaps });
    }
    const held = activeTask(step.lead);
    if (held && finishing) held.gaps = gaps.length > 0 ? gaps : undefined;
    if (facts.checks) step.lead.lastCheck = describeChecks(facts.checks, nameOfWork(step.lead));
    applyVerdict(step, { ...factsOf(settings), ...facts });
    if (held && held.state !== 'active') step.lead.taskBase = now;
    holdIfStalled(step);
  });
}

/** Takes the open turn one stage on: to a run's checks, to its verdict, or to what follows. */
export async function judgeTurn(
  kit: Kit,
  settings: Settings,
  conversation: Conversation,
  id: string,
  driving: DriverOptions,
) {
  async function stage(): Promise<void> {
    const stored = await readConversation(kit, conversation);
    const lead = stored?.lead;
    if (!stored || lead?.id !== id || lead.state !== 'leading' || !lead.open) return;
    const { open } = lead;
    const isCurrent = (now: Lead | undefined) => now?.id === id && now.epoch === lead.epoch;
    const isStale = async () => !isCurrent((await readConversation(kit, conversation))?.lead);

    await abortWhen(kit, isStale, async (signal) => {
      const commit = async (edit: (step: LeadStep) => void) => {
        if (signal.aborted) return;
        await changeLead(kit, conversation, (step) => isCurrent(step.lead) && edit(step));
      };
      const there = { ...kit, cwd: workFolder(lead), signal };
      const thinking = { kit: there, settings, lead, open, commit };
      if (open.verdict) await carryOut(thinking);
      else if (lead.run && lead.checks.length > 0 && !open.checks) await checkFirst(thinking);
      else await getVerdict(thinking, stored.conversation, driving);
    });
  }
  // A second driver process waits here, then finds the work done.
  const patiently = { waitMs: Number.POSITIVE_INFINITY, signal: kit.signal };
  await withLock(kit, `lead ${id}`, stage, patiently);
}
