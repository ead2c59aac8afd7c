import { randomBytes } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { badInput, describeError, stoppedByRule } from '@advisor-kit/core';
import type { Choice } from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { chooseAdvisor } from '../advisor/choose.js';
import { haltCalls } from '../advisor/halt.js';
import type { LeadTarget } from '../agents/adapter.js';
import { stopAllReviews } from '../review/control.js';
import { reviewSwitches } from '../review/state.js';
import { announce, backUp, changeConversation, changeLead } from '../session/change.js';
import {
  aliases,
  backups,
  conversations,
  emptyConversation,
  keyOf,
  listConversations,
  pastLeads,
  readConversation,
  unknownHost,
} from '../session/store.js';
import type { LeadEvent } from '../system/events.js';
import { unlessMissing } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { forgetNotices } from '../system/notices.js';
import { loadSettings } from '../system/settings.js';
import type { TaskList } from '../tasks/task-list.js';
import { noteAdvisor, pairingRequestOf } from './ask.js';
import { answer, limitsOf, prepareRefresh, rereadTasks, resume } from './controls.js';
import { inKitTurn } from './outbox.js';
import { limitNames } from './shared-state.js';
import type { Lead, Limits, StoredConversation } from './state.js';
import { addEvent, dropPending, end, isActive, type LeadStep, pause } from './step.js';
import { isUnfinished, syncTasks } from './tasks.js';
import { updateWorker } from './turns.js';
import { endedBefore, findLead, type LeadView, viewOf } from './view.js';
import { callerName, formatLimit } from './wording.js';

export interface LeadRequest extends LeadTarget {
  goal: string;
  constraints?: string[];
  /** Like `checks` and `choice.baseUrl`, only ever from the user's own typing. */
  allow?: string[];
  checks?: string[];
  taskFile?: string;
  /** In place of `taskFile`: sources that are already read, as a pipe can be only once. */
  list?: TaskList;
  limits?: Partial<Limits>;
  choice?: Choice;
}

/** Days for which an ended lead is kept for `report`. */
const keptDays = 60;

const oneAtATime = <T>(kit: Kit, work: () => Promise<T>) => withLock(kit, 'leads', work);

function refuseRaisedLimits(kit: Kit, wanted: Partial<Limits>, current: Limits): void {
  const raised = limitNames.find((name) => (wanted[name] ?? 0) > current[name]);
  if (!raised || kit.caller === 'user') return;
  throw stoppedByRule(
    'user_only',
    `Only the user may raise the limit of ${formatLimit(raised, current[raised])}.`,
    'Leave it out, or ask the user to run the command in their own terminal.',
  );
}

export async function requireFree(kit: Kit, names: readonly string[], own?: string): Promise<void> {
  for (const name of names) {
    const stored = await readConversation(kit, { host: unknownHost, session: name });
    const lead = stored?.lead;
    if (!stored || !lead || lead.id === own) continue;
    if (isActive(lead)) {
      throw stoppedByRule(
        'lead_exists',
        `This worker already has a lead, ${lead.id}, which is ${lead.status.kind}.`,
        `See \`advisor status\`, or end it with \`advisor lead stop ${lead.id}\`.`,
      );
    }
    // Otherwise a led worker could renew its own limits by stopping and starting.
    if (
      !own &&
      kit.caller === 'agent' &&
      inKitTurn(stored) &&
      stored.conversation.session === name
    ) {
      throw stoppedByRule(
        'user_only',
        'A turn that a lead started cannot start another lead.',
        'End your turn, and leave the next lead to the user.',
      );
    }
  }
}

async function pointAt(kit: Kit, session: string, names: readonly string[]): Promise<void> {
  for (const name of names.filter((it) => it !== session)) {
    await aliases.update(kit, name, (old) => (old?.session === session ? old : { name, session }));
  }
}

async function forgetOldLeads(kit: Kit): Promise<void> {
  const isOld = (lead: Lead) => endedBefore(kit, lead, keptDays);
  for (const { lead } of await pastLeads.list(kit)) {
    if (isOld(lead)) await pastLeads.remove(kit, lead.id);
  }
  for (const { lead, conversation } of await listConversations(kit)) {
    if (!lead || !isOld(lead)) continue;
    await backups.remove(kit, conversation.session);
    await conversations.remove(kit, conversation.session);
    await forgetNotices(kit, conversation);
  }
  for (const { name, session } of await aliases.list(kit)) {
    if (!(await conversations.read(kit, session))) await aliases.remove(kit, name);
  }
}

async function newLead(kit: Kit, settings: Settings, request: LeadRequest): Promise<Lead> {
  const { goal, constraints = [], allow = [], limits = {}, choice = {}, driver } = request;
  const { snapshotFingerprint, snapshotIfAble } = await import('../workspace/follow.js');
  const taskBase = await snapshotIfAble(kit, settings);
  return {
    id: `lead-${randomBytes(3).toString('hex')}`,
    cwd: kit.cwd,
    goal,
    constraints,
    allow,
    checks: request.checks ?? settings.checks,
    limits,
    caps: limitsOf({ limits }, settings),
    riskyPatterns: settings.riskyPatterns,
    choice,
    worker: request.worker ?? {},
    driver,
    startedAt: kit.now().toISOString(),
    startCommit: taskBase?.commit,
    taskBase,
    status: { kind: 'leading', activity: { cause: 'started' } },
    epoch: 0,
    turns: 0,
    progress: {
      tree: snapshotFingerprint(taskBase),
      stalledTurns: 0,
      retries: 0,
      failedChecks: 0,
      seenTools: [],
      advice: [],
      nothingLeft: [],
    },
    testFlags: [],
    tasks: [],
    decisions: [],
  };
}

/** Stores a lead for one worker. Driving it is the host's part: see `LeadHost.launch`. */
export async function startLead(caller: Kit, request: LeadRequest): Promise<LeadView> {
  const { conversation } = request;
  const kit = { ...caller, cwd: request.cwd ?? caller.cwd, hostAdvisor: request.hostAdvisor };
  const settings = await loadSettings(kit);
  refuseRaisedLimits(kit, request.limits ?? {}, limitsOf({ limits: {} }, settings));
  const list = request.taskFile
    ? await (await import('../tasks/load.js')).loadTasks(caller, [request.taskFile])
    : request.list;
  const [taskFile, ...moreTaskFiles] = list?.sources.map(({ name }) => name) ?? [];
  const lead = { ...(await newLead(kit, settings, request)), taskFile, moreTaskFiles };
  const advisor = await chooseAdvisor(kit, settings, pairingRequestOf(lead, conversation.host));
  const events: LeadEvent[] = [];

  async function install(old: StoredConversation | undefined): Promise<StoredConversation> {
    const { seenTurns: _, ...kept } = old ?? {};
    const stored = {
      ...emptyConversation(conversation),
      ...structuredClone(kept),
      conversation,
      lead,
    };
    const step = { stored, lead, now: kit.now(), events };
    dropPending({ ...step, events: [] }, 'A lead has started.');
    const { goal, constraints, allow, checks, startCommit, caps, driver } = lead;
    const facts = { constraints, allow, checks, taskFile, startCommit, caps, conversation };
    addEvent(step, 'started', goal, { ...facts, driver: driver.kind });
    noteAdvisor(step, advisor);
    if (list) syncTasks(step, list);
    if (taskFile && !lead.tasks.some(isUnfinished)) {
      throw badInput('no_tasks', `Every task in ${taskFile} is ticked.`, 'Add one, or untick one.');
    }
    const past = old?.lead && { conversation: old.conversation, lead: old.lead };
    if (past) await pastLeads.update(kit, past.lead.id, () => past);
    await backUp(kit, stored);
    return stored;
  }

  const stored = await oneAtATime(kit, async () => {
    await requireFree(kit, [conversation.session, ...(request.aliases ?? [])]);
    await forgetOldLeads(kit);
    await aliases.remove(kit, conversation.session);
    await pointAt(kit, conversation.session, request.aliases ?? []);
    return conversations.update(kit, conversation.session, install);
  });
  await announce(kit, stored, events);
  return viewOf(kit, { ...stored, lead });
}

/**
 * What a driver learns later: a pane that moved, the session behind it, the worker's model or
 * folder. Throws `lead_exists` when a new alias belongs to a worker that another lead drives.
 */
export async function updateDriver(
  kit: Kit,
  conversation: Conversation,
  news: Pick<LeadTarget, 'aliases' | 'worker' | 'cwd'> & { record?: Record<string, unknown> },
): Promise<void> {
  const { result: id } = await changeLead(kit, conversation, (step) => {
    const { lead } = step;
    lead.driver.record = news.record ?? lead.driver.record;
    lead.cwd = news.cwd ?? lead.cwd;
    updateWorker(step, news.worker ?? {});
    return lead.id;
  });
  const names = news.aliases ?? [];
  if (!id || names.length === 0) return;
  await oneAtATime(kit, async () => {
    await requireFree(kit, names, id);
    await pointAt(kit, await keyOf(kit, conversation.session), names);
  });
}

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
  change: (step: LeadStep, settings: Settings) => void,
): Promise<LeadView> {
  const lead = (await readConversation(kit, conversation))?.lead;
  if (!lead || !isActive(lead)) throw noLead();
  const settings = await loadSettings({ ...kit, cwd: lead.cwd });
  const takeTasks = await rereadTasks(kit, lead, settings);
  const refresh = await prepareRefresh(kit, settings, lead);
  return edit(kit, conversation, (step) => {
    takeTasks(step);
    change(step, settings);
    refresh(step);
  });
}

const commandOr = ({ caller }: Kit, text: string | undefined) =>
  text ? ({ cause: 'stated', text } as const) : ({ cause: 'command', by: caller } as const);

/** Cancels a step under way. Nothing is sent until `resumeLead`. */
export const pauseLead = (kit: Kit, conversation: Conversation, reason?: string) =>
  edit(kit, conversation, (step) => pause(step, kit.caller, commandOr(kit, reason)));

export const stopLead = (kit: Kit, conversation: Conversation, reason?: string) =>
  edit(kit, conversation, (step) => end(step, 'stopped', commandOr(kit, reason)));

/** Ends a pause or a wait. An agent can end only a pause of its own. */
export const resumeLead = (
  kit: Kit,
  conversation: Conversation,
  terms: Pick<LeadRequest, 'allow' | 'limits'> & { retry?: boolean } = {},
) =>
  editToGoOn(kit, conversation, (step, settings) => {
    const { allow = [], limits = {}, retry } = terms;
    refuseRaisedLimits(kit, limits, limitsOf(step.lead, settings));
    const given = limitNames.filter((name) => limits[name] !== undefined);
    for (const name of given) step.lead.limits[name] = limits[name];
    if (allow.length + given.length > 0) {
      const text = `${callerName(kit.caller)} changed the lead's terms.`;
      addEvent(step, 'terms_changed', text, { allow, limits });
    }
    resume(step, kit.caller, allow, retry);
  });

/** The user's answer to a parked task's question, or to the one that the lead waits with. */
export const answerLead = (kit: Kit, conversation: Conversation, text: string, task?: number) =>
  editToGoOn(kit, conversation, (step) => answer(step, kit.caller, text, task));

/** Renaming needs no lock, no room on the disk and no readable file. */
async function setAsideAll(kit: Kit, error: unknown): Promise<void> {
  const stamp = `stopped-${kit.now().getTime()}`;
  for (const documents of [backups, conversations, reviewSwitches]) {
    const folder = dirname(documents.path(kit, ''));
    await unlessMissing(rename(folder, `${folder}.${stamp}`));
  }
  kit.warn(
    `The stop could not be recorded: ${describeError(error)}\nSo the state of every lead and review was set aside, as ${join(kit.home, 'state', `*.${stamp}`)}.`,
  );
}

/** Ends every lead and review, every queued message and every call in flight. */
export async function stopLeadsAndReviews(
  kit: Kit,
): Promise<{ leads: string[]; review: string[] }> {
  const stopped = { leads: [] as string[], review: [] as string[] };
  const reason = `${callerName(kit.caller)} stopped everything.`;
  try {
    const all = await listConversations(kit);
    stopped.leads = all.flatMap(({ lead }) => (lead && isActive(lead) ? [lead.id] : []));
    stopped.review = (await stopAllReviews(kit)).scopes;
    // Side by side, so that one lead's notify command cannot keep another running.
    await Promise.all(
      all.map(async ({ conversation }) => {
        await changeLead(kit, conversation, (step) =>
          end(step, 'stopped', { cause: 'stop_all', by: kit.caller }),
        );
        await changeConversation(kit, conversation, (step) => dropPending(step, reason));
      }),
    );
  } catch (error) {
    await setAsideAll(kit, error);
  }
  await haltCalls(kit).catch((error: unknown) =>
    kit.warn(`A consult in flight may run to its end: ${describeError(error)}`),
  );
  return stopped;
}
