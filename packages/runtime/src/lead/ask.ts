// The lead's two questions to its advisor: the verdict on a turn, and the risk of a task.
import { oneLine } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { raisedNoteSchema, readNotes } from '@advisor-kit/core/notes';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import type { Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { type Answer, ask } from '../advisor/ask.js';
import type { Advisor, CallFailure } from '../advisor/call.js';
import type { AdvisorPreference } from '../advisor/choose.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { limitsOf } from './controls.js';
import { risksOfTask } from './hand-out.js';
import { type LeadEvidence, leadBrief, leadPrompt, riskPrompt } from './prompt.js';
import { noRisk, riskIds } from './risks.js';
import { actionNames, type Lead, paneDriver, type Task, type Verdict } from './state.js';
import { addEvent, type LeadStep, startWaiting } from './step.js';
import { activeTask, othersCanMove } from './tasks.js';
import { waitAndRetry, waitForQuota } from './turns.js';
import { noReason, resumeCommand } from './wording.js';

const { limits } = leadRules;
const callsPerTurn = 2;

const riskSchema = z.enum([...riskIds, noRisk]).optional();

const replySchema = z.object({
  action: z.enum(actionNames),
  text: z.string().trim().max(limits.text).optional(),
  reason: z.string().optional(),
  approves: z.string().optional(),
  items: z.array(z.int()).optional(),
  task: z.int().optional(),
  blocks: z.array(z.int()).optional(),
  notes: z.array(raisedNoteSchema).optional(),
  risk: riskSchema,
});

type Reply = z.infer<typeof replySchema>;

const wordsOf = (text: string) =>
  ` ${text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ')} `;
const numbersIn = (text: string) => (text.match(/\b\d+\b/g) ?? []).map(Number);

/** The trigger without the quotes and the full stop that an advisor may put around it. */
const bareWord = (text = '') => text.replace(/^["'`“*]{1,9}|["'`”*.!]{1,9}$/g, '');

/** A number that the file gives to the active task means that task, as does none. */
function taskMeant(lead: Pick<Lead, 'tasks'>, { task }: Reply): Task | undefined {
  const active = activeTask(lead);
  const isActive = task === undefined || task === Number(active?.label?.replace(/^\D+/, ''));
  return isActive ? active : lead.tasks.find(({ id }) => id === task);
}

function listFault(lead: Pick<Lead, 'tasks'>, reply: Reply): string | undefined {
  const { action, blocks = [] } = reply;
  if (lead.tasks.length === 0) return `${action} needs the user's task list, and there is none.`;
  const task = taskMeant(lead, reply);
  if (!task) return `${action} needs "task": the number of a task in the user's list.`;
  const { kind } = task.status;
  if (kind !== 'open' && kind !== 'active') return `Task ${task.id} is ${kind} already.`;
  if (action === 'finished' && kind !== 'active') {
    return `Task ${task.id} is not in hand, so it cannot be finished. Leave "task" out to mean the task in hand.`;
  }
  const isKnown = (blocked: number) => lead.tasks.some(({ id }) => id === blocked);
  return blocks.every(isKnown)
    ? undefined
    : `"blocks" may hold only numbers of tasks in the user's list.`;
}

/**
 * What the advisor is told when its reply does not fit the turn. Code checks only that a word or a
 * number is there. Whether the worker offered it is for the advisor to judge.
 */
export function faultOf(lead: Pick<Lead, 'tasks'>, turn: Turn, reply: Reply): string | undefined {
  const { action, text = '' } = reply;
  if (action === 'finished' || action === 'park') return listFault(lead, reply);
  if (action === 'suggestion' && !turn.suggestion?.trim()) return 'No suggestion is on screen.';
  if (leadRules.actionsWithText.includes(action) && !text) return `${action} needs a text.`;
  if (action === 'trigger') {
    // A host would run a word that starts with a sign such as / or ! as a command.
    const isWord = /^[\p{L}\p{N}][\p{L}\p{N}' -]{0,40}$/u.test(bareWord(text));
    if (isWord && wordsOf(turn.reply).includes(wordsOf(text))) return undefined;
    return "The worker's last message does not offer that word as a trigger.";
  }
  if (action !== 'tasks') return undefined;
  const listed = [...numbersIn(turn.reply), activeTask(lead)?.id];
  const missing = (reply.items ?? numbersIn(text)).find((it) => !listed.includes(it));
  if (missing === undefined) return undefined;
  return `The worker's last message lists no task ${missing}. Give the numbers that you pick as "items".`;
}

function toVerdict(lead: Lead, reply: Reply): Verdict {
  const { action, text, risk, blocks, notes } = reply;
  const short = (words: string) => oneLine(words, limits.reason);
  const isAboutTask = action === 'finished' || action === 'park';
  return {
    action,
    text: (action === 'trigger' ? bareWord(text) : text) || undefined,
    reason: short(reply.reason || text || noReason),
    approves: reply.approves && short(reply.approves),
    task: isAboutTask ? taskMeant(lead, reply)?.id : undefined,
    blocks: action === 'park' ? blocks : undefined,
    notes: notes && readNotes(notes),
    risk,
  };
}

export function pairingRequestOf(
  lead: Pick<Lead, 'choice' | 'worker'>,
  host: string,
): AdvisorPreference {
  const family = agentOf(host)?.family;
  return { choice: lead.choice, worker: { ...lead.worker, family: lead.worker.family ?? family } };
}

export function runCapsOf(lead: Lead, settings: Settings) {
  const { tokens, dollars } = limitsOf(lead, settings);
  // Only the user can set more turns than the config does, and those turns need their calls.
  const { turns = 0 } = lead.limits;
  const raised = turns > settings['lead.maxTurns'] ? (turns + 1) * callsPerTurn : 0;
  return { tokens, dollars, calls: Math.max(settings['budget.run.calls'], raised) };
}

export interface LeadContext {
  kit: Kit;
  settings: Settings;
  lead: Lead;
  host: string;
}

const callOf = ({ kit, settings, lead, host }: LeadContext, turn?: string) => ({
  ...pairingRequestOf(lead, host),
  mode: 'lead' as const,
  run: lead.id,
  runCaps: runCapsOf(lead, settings),
  timeoutMs: settings['lead.timeoutSeconds'] * 1000,
  maxToolCalls: settings['lead.maxToolCalls'],
  async onRefused(text: string, reply?: string) {
    const data = { turn, reply: reply && oneLine(reply, 500) };
    await record(kit, { mode: 'lead', run: lead.id, event: 'verdict_refused', text, data });
  },
});

/**
 * A hold that would keep other tasks waiting is questioned once. It stands unless the second call
 * gives a verdict.
 */
export async function askForVerdict(
  context: LeadContext,
  turn: Turn,
  evidence: LeadEvidence,
): Promise<Answer<Verdict>> {
  const { kit, settings, lead } = context;
  let questioned: Reply | undefined;
  // A pane's advisor may search the web when it answers a consult, and so it may when it leads.
  const web = mayUseWeb(settings, lead.driver.kind === paneDriver ? 'interactive' : 'headless');
  const answer = await ask(
    kit,
    { ...settings, web },
    {
      ...callOf(context, turn.id),
      brief: leadBrief(lead),
      prompt: leadPrompt(lead, turn, evidence),
      schema: replySchema,
      check(reply) {
        const stopsOthers = reply.action === 'hold' && othersCanMove(lead.tasks);
        if (questioned || !stopsOthers) return faultOf(lead, turn, reply);
        questioned = reply;
        return `It was a hold: "${reply.reason}" ${leadRules.holdQuestion}`;
      },
    },
  );
  if (answer.ok) return { ...answer, value: toVerdict(lead, answer.value) };
  return questioned ? { ...answer, ok: true, value: toVerdict(lead, questioned) } : answer;
}

export const askAboutRisk = (context: LeadContext, task: Task) =>
  ask(context.kit, context.settings, {
    ...callOf(context),
    brief: leadRules.taskRiskBrief,
    prompt: riskPrompt(context.lead, task, risksOfTask(context.lead, task)),
    schema: z.object({ reason: z.string(), risk: riskSchema }),
  });

/** Tells the user when the pairing changes: to a fallback, and back after the reset. */
export function noteAdvisor(step: LeadStep, { via, model, fallback, reason }: Advisor): void {
  const old = step.lead.advisor;
  if (old?.via === via && old.model === model) return;
  step.lead.advisor = { via, model, fallback };
  addEvent(step, 'advisor', `${model} via ${via}. ${reason}`, { via, model, fallback });
}

export function waitAfterFailure(step: LeadStep, failure: CallFailure): void {
  const { message, remedy, resetsAt } = failure;
  const code = failure.code.startsWith('budget_') ? failure.code : `advisor_${failure.code}`;
  if (failure.code === 'usage_limit') waitForQuota(step, 'advisor', resetsAt);
  else if (failure.code === 'unreadable_reply') {
    const text = `${message} Reply to the worker yourself, or ask again with \`${resumeCommand}\`.`;
    startWaiting(step, { cause: 'stated', code: 'bad_verdict', text });
  } else if (code === 'budget_day' || code === 'budget_fallback') {
    // The day's caps start again at local midnight.
    const until = new Date(new Date(step.now).setHours(24, 0, 0, 0)).toISOString();
    startWaiting(step, { cause: 'day_cap', code, detail: `${message} ${remedy}`, until });
  } else if (leadRules.passingFailures.includes(failure.code)) waitAndRetry(step, code, message);
  else startWaiting(step, { cause: 'stated', code, text: `${message} ${remedy}` });
}
