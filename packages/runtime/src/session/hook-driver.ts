// `advisor lead start --session`, for a host whose hooks do the driving.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '@advisor-kit/core';
import { conversationMarker } from '@advisor-kit/core/hooks';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import type { LeadHost } from '../agents/adapter.js';
import { launcherPath } from '../agents/launchers.js';
import { setMarker } from '../agents/markers.js';
import { findTranscript, folderOf } from '../agents/transcripts.js';
import { type LeadView, listLeads, waiterLock } from '../lead/view.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import {
  changeHookState,
  ensureWaiter,
  type HookContext,
  isActive,
  lastTurnOf,
} from './hook-context.js';
import type { HookHost } from './hook-host.js';
import { unknownHost } from './store.js';
import { sendStatusPrompt } from './waiter.js';

const startPollMs = 100;
const needsUser =
  'Nothing moves yet: the conversation could not be woken from here. Type `advisor lead resume` in it.';

const contextOf = (kit: Kit, host: HookHost, { conversation, cwd }: LeadView): HookContext => ({
  kit,
  host,
  conversation,
  session: conversation.session,
  payload: { cwd },
});

const isInside = ({ worker }: Kit, host: HookHost, session: string) =>
  worker.host === host.host && worker.session === session;

/** The host watches the marker, and starts a waiter when it is written. */
async function callWaiter({ kit, session }: HookContext): Promise<boolean> {
  await setMarker(kit, conversationMarker, session);
  const deadline = performance.now() + hookRules.graceSeconds * 1000;
  while (performance.now() < deadline && !kit.signal.aborted) {
    if (await lockHolder(kit, waiterLock(session))) return true;
    await sleep(startPollMs);
  }
  return false;
}

/** Sees to it that a waiter runs, or says what the user has to do for that. */
async function getGoing(context: HookContext): Promise<string | undefined> {
  const { kit, host, session } = context;
  if (context.conversation.host === unknownHost) return needsUser;
  if (isInside(kit, host, session)) return void (await ensureWaiter(context));
  if (host.cannotWake) return needsUser;
  const waiter = await lockHolder(kit, waiterLock(session));
  if (!host.enqueue) return waiter || (await callWaiter(context)) ? undefined : needsUser;
  const last = await lastTurnOf(context);
  try {
    if (!waiter) await sendStatusPrompt(context);
  } catch (error) {
    // Without its daemon, Codex has no queue for a conversation until the first prompt.
    if (last) throw error;
    return needsUser;
  }
  // The host's queue stands still after Esc, until the user submits something.
  return last?.turn.ending === 'interrupted' ? needsUser : undefined;
}

/** A host skips hooks that it does not trust without a word, and the lead would never move. */
async function obstacles(kit: Kit, host: HookHost): Promise<string[]> {
  const checks = (await host.checks?.(kit).catch(() => [])) ?? [];
  return checks
    .filter(({ name, state }) => state === 'fail' || (name === 'hooks' && state !== 'ok'))
    .map(({ name, detail, fix }) => `The lead may never move. The ${name}: ${detail}. ${fix}`);
}

export function hookLeadHost(host: HookHost): LeadHost {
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
      return {
        ...target,
        cwd:
          open?.cwd ?? (transcript && (await (host.transcripts.folderOf ?? folderOf)(transcript))),
      };
    },

    async launch(kit, lead) {
      const context = contextOf(kit, host, lead);
      const { session, conversation } = context;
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
      const last = await lastTurnOf(context);
      const recorded = last?.turn.ending === 'interrupted' ? last.turn.id : undefined;
      const unused = !last && !isInside(kit, host, session) && { opened: true };
      await changeHookState(kit, session, {
        recorded,
        failure: undefined,
        ...unused,
      });
      const advice = await getGoing(context);
      const takesOver = `The lead of session ${session} takes over when this turn ends.`;
      const lines = [kit.caller === 'agent' ? takesOver : advice, ...(await obstacles(kit, host))];
      return lines.filter(Boolean).join('\n') || undefined;
    },

    wake: (kit, lead) => getGoing(contextOf(kit, host, lead)),
  };
}

/** Leaves a doorbell in the host's queue for each lead without a waiter. It rings on reopening. */
export async function reviveLeads(kit: Kit, host: HookHost): Promise<void> {
  for (const lead of await listLeads(kit)) {
    const { conversation, driver } = lead;
    if (!isActive(lead) || driver.kind !== 'hooks' || conversation.host !== host.host) continue;
    if (!(await lockHolder(kit, waiterLock(conversation.session)))) {
      await sendStatusPrompt(contextOf(kit, host, lead));
    }
  }
}
