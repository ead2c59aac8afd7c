// Every wake-up passes this hook on its way in, so one that has gone stale is refused here.
// A refusal is also the only way to show an idle user a line.
import { describeError, isAdvisorError } from '@advisor-kit/core';
import type { HookResult } from '../agents/hooks.js';
import type { LastTurn } from '../agents/transcripts.js';
import { pauseLead, resumeLead, stopLead } from '../lead/lifecycle.js';
import { findLead } from '../lead/view.js';
import { reviewIsOn } from '../review/state.js';
import { advance } from './advance.js';
import { nudge } from './events.js';
import { handle } from './handle.js';
import {
  activeLead,
  asText,
  byHooks,
  changeHookState,
  collectNotices,
  ensureWaiter,
  type HookContext,
  type HookState,
  isAdvised,
  lastTurnOf,
  mainHandler,
  promptDigest,
  readHookState,
  recordIfCutShort,
  showNotices,
} from './hook-context.js';
import { statusPrompt } from './hook-host.js';
import { claimMessage, notesForPrompt, settleMessage } from './outbox.js';

type WakeUp = HookState['wakeUps'][number];

const controls = { pause: pauseLead, resume: resumeLead, stop: stopLead };
const typedControl = /^(?:advisor lead|[/$](?:[\w-]+:)?advisor-lead) (pause|resume|stop)$/;

/** Hosts escape and re-space what they carry. */
const lettersOf = (text: string) =>
  text
    .slice(0, 20_000)
    .replace(/&#?\w{2,4};|[^\p{L}\p{N}]/gu, '')
    .slice(0, 400);

function refuse({ host }: HookContext, lines: string[], otherwise: string): HookResult {
  const reason = asText(lines.length > 0 ? lines : [otherwise]);
  return { output: { ...host.refuse(reason), ...(lines.length > 0 && host.alert) } };
}

async function describeLead(context: HookContext): Promise<string> {
  const lead = await activeLead(context);
  if (!lead) return 'Nothing new.';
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
  await changeHookState(kit, session, { handedMessage: message.id });
  await handle(kit, conversation, { type: 'turn_started', prompt: message.text }, byHooks);
  return message.text;
}

/** The hook has seen the user type it, so it counts as theirs. */
async function runTypedControl(
  context: HookContext,
  verb: keyof typeof controls,
): Promise<HookResult> {
  const lines = await controls[verb]({ ...context.kit, caller: 'user' }, context.conversation).then(
    () => [],
    (error: unknown) => {
      if (!isAdvisorError(error)) throw error;
      return [describeError(error)];
    },
  );
  const text = verb === 'resume' && context.host.cannotWake && (await takeMessage(context));
  if (text)
    return { ...showNotices([...(await collectNotices(context)), text], withContext(text)) };
  return refuse(
    context,
    [...lines, ...(await collectNotices(context))],
    await describeLead(context),
  );
}

async function isStillWanted({ kit, conversation }: HookContext, wakeUp: WakeUp): Promise<boolean> {
  if (wakeUp.stale) return false;
  if (wakeUp.from === 'review') return reviewIsOn(kit);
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

async function startTurn(
  context: HookContext,
  prompt: string,
  after: string | undefined,
  ours: boolean,
) {
  const { kit, conversation, session } = context;
  // A slash command reaches the transcript in other words.
  const digest = prompt.startsWith('/') ? '' : promptDigest(prompt);
  const { wakeUps } = await changeHookState(kit, session, (current) => ({
    opened: false,
    statusPromptSent: current.statusPromptSent && context.host.enqueue !== undefined,
    promptedAfter: after ?? '',
    awaitedPrompt: ours ? undefined : digest,
    wakeUps: current.wakeUps.map((wakeUp) => ({ ...wakeUp, stale: true })),
  }));
  for (const { id } of wakeUps) {
    await settleMessage(kit, conversation, id, 'dropped', 'Another prompt came first.');
  }
  return (await handle(kit, conversation, { type: 'turn_started', prompt }, byHooks)).startedBy;
}

async function answer(context: HookContext, prompt: string, wakeUp: WakeUp | 'status' | undefined) {
  const { kit, conversation, session } = context;
  const last = await lastTurnOf(context);
  await recordIfCutShort(context, last);
  if (wakeUp === 'status') {
    const notices = await collectNotices(context, { answersStatusPrompt: true });
    return refuse(context, notices, await describeLead(context));
  }
  if (wakeUp) {
    await changeHookState(kit, session, ({ wakeUps }) => ({
      wakeUps: wakeUps.filter(({ id }) => id !== wakeUp.id),
    }));
  }
  if (wakeUp && !(await isStillWanted(context, wakeUp))) {
    await settleMessage(kit, conversation, wakeUp.id, 'unsent');
    const late = 'A message from the advisor came too late, and was left out.';
    return refuse(context, await collectNotices(context), late);
  }
  if (await isNeedlessRetry(context, prompt, last)) {
    return refuse(context, [], 'The lead has dealt with the usage limit already.');
  }
  const verb = wakeUp ? undefined : typedControl.exec(prompt.trim())?.[1];
  if (verb) return runTypedControl(context, verb as keyof typeof controls);

  const author = await startTurn(context, prompt, last?.turn.id, wakeUp !== undefined);
  if (!wakeUp) {
    // A message that a Herdr supervisor typed carries its notes already.
    const notes = author === 'user' ? await notesForPrompt(kit, conversation) : undefined;
    return showNotices(await collectNotices(context), notes ? withContext(notes) : undefined);
  }
  await settleMessage(kit, conversation, wakeUp.id, 'delivered');
  // A queued message shows as a prompt. One that a waiter's exit carried would not show at all.
  const shown = context.host.enqueue ? [] : [wakeUp.text];
  return showNotices([...(await collectNotices(context)), ...shown]);
}

export const onPrompt = mainHandler(async (context) => {
  const { kit, host, session, payload } = context;
  const prompt = String(payload.prompt ?? '');
  const unwrapped = host.unwrap?.(prompt);
  const says = (text: string) =>
    unwrapped !== undefined && lettersOf(unwrapped) === lettersOf(text);
  const { wakeUps } = await readHookState(kit, session);
  const wakeUp = says(statusPrompt) ? 'status' : wakeUps.findLast(({ text }) => says(text));
  const advised = await isAdvised(context);
  if (!advised && !wakeUp) return showNotices(await collectNotices(context));
  const result = await answer(context, prompt, wakeUp);
  if (advised) await ensureWaiter(context);
  return result;
});
