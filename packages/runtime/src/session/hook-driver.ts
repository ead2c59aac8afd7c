// `advisor lead start --session`, for a host whose hooks do the driving.

import { existsSync } from 'node:fs';
import { failed } from '@advisor-kit/core';
import type { Adapter, LeadHost } from '../agents/adapter.js';
import { conversationMarker } from '../agents/hooks.js';
import { launcherPath } from '../agents/launchers.js';
import { setMarker } from '../agents/markers.js';
import { findTranscript, folderOf } from '../agents/transcripts.js';
import { isActive } from '../lead/step.js';
import { type LeadView, listLeads } from '../lead/view.js';
import type { Kit } from '../system/kit.js';
import { tick } from '../system/poll.js';
import { HookContext } from './hook-context.js';
import { type HookHost, hostSeconds } from './hook-host.js';
import { unknownHost } from './store.js';
import { sendStatusPrompt } from './waiter.js';

const resumeByHand =
  'The lead has not continued yet, because the conversation could not be woken from here. Type `advisor lead resume` in it.';

const contextOf = (kit: Kit, host: HookHost, { conversation, cwd }: LeadView) =>
  new HookContext(kit, host, conversation, { cwd });

const isInside = ({ worker }: Kit, host: HookHost, session: string) =>
  worker.host === host.host && worker.session === session;

/** The host watches the marker, and starts a waiter when it is written. */
async function triggerWaiter(hook: HookContext): Promise<boolean> {
  const { kit, session } = hook;
  await setMarker(kit, conversationMarker, session);
  const deadline = performance.now() + hostSeconds.runHook * 1000;
  while (performance.now() < deadline && !kit.signal.aborted) {
    if (await hook.waiter()) return true;
    await tick(kit.signal);
  }
  return false;
}

/** Sees to it that a waiter runs, or says what the user has to do for that. */
async function getWaiterStarted(hook: HookContext): Promise<string | undefined> {
  const { kit, host, session } = hook;
  if (hook.conversation.host === unknownHost) return resumeByHand;
  if (isInside(kit, host, session)) return void (await hook.ensureWaiter());
  if (host.cannotWake) return resumeByHand;
  const waiter = await hook.waiter();
  if (!host.enqueue) return waiter || (await triggerWaiter(hook)) ? undefined : resumeByHand;
  const last = await hook.lastTurn();
  try {
    if (!waiter) await sendStatusPrompt(hook);
  } catch (error) {
    // Without its daemon, Codex has no queue for a conversation until the first prompt.
    if (last) throw error;
    return resumeByHand;
  }
  // The host's queue stands still after Esc, until the user submits something.
  return last?.turn.ending === 'interrupted' ? resumeByHand : undefined;
}

/** A host skips hooks that it does not trust without a word, and the lead would never move. */
async function installWarnings(kit: Kit, checks: Adapter['checks']): Promise<string[]> {
  return (await checks(kit).catch(() => []))
    .filter(({ name, state }) => state === 'fail' || (name === 'hooks' && state !== 'ok'))
    .map(
      ({ name, detail, fix }) => `The lead may not be able to work. The ${name}: ${detail}. ${fix}`,
    );
}

export function hookLeadHost(host: HookHost, checks: Adapter['checks']): LeadHost {
  return {
    async locate(kit, { session }) {
      if (!session) return undefined;
      const target = {
        conversation: { host: host.host, session },
        driver: { kind: 'hooks' as const },
      };
      const { model, effort, family } = kit.worker;
      if (isInside(kit, host, session)) return { ...target, worker: { model, effort, family } };
      const transcript = await findTranscript(kit.env, host.transcripts, session);
      const open = host.findOpen?.(kit, session);
      if (!transcript && !open) return undefined;
      // The transcript's folder follows the worker's every `cd`, and checks must not.
      const cwd = open?.cwd ?? (transcript && (await folderOf(host.transcripts, transcript)));
      return { ...target, cwd };
    },

    async launch(kit, lead) {
      const hook = contextOf(kit, host, lead);
      const { session, conversation } = hook;
      await setMarker(kit, conversationMarker, session);
      if (conversation.host === unknownHost) return undefined;
      if (!existsSync(launcherPath(kit, host.host, 'hook'))) {
        throw failed(
          'hooks_missing',
          `A lead runs in the hooks of ${host.host}, and they are not installed.`,
          `Run \`advisor install ${host.host}\`, reopen the conversation and start the lead again.`,
        );
      }
      // An Esc from before this lead must not pause it.
      const last = await hook.lastTurn();
      const recordedTurn = last?.turn.ending === 'interrupted' ? last.turn.id : undefined;
      const unused = !last && !isInside(kit, host, session) && { opened: true };
      await hook.changeState({ recordedTurn, failure: undefined, ...unused });
      const advice = await getWaiterStarted(hook);
      const takesOver = `The lead of session ${session} takes over when this turn ends.`;
      const lines = [
        kit.caller === 'agent' ? takesOver : advice,
        ...(await installWarnings(kit, checks)),
      ];
      return lines.filter(Boolean).join('\n') || undefined;
    },

    wake: (kit, lead) => getWaiterStarted(contextOf(kit, host, lead)),
  };
}

/** Queues a status prompt for each lead without a waiter. On reopening, its hook starts one. */
export async function wakeLeadsOnReopen(kit: Kit, host: HookHost): Promise<void> {
  for (const lead of await listLeads(kit)) {
    const { conversation, driver } = lead;
    if (!isActive(lead) || driver.kind !== 'hooks' || conversation.host !== host.host) continue;
    const hook = contextOf(kit, host, lead);
    if (!(await hook.waiter())) await sendStatusPrompt(hook);
  }
}
