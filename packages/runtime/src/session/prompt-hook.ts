// Every wake-up passes this hook on its way in, which makes it the last look: one that has gone
// stale is refused here, and a refusal is also the only way to show an idle user a line.
import { describeError, isAdvisorError } from '@advisor-kit/core';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import type { HookResult } from '../agents/hooks.js';
import type { LastTurn } from '../agents/transcripts.js';
import { pauseLead, resumeLead, stopLead } from '../lead/lifecycle.js';
import { findLead } from '../lead/view.js';
import { reviewIsOn } from '../review/state.js';
import { advance } from './advance.js';
import { nudge } from './events.js';
import { handle } from './handle.js';
import {
  asText,
  byHooks,
  changeHookState,
  collectNews,
  ensureWaiter,
  flow,
  type HookContext,
  type HookState,
  isActive,
  isAdvised,
  lastTurnOf,
  promptMark,
  readHookState,
  recordIfCutShort,
  showing,
} from './hook-context.js';
import { claimMessage, notesForPrompt, settleMessage } from './outbox.js';

type Wake = HookState['wakes'][number];

const controls = { pause: pauseLead, resume: resumeLead, stop: stopLead };
const typedControl = /^(?:advisor lead|[/$](?:[\w-]+:)?advisor-lead) (pause|resume|stop)$/;

/** Hosts escape and re-space what they carry. */
const gist = (text: string) =>
  text
    .slice(0, 20_000)
    .replace(/&#?\w{2,4};|[^\p{L}\p{N}]/gu, '')
    .slice(0, 400);

function refuse({ host }: HookContext, lines: string[], otherwise: string): HookResult {
  const reason = asText(lines.length > 0 ? lines : [otherwise]);
  return { output: { ...host.refuse(reason), ...(lines.length > 0 && host.alert) } };
}

async function allIsWell({ kit, conversation }: HookContext): Promise<string> {
  const lead = await findLead(kit, conversation);
  if (!isActive(lead)) return 'Nothing new.';
  return lead.state === 'leading' ? 'The lead goes on.' : lead.reason;
}

const withContext = (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext },
});

/** The lead's next message, for the prompt that is being submitted to carry. */
async function takeMessage({
  kit,
  conversation,
  session,
}: HookContext): Promise<string | undefined> {
  await nudge(kit, conversation);
  const next = await advance(kit, conversation, byHooks);
  const message =
    next.kind === 'deliver' && (await claimMessage(kit, conversation, next.message.id));
  if (!message) return undefined;
  await changeHookState(kit, session, { handed: message.id });
  await handle(kit, conversation, { type: 'turn_started', prompt: message.text }, byHooks);
  return message.text;
}

/** The hook has seen the user type it, so it counts as theirs. */
async function control(context: HookContext, verb: keyof typeof controls): Promise<HookResult> {
  const lines = await controls[verb]({ ...context.kit, caller: 'user' }, context.conversation).then(
    () => [],
    (error: unknown) => {
      if (!isAdvisorError(error)) throw error;
      return [describeError(error)];
    },
  );
  const text = verb === 'resume' && context.host.cannotWake && (await takeMessage(context));
  if (text) return { ...showing([...(await collectNews(context)), text], withContext(text)) };
  return refuse(context, [...lines, ...(await collectNews(context))], await allIsWell(context));
}

async function isStillWanted({ kit, conversation }: HookContext, wake: Wake): Promise<boolean> {
  if (wake.stale) return false;
  if (wake.from === 'review') return reviewIsOn(kit);
  const lead = await findLead(kit, conversation);
  return (
    lead?.state === 'leading' || (lead?.state === 'held' && lead.hold?.cause === 'undelivered')
  );
}

/** It comes a minute or two after the reset, when the worker may be waiting for the user's word. */
async function isNeedlessRetry(context: HookContext, prompt: string, last?: LastTurn) {
  if (!context.host.isRetry?.(prompt)) return false;
  const lead = await findLead(context.kit, context.conversation);
  return lead !== undefined && (last?.turn.ending !== 'usage_limit' || lead.state === 'paused');
}

async function admit(
  context: HookContext,
  prompt: string,
  after: string | undefined,
  ours: boolean,
) {
  const { kit, conversation, session } = context;
  // A slash command reaches the transcript in other words.
  const mark = prompt.startsWith('/') ? '' : promptMark(prompt);
  const { wakes } = await changeHookState(kit, session, (current) => ({
    opened: false,
    rung: current.rung && context.host.enqueue !== undefined,
    promptedAfter: after ?? '',
    awaited: ours ? undefined : mark,
    wakes: current.wakes.map((wake) => ({ ...wake, stale: true })),
  }));
  for (const { id } of wakes) {
    await settleMessage(kit, conversation, id, 'dropped', 'Another prompt came first.');
  }
  return (await handle(kit, conversation, { type: 'turn_started', prompt }, byHooks)).startedBy;
}

async function answer(context: HookContext, prompt: string, wake: Wake | 'doorbell' | undefined) {
  const { kit, conversation, session } = context;
  const last = await lastTurnOf(context);
  await recordIfCutShort(context, last);
  if (wake === 'doorbell') {
    const news = await collectNews(context, { answersDoorbell: true });
    return refuse(context, news, await allIsWell(context));
  }
  if (wake) {
    await changeHookState(kit, session, ({ wakes }) => ({
      wakes: wakes.filter(({ id }) => id !== wake.id),
    }));
  }
  if (wake && !(await isStillWanted(context, wake))) {
    await settleMessage(kit, conversation, wake.id, 'unsent');
    const late = 'A message from the advisor came too late, and was left out.';
    return refuse(context, await collectNews(context), late);
  }
  if (await isNeedlessRetry(context, prompt, last)) {
    return refuse(context, [], 'The lead has dealt with the usage limit already.');
  }
  const verb = wake ? undefined : typedControl.exec(prompt.trim())?.[1];
  if (verb) return control(context, verb as keyof typeof controls);

  const author = await admit(context, prompt, last?.turn.id, wake !== undefined);
  if (!wake) {
    // A message that a Herdr supervisor typed carries its notes already.
    const notes = author === 'user' ? await notesForPrompt(kit, conversation) : undefined;
    return showing(await collectNews(context), notes ? withContext(notes) : undefined);
  }
  await settleMessage(kit, conversation, wake.id, 'delivered');
  // A queued message shows as a prompt. One that a waiter's exit carried would not show at all.
  const shown = context.host.enqueue ? [] : [wake.text];
  return showing([...(await collectNews(context)), ...shown]);
}

export const onPrompt = flow(async (context) => {
  const { kit, host, session, payload } = context;
  const prompt = String(payload.prompt ?? '');
  const unwrapped = host.unwrap(prompt);
  const says = (text: string) => unwrapped !== undefined && gist(unwrapped) === gist(text);
  const { wakes } = await readHookState(kit, session);
  const wake = says(hookRules.doorbell) ? 'doorbell' : wakes.findLast(({ text }) => says(text));
  const advised = await isAdvised(context);
  if (!advised && !wake) return showing(await collectNews(context));
  const result = await answer(context, prompt, wake);
  if (advised) await ensureWaiter(context);
  return result;
});
