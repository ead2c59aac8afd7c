// Every wake-up passes this hook on its way in, so one that has gone stale is refused here.
// A refusal is also the only way to show an idle user a line.
import { describeError, isAdvisorError } from '@advisor-kit/core';
import type { HookResult } from '../agents/hooks.js';
import type { LastTurn } from '../agents/transcripts.js';
import { pauseLead, resumeLead, stopLead } from '../lead/lifecycle.js';
import { reviewIsOn } from '../review/state.js';
import { nudge } from './events.js';
import {
  type HookContext,
  type HookState,
  mainHandler,
  noticeText,
  promptDigest,
  showNotices,
} from './hook-context.js';
import { authorOfPrompt, findHostProcess, statusPrompt } from './hook-host.js';
import { notesForPrompt } from './outbox.js';
import { typedCommandPattern } from './typed-commands.js';

type WakeUp = HookState['wakeUps'][number];

const controls = { pause: pauseLead, resume: resumeLead, stop: stopLead };
const typedControl =
  /^(?:advisor lead|[/$](?:[\w-]+:)?advisor-lead) (pause|resume|stop)(?: (lead-\w+))?$/;

/** Hosts escape and re-space what they carry. */
const lettersOf = (text: string) =>
  text
    .slice(0, 20_000)
    .replace(/&#?\w{2,4};|[^\p{L}\p{N}]/gu, '')
    .slice(0, 400);

function refuse({ host }: HookContext, lines: string[], otherwise: string): HookResult {
  const reason = noticeText(lines.length > 0 ? lines : [otherwise]);
  return { output: { ...host.refuse(reason), ...(lines.length > 0 && host.alert) } };
}

async function describeLead(hook: HookContext): Promise<string> {
  const lead = await hook.activeLead();
  if (!lead) return 'Nothing new.';
  return lead.state === 'leading' ? 'The lead goes on.' : lead.reason;
}

const withContext = (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext },
});

/** The lead's next message, for the prompt that is being submitted to carry. */
async function takeMessage(hook: HookContext): Promise<string | undefined> {
  await nudge(hook.kit, hook.conversation);
  const next = await hook.advance();
  const message = next.kind === 'deliver' && (await hook.claim(next.message.id));
  if (!message) return undefined;
  await hook.changeState({ handedMessage: message.id });
  await hook.handle({ type: 'turn_started', prompt: message.text });
  return message.text;
}

async function runTypedControl(
  hook: HookContext,
  verb: keyof typeof controls,
): Promise<HookResult> {
  const caller = authorOfPrompt(hook.host, hook.kit, findHostProcess());
  const lines = await controls[verb]({ ...hook.kit, caller }, hook.conversation).then(
    () => [],
    (error: unknown) => {
      if (!isAdvisorError(error)) throw error;
      return [describeError(error)];
    },
  );
  const text = verb === 'resume' && hook.host.cannotWake && (await takeMessage(hook));
  const notices = await hook.takeNotices();
  if (text) return showNotices([...notices, text], withContext(text));
  return refuse(hook, [...lines, ...notices], await describeLead(hook));
}

async function isStillWanted(hook: HookContext, wakeUp: WakeUp): Promise<boolean> {
  if (wakeUp.stale) return false;
  if (wakeUp.from === 'review') return reviewIsOn(hook.kit);
  const lead = await hook.lead();
  return (
    lead?.state === 'leading' || (lead?.state === 'held' && lead.hold?.cause === 'undelivered')
  );
}

/** It comes a minute or two after the reset, when the worker may be waiting for the user's word. */
async function isNeedlessRetry(hook: HookContext, prompt: string, last?: LastTurn) {
  if (!hook.host.isRetry?.(prompt)) return false;
  const lead = await hook.lead();
  return lead !== undefined && (last?.turn.ending !== 'usage_limit' || lead.state === 'paused');
}

async function startTurn(hook: HookContext, prompt: string, ours: boolean, last?: LastTurn) {
  // A slash command reaches the transcript in other words.
  const digest = prompt.startsWith('/') ? '' : promptDigest(prompt);
  const { wakeUps } = await hook.changeState((current) => ({
    opened: false,
    statusPromptSent: current.statusPromptSent && hook.host.enqueue !== undefined,
    promptedAfter: last?.turn.id ?? '',
    awaitedPrompt: ours ? undefined : digest,
    wakeUps: current.wakeUps.map((wakeUp) => ({ ...wakeUp, stale: true })),
  }));
  for (const { id } of wakeUps) {
    await hook.settle(id, 'dropped', 'Another prompt came first.');
  }
  return (await hook.handle({ type: 'turn_started', prompt })).startedBy;
}

async function answer(hook: HookContext, prompt: string, wakeUp: WakeUp | 'status' | undefined) {
  const { kit, conversation } = hook;
  const last = await hook.lastTurn();
  await hook.recordIfCutShort(last);
  if (wakeUp === 'status') {
    const notices = await hook.takeNotices({ answersStatusPrompt: true });
    return refuse(hook, notices, await describeLead(hook));
  }
  if (wakeUp) {
    await hook.changeState(({ wakeUps }) => ({
      wakeUps: wakeUps.filter(({ id }) => id !== wakeUp.id),
    }));
  }
  if (wakeUp && !(await isStillWanted(hook, wakeUp))) {
    await hook.settle(wakeUp.id, 'unsent');
    const late = 'A message from the advisor came too late, and was left out.';
    return refuse(hook, await hook.takeNotices(), late);
  }
  if (await isNeedlessRetry(hook, prompt, last)) {
    return refuse(hook, [], 'The lead has dealt with the usage limit already.');
  }
  // `advisor status` spells these commands with the lead's id.
  const [, verb, id] = (!wakeUp && typedControl.exec(prompt.trim())) || [];
  if (verb && (!id || id === (await hook.lead())?.id)) {
    return runTypedControl(hook, verb as keyof typeof controls);
  }

  const author = await startTurn(hook, prompt, wakeUp !== undefined, last);
  if (!wakeUp) {
    // A message that a Herdr supervisor typed carries its notes already.
    const notes = author === 'user' ? await notesForPrompt(kit, conversation) : undefined;
    return showNotices(await hook.takeNotices(), notes ? withContext(notes) : undefined);
  }
  await hook.settle(wakeUp.id, 'delivered');
  // A queued message shows as a prompt. One that a waiter's exit carried would not show at all.
  const shown = hook.host.enqueue ? [] : [wakeUp.text];
  return showNotices([...(await hook.takeNotices()), ...shown]);
}

export const onPrompt = mainHandler(async (hook) => {
  const { host, payload } = hook;
  const prompt = String(payload.prompt ?? '');
  if (new RegExp(typedCommandPattern).test(prompt)) return undefined;
  const unwrapped = host.unwrap?.(prompt);
  const says = (text: string) =>
    unwrapped !== undefined && lettersOf(unwrapped) === lettersOf(text);
  const { wakeUps } = await hook.state();
  const wakeUp = says(statusPrompt) ? 'status' : wakeUps.findLast(({ text }) => says(text));
  const advised = await hook.isAdvised();
  if (!advised && !wakeUp) return showNotices(await hook.takeNotices());
  const result = await answer(hook, prompt, wakeUp);
  if (advised) await hook.ensureWaiter();
  return result;
});
