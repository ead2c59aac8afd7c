import { oneLine } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Settings } from '@advisor-kit/core/settings';
import type { Turn } from '@advisor-kit/core/turn';
import { askAdvisor } from '../advisor/ask.js';
import type { Advisor, CallFailure } from '../advisor/call.js';
import type { AdvisorPreference } from '../advisor/choose.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { type LeadEvidence, leadBrief, leadPrompt, retryPrompt, runBrief } from './prompt.js';
import { failureCause, type Lead, type Verdict } from './state.js';
import { addEvent, hold, type LeadStep, limitsOf, resumeCommand } from './step.js';
import { othersCanMove } from './tasks.js';
import { holdAndRetry, holdForQuota, holdUntilMidnight } from './turns.js';
import { checkedVerdict, verdictReplySchema } from './verdict.js';

export type Asked = { advisor: Advisor } & ({ verdict: Verdict } | { failure: CallFailure });

const callsPerTurn = 2;

export function pairingRequestOf(
  lead: Pick<Lead, 'choice' | 'worker'>,
  host: string,
): AdvisorPreference {
  const family = advisorRules.agentMarks.find((mark) => mark.host === host)?.family;
  return { choice: lead.choice, worker: { ...lead.worker, family: lead.worker.family ?? family } };
}

export function runCapsOf(lead: Lead, settings: Settings) {
  const { tokens, dollars } = limitsOf(lead, settings);
  // Only the user can set more turns than the config does, and those turns need their calls.
  const { turns = 0 } = lead.limits;
  const raised = turns > settings['lead.maxTurns'] ? (turns + 1) * callsPerTurn : 0;
  // A run's ledger counts each turn of its worker as a call too.
  const workerCalls = lead.run ? lead.turns : 0;
  return { tokens, dollars, calls: Math.max(settings['budget.run.calls'], raised) + workerCalls };
}

/**
 * One call, and one more if the reply fails its check, the look at the code ran too long, or a hold
 * would keep other tasks waiting. Such a hold stands unless the second call gives a verdict.
 */
export async function askForVerdict(
  kit: Kit,
  settings: Settings,
  { lead, turn, host, evidence }: { lead: Lead; turn: Turn; host: string; evidence: LeadEvidence },
): Promise<Asked> {
  const first = leadPrompt(lead, turn, evidence);
  const call = {
    ...pairingRequestOf(lead, host),
    mode: 'lead',
    run: lead.id,
    runCaps: runCapsOf(lead, settings),
    brief: lead.run ? runBrief() : leadBrief(lead.taskFile !== undefined),
    schema: verdictReplySchema,
    timeoutMs: settings['lead.timeoutSeconds'] * 1000,
    maxToolCalls: settings['lead.maxToolCalls'],
  };
  let again: { prompt: string; tools?: 'none' } | undefined;
  let held: Asked | undefined;
  for (;;) {
    const result = await askAdvisor(kit, settings, { ...call, prompt: first, ...again });
    const { advisor } = result;
    const code = result.ok ? undefined : result.failure.code;
    if (!result.ok && (again || (code !== 'tool_limit' && code !== 'empty_reply'))) {
      return held ?? { advisor, failure: result.failure };
    }
    const reading = result.ok
      ? checkedVerdict(result.text, turn, lead)
      : { fault: result.failure.message };
    if ('verdict' in reading) {
      const asked = { advisor, verdict: reading.verdict };
      const stopsOthers = asked.verdict.action === 'hold' && !lead.run && othersCanMove(lead.tasks);
      if (again || !stopsOthers) return asked;
      held = asked;
    }

    const fault =
      'fault' in reading
        ? reading.fault
        : `It was a hold: "${reading.verdict.reason}" ${leadRules.holdQuestion}`;
    const data = { turn: turn.id, reply: result.ok ? oneLine(result.text, 500) : undefined };
    await record(kit, { mode: 'lead', run: lead.id, event: 'verdict_refused', text: fault, data });
    if (again) {
      const message = `The advisor twice gave no valid verdict. ${fault}`;
      const remedy = `${lead.run ? 'Choose another advisor with --model' : 'Reply to the worker yourself'}, or ask again with \`${resumeCommand(lead)}\`.`;
      return held ?? { advisor, failure: { code: 'bad_verdict', message, remedy } };
    }
    again = { prompt: retryPrompt(first, fault), ...(code === 'tool_limit' && { tools: 'none' }) };
  }
}

/** Tells the user when the pairing changes: to a fallback, and back after the reset. */
export function noteAdvisor(step: LeadStep, { via, model, fallback, reason }: Advisor): void {
  const old = step.lead.advisor;
  if (old?.via === via && old.model === model) return;
  step.lead.advisor = { via, model, fallback };
  addEvent(step, 'advisor', `${model} via ${via}. ${reason}`, { via, model, fallback });
}

export function holdForFailure(step: LeadStep, failure: CallFailure): void {
  const { code, message, remedy, resetsAt } = failure;
  const isOwn = code === 'bad_verdict' || code.startsWith('budget_');
  const cause = failureCause(isOwn ? code : `advisor_${code}`);
  if (code === 'usage_limit') holdForQuota(step, 'advisor', resetsAt);
  else if (code === 'budget_day' || code === 'budget_fallback')
    holdUntilMidnight(step, cause, `${message} ${remedy}`);
  else if (leadRules.passingFailures.includes(code)) holdAndRetry(step, cause, message);
  else hold(step, { cause, reason: `${message} ${remedy}` });
}
