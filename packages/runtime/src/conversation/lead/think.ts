// The slow part of a step. No lock on the state is held meanwhile, so each result is stored only if
// the lead's epoch is still the one that the step began in.
import {
  applyVerdict,
  claimsFinished,
  holdIfStalled,
  inHand,
  keepVerdict,
  type Lead,
  type LeadStep,
  note,
  taskName,
  weighProgress,
} from '@advisor-kit/core/lead';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { askForVerdict, holdForFailure, noteAdvisor } from '../../modes/lead/ask.js';
import { describeChecks, runChecks } from '../../modes/lead/checks.js';
import { gatherEvidence, weakenedTests, workFolder } from '../../modes/lead/evidence.js';
import { rereadTasks } from '../../modes/lead/refresh.js';
import { riskFinder } from '../../modes/lead/risks.js';
import type { Kit } from '../../platform/kit.js';
import { withLock } from '../../platform/store/lock.js';
import { abortWhen } from '../../platform/store/watch.js';
import { progressMark, snapshotIfAble } from '../../workspace/follow.js';
import { changeLead } from '../change.js';
import { readConversation } from '../store.js';

interface Thinking {
  /** Works in the worker's worktree, and aborts when the step goes stale. */
  kit: Kit;
  settings: Settings;
  lead: Lead;
  open: NonNullable<Lead['open']>;
  commit(edit: (step: LeadStep) => void): Promise<void>;
}

async function getVerdict({ kit, settings, lead, open, commit }: Thinking, host: string) {
  const { evidence, now, from } = await gatherEvidence(kit, settings, lead);
  const asked = await askForVerdict(kit, settings, { lead, turn: open.turn, host, evidence });
  if (asked.advisor.fallback && !lead.advisor?.fallback) kit.warn(asked.advisor.reason);
  await commit((step) => {
    noteAdvisor(step, asked.advisor);
    weighProgress(step, progressMark(now));
    step.lead.taskBase = from ?? step.lead.taskBase;
    if (step.lead.open) step.lead.open.gaps = evidence.gaps;
    if ('verdict' in asked) keepVerdict(step, asked.verdict);
    else holdForFailure(step, asked.failure);
  });
}

function flag(step: LeadStep, flags: string[], task: number | undefined): void {
  const fresh = flags.filter((it) => !step.lead.testFlags.includes(it));
  step.lead.testFlags = flags;
  if (fresh.length > 0) note(step, 'tests_flagged', fresh.join('; '), { task, flags: fresh });
}

async function carryOut({ kit, settings, lead, open: { verdict, gaps = [] }, commit }: Thinking) {
  const finishing = verdict !== undefined && claimsFinished(lead, verdict);
  const task = verdict?.task;
  const checks =
    finishing && lead.checks.length > 0
      ? await runChecks({ kit, settings, lead, task })
      : undefined;
  const flags = finishing ? await weakenedTests(kit, settings, lead) : undefined;
  const now = inHand(lead) && (await snapshotIfAble(kit, settings));
  const takeTasks = await rereadTasks(lead);
  await commit((step) => {
    if (!takeTasks(step) || step.lead.state !== 'leading') return;
    // The list changed under the step so that it now ends the run: it must be checked first.
    if (verdict && !finishing && claimsFinished(step.lead, verdict)) return;
    if (flags) flag(step, flags, task);
    if (finishing && gaps.length > 0) {
      note(step, 'not_shown', `The advisor did not see ${gaps.join('; ')}.`, { task, gaps });
    }
    const held = inHand(step.lead);
    if (checks) step.lead.lastCheck = describeChecks(checks, held ? taskName(held) : 'the goal');
    const checkRetries = settings['lead.checkRetries'];
    applyVerdict(step, { findRisks: riskFinder(settings), checkRetries, checks });
    if (held && held.state !== 'active') step.lead.taskBase = now;
    holdIfStalled(step);
  });
}

/** Takes the open turn one stage on: to its verdict, or from its verdict to what follows. */
export async function think(kit: Kit, settings: Settings, conversation: Conversation, id: string) {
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
      await (open.verdict ? carryOut(thinking) : getVerdict(thinking, stored.conversation.host));
    });
  }
  // A second driver process waits here, then finds the work done.
  const patiently = { waitMs: Number.POSITIVE_INFINITY, signal: kit.signal };
  await withLock(kit, `lead ${id}`, stage, patiently);
}
