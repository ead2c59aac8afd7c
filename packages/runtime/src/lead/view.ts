import type { Spend } from '@advisor-kit/core';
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
import { isActive, isLeading, waitOf, waitsFor } from './step.js';
import { blockedIds, setbackOf } from './tasks.js';
import { describeStatus, type Hold, holdOf, setbackFields } from './wording.js';

/** Days for which an ended lead is listed by `status`. */
export const listedDays = 2;

type Led = Pick<StoredConversation, 'conversation' | 'message'> & { lead: Lead };

const shownFields = [
  'id',
  'goal',
  'constraints',
  'allow',
  'checks',
  'taskFile',
  'cwd',
  'driver',
  'advisor',
  'startedAt',
  'startCommit',
  'turns',
  'caps',
  'decisions',
  'testFlags',
] as const;

export interface TaskView extends Omit<Task, 'listed'>, Partial<ReturnType<typeof setbackFields>> {
  state: Task['status']['kind'];
  /** It is open, but waits for a parked task. */
  blocked: boolean;
  answer?: string;
}

/** A lead as people and `--json` see it. Its texts come from workers and models: use `plainText`. */
export interface LeadView extends Pick<Lead, (typeof shownFields)[number]> {
  /** `held`: it waits. */
  state: 'leading' | 'held' | 'paused' | 'done' | 'stopped';
  reason: string;
  hold?: Hold;
  endedAt?: string;
  conversation: Conversation;
  tasks: TaskView[];
  /** The message that has not reached the worker yet. */
  pending?: Message;
  /** The advisor or the checks are at work. */
  thinking: boolean;
  /** The lead needs a Herdr supervisor, and has none. */
  unattended: boolean;
  /** Hooks drive the lead, and no waiter runs. A busy worker is still led, and an idle one is not. */
  withoutWaiter: boolean;
  spend: Spend;
}

function taskViews(lead: Lead): TaskView[] {
  const blocked = blockedIds(lead.tasks);
  return lead.tasks.map(({ listed: _, ...task }) => {
    const setback = setbackOf(task);
    const answered = setback ? undefined : task.answers?.at(-1);
    return {
      ...task,
      state: task.status.kind,
      blocked: blocked.has(task.id),
      answer: answered?.text,
      question: answered?.question,
      ...(setback && setbackFields(setback)),
    };
  });
}

/** Held by a lead's Herdr supervisor for as long as it runs. */
export const supervisorLock = (id: string): string => `supervisor/${id}`;

const isUnattended = async (kit: Kit, lead: Lead) =>
  lead.driver.kind === paneDriver &&
  isActive(lead) &&
  !(await lockHolder(kit, supervisorLock(lead.id)));

/** Held by the process that wakes a conversation's idle worker, for as long as it runs. */
export const waiterLock = (session: string): string => `waiter/${session}`;

const lacksWaiter = async (kit: Kit, lead: Lead, { session }: Conversation) =>
  lead.driver.kind === 'hooks' &&
  isActive(lead) &&
  !waitsFor(lead, 'closed') &&
  !(await lockHolder(kit, waiterLock(session)));

const endedAt = ({ status }: Lead) => ('at' in status ? status.at : undefined);

export async function viewOf(kit: Kit, { conversation, lead, message }: Led): Promise<LeadView> {
  const { status } = lead;
  const wait = waitOf(lead);
  const fields = Object.fromEntries(shownFields.map((name) => [name, lead[name]]));
  const isUnsent = message?.state === 'pending' || message?.state === 'claimed';
  return {
    ...(fields as Pick<Lead, (typeof shownFields)[number]>),
    state: status.kind === 'waiting' ? 'held' : status.kind,
    reason: describeStatus(lead),
    hold: wait && holdOf(lead, wait),
    endedAt: endedAt(lead),
    conversation,
    tasks: taskViews(lead),
    pending: isUnsent && message.from === 'lead' ? message : undefined,
    thinking: isLeading(lead) && (lead.openTurn ?? lead.riskCheck) !== undefined,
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

export const endedBefore = (kit: Kit, lead: Lead, days: number): boolean =>
  kit.now().getTime() - Date.parse(endedAt(lead) ?? '') > days * 86_400_000;

/** Active and lately ended leads, oldest first. With `all`, every lead that is still stored. */
export async function listLeads(kit: Kit, { all = false } = {}): Promise<LeadView[]> {
  const current = (await listConversations(kit)).flatMap(({ lead, ...stored }) =>
    lead && (all || !endedBefore(kit, lead, listedDays)) ? [{ ...stored, lead }] : [],
  );
  const leads: Led[] = [...(all ? await pastLeads.list(kit) : []), ...current];
  const views = await Promise.all(leads.map((led) => viewOf(kit, led)));
  return views.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}
