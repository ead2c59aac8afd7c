import type { Spend } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Conversation } from '@advisor-kit/core/turn';
import { readRunSpend, totalSpend } from '../advisor/budget.js';
import { listConversations, pastLeads, readConversation } from '../session/store.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import {
  type Lead,
  type Message,
  paneDriver,
  type StoredConversation,
  type Task,
} from './state.js';
import { isActive } from './step.js';
import { blockedIds } from './tasks.js';

export const shownOfLead = [
  'id',
  'state',
  'reason',
  'hold',
  'goal',
  'constraints',
  'allow',
  'checks',
  'taskFile',
  'cwd',
  'driver',
  'run',
  'advisor',
  'startedAt',
  'startCommit',
  'endedAt',
  'turns',
  'caps',
  'decisions',
  'testFlags',
] as const;

/** A snapshot for views. Its texts come from workers and models: pass them through `plainText`. */
export interface LeadView extends Pick<Lead, (typeof shownOfLead)[number]> {
  conversation: Conversation;
  /** `blocked`: open, but waiting for a parked task. */
  tasks: (Task & { blocked: boolean })[];
  /** The message that has not reached the worker yet. */
  pending?: Message;
  /** A turn awaits the advisor's verdict, or the checks. */
  thinking: boolean;
  /** The lead needs a Herdr supervisor or a run's process, and has none. */
  unattended: boolean;
  /** Hooks drive the lead, and no waiter runs. A busy worker is still led, and an idle one is not. */
  withoutWaiter: boolean;
  spend: Spend;
}

type Led = Pick<StoredConversation, 'conversation' | 'message'> & { lead: Lead };

/** Held by a lead's Herdr supervisor, or by `advisor run`, for as long as it runs. */
export const supervisorLock = (id: string): string => `supervisor/${id}`;

/** A run's process ends when it needs the user, and not before. */
const isRunning = ({ run, state, hold }: Lead) =>
  run !== undefined && (state === 'leading' || (state === 'held' && hold?.until !== undefined));

const isUnattended = async (kit: Kit, lead: Lead) =>
  (lead.driver.kind === paneDriver ? isActive(lead) : isRunning(lead)) &&
  !(await lockHolder(kit, supervisorLock(lead.id)));

/** Held by the process that wakes a conversation's idle worker, for as long as it runs. */
export const waiterLock = (session: string): string => `waiter/${session}`;

const lacksWaiter = async (kit: Kit, lead: Lead, { session }: Conversation) =>
  lead.driver.kind === 'hooks' &&
  isActive(lead) &&
  lead.hold?.cause !== 'closed' &&
  !(await lockHolder(kit, waiterLock(session)));

export async function viewOf(kit: Kit, { conversation, lead, message }: Led): Promise<LeadView> {
  const blocked = blockedIds(lead.tasks);
  const fields = Object.fromEntries(shownOfLead.map((name) => [name, lead[name]]));
  const isWaiting = message?.state === 'pending' || message?.state === 'claimed';
  return {
    ...(fields as Pick<Lead, (typeof shownOfLead)[number]>),
    conversation,
    tasks: lead.tasks.map((it) => ({ ...it, blocked: it.state === 'open' && blocked.has(it.id) })),
    pending: isWaiting && message.from === 'lead' ? message : undefined,
    thinking: lead.state === 'leading' && lead.open !== undefined,
    unattended: await isUnattended(kit, lead),
    withoutWaiter: await lacksWaiter(kit, lead, conversation),
    spend: totalSpend(await readRunSpend(kit, lead.id)),
  };
}

/** The conversation's newest lead, ended or not. */
export async function findLead(
  kit: Kit,
  conversation: Conversation,
): Promise<LeadView | undefined> {
  const stored = await readConversation(kit, conversation);
  return stored?.lead && viewOf(kit, { ...stored, lead: stored.lead });
}

export const endedBefore = (kit: Kit, { endedAt }: Lead, days: number): boolean =>
  endedAt !== undefined && kit.now().getTime() - Date.parse(endedAt) > days * 86_400_000;

/** Active and lately ended leads, oldest first. With `all`, every lead that is still stored. */
export async function listLeads(kit: Kit, { all = false } = {}): Promise<LeadView[]> {
  const current = (await listConversations(kit)).flatMap(({ lead, ...stored }) =>
    lead && (all || !endedBefore(kit, lead, leadRules.endedDays.listed))
      ? [{ ...stored, lead }]
      : [],
  );
  const leads: Led[] = [...(all ? await pastLeads.list(kit) : []), ...current];
  const views = await Promise.all(leads.map((led) => viewOf(kit, led)));
  return views.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}
