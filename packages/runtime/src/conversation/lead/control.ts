import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { badInput, explained } from '@advisor-kit/core';
import {
  answer,
  dropPending,
  end,
  isActive,
  type LeadStep,
  type Limits,
  limitsOf,
  note,
  pause,
  type RiskFinder,
  resume,
  retryParked,
} from '@advisor-kit/core/lead';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { haltCalls } from '../../advisor/halt.js';
import { refreshing, rereadTasks } from '../../modes/lead/refresh.js';
import { riskFinder } from '../../modes/lead/risks.js';
import { stopAllReviews } from '../../modes/review/control.js';
import { switches } from '../../modes/review/switch.js';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { unlessMissing } from '../../platform/store/files.js';
import { changeConversation, changeLead } from '../change.js';
import { backups, conversations, listConversations, readConversation } from '../store.js';
import { refuseRaisedLimits } from './start.js';
import { findLead, type LeadView } from './view.js';

export const noLead = () =>
  badInput('no_lead', 'No lead is active here.', 'Start one with `advisor lead start`.');

async function edit(kit: Kit, conversation: Conversation, change: (step: LeadStep) => void) {
  await changeLead(kit, conversation, change);
  const view = await findLead(kit, conversation);
  if (!view) throw noLead();
  return view;
}

/** An edit that may set the worker going again, so it sees the task file and the limits. */
async function editToGoOn(
  kit: Kit,
  conversation: Conversation,
  change: (step: LeadStep, find: RiskFinder, settings: Settings) => void,
): Promise<LeadView> {
  const lead = (await readConversation(kit, conversation))?.lead;
  if (!lead || !isActive(lead)) throw noLead();
  const settings = await loadSettings({ ...kit, cwd: lead.cwd });
  const takeTasks = await rereadTasks(lead);
  const refresh = await refreshing(kit, settings, lead);
  return edit(kit, conversation, (step) => {
    takeTasks(step);
    change(step, riskFinder(settings), settings);
    refresh(step);
  });
}

const who = (kit: Kit) => (kit.caller === 'user' ? 'You' : 'An agent');

/** Cancels a step under way. Nothing is sent until `resumeLead`. */
export const pauseLead = (kit: Kit, conversation: Conversation, reason?: string) =>
  edit(kit, conversation, (step) =>
    pause(step, kit.caller, reason ?? `${who(kit)} paused the lead.`),
  );

export const stopLead = (kit: Kit, conversation: Conversation, reason?: string) =>
  edit(kit, conversation, (step) =>
    end(step, 'stopped', reason ?? `${who(kit)} stopped the lead.`),
  );

/** Lifts a pause or a hold. An agent can lift only a pause of its own. */
export const resumeLead = (
  kit: Kit,
  conversation: Conversation,
  {
    allow = [],
    limits = {},
    retry,
  }: { allow?: string[]; limits?: Partial<Limits>; retry?: boolean } = {},
) =>
  editToGoOn(kit, conversation, (step, find, settings) => {
    refuseRaisedLimits(kit, limits, limitsOf(step.lead, settings));
    const given = Object.entries(limits).filter(([, value]) => value !== undefined);
    Object.assign(step.lead.limits, Object.fromEntries(given));
    if (allow.length + given.length > 0) {
      note(step, 'terms_changed', `${who(kit)} changed the lead's terms.`, { allow, limits });
    }
    if (retry) retryParked(step);
    resume(step, kit.caller, allow, find);
  });

/** The user's answer to a parked task's question, or to the one that the lead holds for. */
export const answerLead = (kit: Kit, conversation: Conversation, text: string, task?: number) =>
  editToGoOn(kit, conversation, (step, find) => answer(step, kit.caller, { text, task }, find));

/** Renaming needs no lock, no room on the disk and no readable file. */
async function setAsideAll(kit: Kit, error: unknown): Promise<void> {
  const stamp = `stopped-${kit.now().getTime()}`;
  for (const documents of [backups, conversations, switches]) {
    const folder = dirname(documents.path(kit, ''));
    await unlessMissing(rename(folder, `${folder}.${stamp}`));
  }
  kit.warn(
    `The stop could not be recorded: ${explained(error)}\nSo the state of every lead and review was set aside, as ${join(kit.home, 'state', `*.${stamp}`)}.`,
  );
}

/** Ends every lead and review, every queued message and every call in flight. */
export async function stopEverything(kit: Kit): Promise<{ leads: string[]; review: string[] }> {
  const stopped = { leads: [] as string[], review: [] as string[] };
  const reason = `${who(kit)} stopped everything.`;
  try {
    const all = await listConversations(kit);
    stopped.leads = all.flatMap(({ lead }) => (lead && isActive(lead) ? [lead.id] : []));
    stopped.review = (await stopAllReviews(kit)).scopes;
    // Side by side, so that one lead's notify command cannot keep another running.
    await Promise.all(
      all.map(async ({ conversation }) => {
        await changeLead(kit, conversation, (step) => end(step, 'stopped', reason));
        await changeConversation(kit, conversation, (step) => dropPending(step, reason));
      }),
    );
  } catch (error) {
    await setAsideAll(kit, error);
  }
  await haltCalls(kit).catch((error: unknown) =>
    kit.warn(`A consult in flight may run to its end: ${explained(error)}`),
  );
  return stopped;
}
