import { randomBytes } from 'node:crypto';
import { badInput, stoppedByRule } from '@advisor-kit/core';
import {
  dropPending,
  formatLimit,
  inKitTurn,
  isActive,
  isUnfinished,
  type Lead,
  type LeadEvent,
  type Limits,
  leadRules,
  learnWorker,
  limitNames,
  limitsOf,
  note,
  type StoredConversation,
  syncTasks,
} from '@advisor-kit/core/lead';
import type { Choice } from '@advisor-kit/core/models';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import { chooseAdvisor } from '../../advisor/choose.js';
import type { LeadTarget } from '../../agents/lead-host.js';
import { noteAdvisor, wishOf } from '../../modes/lead/ask.js';
import { readTaskList } from '../../modes/lead/task-list.js';
import type { Kit } from '../../platform/kit.js';
import { forgetNotices } from '../../platform/notices.js';
import { loadSettings } from '../../platform/settings/load.js';
import { withLock } from '../../platform/store/lock.js';
import { resolveFileArgument } from '../../workspace/files.js';
import { announce, backUp, changeLead } from '../change.js';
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
} from '../store.js';
import { endedBefore, type LeadView, viewOf } from './view.js';

export interface LeadRequest extends LeadTarget {
  goal: string;
  constraints?: string[];
  /** Like `checks` and `choice.baseUrl`, only ever from the user's own typing. */
  allow?: string[];
  checks?: string[];
  taskFile?: string;
  limits?: Partial<Limits>;
  choice?: Choice;
  /** A run is known by its conversation's name. Without a task file, its goal is its one task. */
  run?: Lead['run'];
}

const oneAtATime = <T>(kit: Kit, work: () => Promise<T>) => withLock(kit, 'leads', work);

export function refuseRaisedLimits(kit: Kit, wanted: Partial<Limits>, current: Limits): void {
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
        `This worker already has a lead, ${lead.id}, which is ${lead.state}.`,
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
  const isOld = (lead: Lead) => endedBefore(kit, lead, leadRules.endedDays.kept);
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
  const { progressMark, snapshotIfAble } = await import('../../workspace/follow.js');
  const taskBase = await snapshotIfAble(kit, settings);
  return {
    id: request.run ? request.conversation.session : `lead-${randomBytes(3).toString('hex')}`,
    cwd: kit.cwd,
    goal,
    constraints,
    allow,
    checks: request.checks ?? settings.checks,
    limits,
    caps: limitsOf({ limits }, settings),
    choice,
    worker: request.worker ?? {},
    driver,
    run: request.run,
    startedAt: kit.now().toISOString(),
    startCommit: taskBase?.commit,
    taskBase,
    tree: progressMark(taskBase),
    state: 'leading',
    reason: "Waiting for the worker's turn to end.",
    epoch: 0,
    turns: 0,
    stalledTurns: 0,
    retries: 0,
    failedChecks: 0,
    seenTools: [],
    said: [],
    nothingLeft: [],
    testFlags: [],
    tasks: [],
    decisions: [],
  };
}

function goalAsTask({ goal, run }: LeadRequest) {
  const [title = '', ...rest] = goal.split('\n');
  return run ? [{ title, details: rest.join('\n'), under: [], ticked: false }] : [];
}

/** Stores a lead for one worker. Driving it is the host's part: see `LeadHost.launch`. */
export async function startLead(caller: Kit, request: LeadRequest): Promise<LeadView> {
  const { conversation } = request;
  const kit = { ...caller, cwd: request.cwd ?? caller.cwd, hostAdvisor: request.hostAdvisor };
  const settings = await loadSettings(kit);
  refuseRaisedLimits(kit, request.limits ?? {}, limitsOf({ limits: {} }, settings));
  const taskFile = request.taskFile && (await resolveFileArgument(caller, request.taskFile));
  const entries = taskFile ? await readTaskList(taskFile) : goalAsTask(request);
  const lead = { ...(await newLead(kit, settings, request)), taskFile };
  const advisor = await chooseAdvisor(kit, settings, wishOf(lead, conversation.host));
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
    note(step, 'started', goal, { ...facts, driver: driver.kind, branch: lead.run?.branch });
    noteAdvisor(step, advisor);
    syncTasks(step, entries);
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
    learnWorker(step, news.worker ?? {});
    return lead.id;
  });
  const names = news.aliases ?? [];
  if (!id || names.length === 0) return;
  await oneAtATime(kit, async () => {
    await requireFree(kit, names, id);
    await pointAt(kit, await keyOf(kit, conversation.session), names);
  });
}
