// The `advisor lead` commands, and how each finds the worker or the lead that it means.
import { badInput, exitCodes, failed, messageOf, oneLine, plural } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { leadRules } from '@advisor-kit/core/rules/lead';
import * as z from 'zod';
import {
  choiceInput,
  chooseAdvisor,
  describeTerms,
  termsOf,
  workerInput,
} from '../advisor/choose.js';
import type { LeadHost, LeadTarget } from '../agents/adapter.js';
import {
  adapterPackage,
  findAdapter,
  hookHosts,
  requireAdapter,
  sessionHosts,
} from '../agents/registry.js';
import { handle } from '../session/handle.js';
import { unknownHost } from '../session/store.js';
import { readJournal } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { identifyProcess, isRunning } from '../system/lock.js';
import { defineOperation } from '../system/operation.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { previewOf, renderTaskPreview, startNotices } from '../tasks/account.js';
import { briefFlags, limitsIn, termFlags, text } from './flags.js';
import { answerLead, noLead, pauseLead, resumeLead, startLead, stopLead } from './lifecycle.js';
import { notifyOfStall } from './notify.js';
import { isActive } from './step.js';
import { isUnfinished } from './tasks.js';
import { findLead, type LeadView, listLeads } from './view.js';
import { formatLimits, stateName } from './wording.js';

const name = z.string().trim().min(1).max(200).optional();

const workerFlags = {
  pane: name.describe("the worker's Herdr pane"),
  session: name.describe("the id of the worker's session"),
};

const whichLead = {
  lead: name.describe('its id in `advisor status`; needed only when several are active'),
  ...workerFlags,
};

interface Named {
  lead?: string;
  pane?: string;
  session?: string;
}

async function leadHosts(kit: Kit, hosts: readonly string[]): Promise<LeadHost[]> {
  const found = await Promise.all(hosts.map(async (it) => (await findAdapter(kit, it))?.lead?.()));
  return found.filter((host) => host !== undefined);
}

async function driversOf(kit: Kit, { driver, conversation }: LeadTarget) {
  const ofSession = conversation.host === unknownHost ? hookHosts : [conversation.host];
  const names = driver.kind === 'herdr' ? ['herdr'] : ofSession;
  const hosts = await leadHosts(kit, names);
  if (hosts.length > 0) return hosts;
  throw failed(
    'adapter_missing',
    `Leading this worker needs ${names.map(adapterPackage).join(' or ')}.`,
    'Install it beside @advisor-kit/cli, in the way that you installed that.',
  );
}

async function byPane(kit: Kit, pane: string | undefined): Promise<LeadTarget> {
  const target = await (await (await requireAdapter(kit, 'herdr')).lead?.())?.locate(kit, { pane });
  if (target) return target;
  throw badInput('no_worker', 'No agent was found in that pane.', 'See `herdr agent list`.');
}

async function bySession(kit: Kit, session: string): Promise<LeadTarget> {
  for (const host of await leadHosts(kit, sessionHosts)) {
    const target = await host.locate(kit, { session });
    if (target) return target;
  }
  const own = kit.worker.session === session ? kit.worker.host : undefined;
  return { conversation: { host: own ?? unknownHost, session }, driver: { kind: 'hooks' } };
}

async function locateWorker(kit: Kit, { pane, session }: Named): Promise<LeadTarget> {
  const remedy = 'Pass --pane P for a worker in Herdr, or --session ID for one outside it.';
  if (pane && session) throw badInput('bad_input', 'Both --pane and --session were given.', remedy);
  if (pane) return byPane(kit, pane);
  const id = session ?? kit.worker.session;
  if (id) return bySession(kit, id);
  if (kit.caller === 'agent' && kit.env.HERDR_PANE_ID) return byPane(kit, undefined);
  throw badInput('no_worker', 'No worker was named.', remedy);
}

async function leadOf(kit: Kit, { conversation, aliases = [] }: Omit<LeadTarget, 'driver'>) {
  for (const session of [conversation.session, ...aliases]) {
    const lead = await findLead(kit, { ...conversation, session });
    if (lead && isActive(lead)) return lead;
  }
  return undefined;
}

/** The named lead, else the caller's own, else the only one in this project or anywhere. `others` are chosen like leads. */
export async function chooseLead<Other extends Pick<LeadView, 'id' | 'cwd' | 'goal'> = never>(
  kit: Kit,
  named: Named,
  others: Other[] = [],
): Promise<LeadView | Other> {
  const { session = kit.worker.session } = named;
  if (!named.lead && (named.pane || session)) {
    const conversation = { host: unknownHost, session: session ?? '' };
    const own = await leadOf(kit, named.pane ? await byPane(kit, named.pane) : { conversation });
    if (own) return own;
    if (named.pane || named.session) throw noLead();
  }
  const active = [...(await listLeads(kit)).filter(isActive), ...others];
  const here = active.filter(({ cwd }) => projectRoot(cwd) === projectRoot(kit.cwd));
  // An agent that names no lead must not reach another conversation's by accident.
  const near =
    kit.caller === 'agent'
      ? here.filter((it) => !session || ('conversation' in it && it.conversation.host === 'herdr'))
      : here;
  const likely = near.length > 0 || kit.caller === 'agent' ? near : active;
  const isNamed = ({ id }: { id: string }) =>
    [id, id.replace(/^\w+-/, '')].includes(named.lead ?? '');
  const [first, second] = named.lead ? active.filter(isNamed) : likely;
  if (first && !second) return first;
  if (active.length === 0 || (!first && !named.lead)) throw noLead();
  throw badInput(
    'which_lead',
    first ? 'More than one lead is active.' : `No active lead is called ${named.lead}.`,
    `Name one: ${active.map(({ id, goal }) => `${id} (${oneLine(goal, 40)})`).join(', ')}.`,
  );
}

const startInput = z.object({
  goal: text(leadRules.limits.goal).describe('the outcome that the user wants'),
  ...workerFlags,
  ...briefFlags,
  ...termFlags,
  foreground: z.boolean().optional().describe('run the Herdr supervisor here, until the lead ends'),
  ...choiceInput,
  ...workerInput,
});

const unboundNotice =
  'No conversation with this id was found, so check the id. The lead begins when that session ends a turn, if `advisor install` has set up its hooks.';

/** A lead that nothing drives must not look as if it were leading. */
async function launch(kit: Kit, hosts: LeadHost[], lead: LeadView, foreground: boolean) {
  const notices = lead.conversation.host === unknownHost ? [unboundNotice] : [];
  try {
    for (const host of hosts) {
      const notice = await host.launch(kit, lead, { foreground });
      if (notice && !notices.includes(notice)) notices.push(notice);
    }
  } catch (error) {
    await stopLead(kit, lead.conversation, `The lead could not be started: ${messageOf(error)}`);
    throw error;
  }
  return notices;
}

async function runStart(flags: z.output<typeof startInput>, kit: Kit) {
  const { via, model, effort, baseUrl } = flags;
  const list = flags.tasks?.length
    ? await (await import('../tasks/load.js')).loadTasks(kit, flags.tasks)
    : undefined;
  if (flags.dryRun) {
    if (list) return { dryRun: true, ...previewOf(list) };
    throw badInput('no_tasks', '--dry-run shows how a task list is read.', 'Add --tasks FILE.');
  }
  const target = await locateWorker(kit, flags);
  const hosts = await driversOf(kit, target);
  const isOwn = target.conversation.session === kit.worker.session;
  const known = { ...(isOwn && kit.worker), ...target.worker };
  const choice = { via, model, effort, baseUrl };
  const worker = {
    model: flags.workerModel ?? known.model,
    effort: flags.workerEffort ?? known.effort,
    family: known.family ?? agentOf(target.conversation.host)?.family,
  };
  const started = await startLead(kit, {
    ...target,
    goal: flags.goal,
    constraints: flags.constraint,
    allow: flags.allow,
    checks: flags.check,
    list,
    limits: limitsIn(flags),
    choice,
    worker,
  });
  const settings = await loadSettings({ ...kit, cwd: started.cwd, warn() {} });
  const advisor = await chooseAdvisor({ ...kit, hostAdvisor: target.hostAdvisor }, settings, {
    choice,
    worker,
  });
  const terms = await termsOf(kit, settings, advisor);
  const notices = await launch(kit, hosts, started, flags.foreground ?? false);
  if (advisor.fallback || advisor.unusual) notices.unshift(advisor.reason);
  if (list) notices.unshift(...startNotices(list));
  return { ...((await findLead(kit, started.conversation)) ?? started), ...terms, notices };
}

function renderStart(lead: Awaited<ReturnType<typeof runStart>>): string {
  if ('dryRun' in lead) return `${renderTaskPreview(lead)}\nNothing was started.`;
  const { id, state, advisor, tasks, checks, allow } = lead;
  if (!isActive(lead)) return `${id} is ${state}. ${lead.reason}`;
  const lines = [
    `${id} is ${stateName(state)}: ${oneLine(lead.goal, 200)}`,
    advisor &&
      `Advisor: ${advisor.model} via ${advisor.via}${advisor.fallback ? ', as a fallback' : ''}`,
    lead.taskFile &&
      `Tasks: ${plural(tasks.filter(isUnfinished).length, 'open task')} in ${lead.taskFile}`,
    `Checks: ${checks.map((check) => oneLine(check, 200)).join('; ') || 'none'}`,
    allow.length > 0 && `Allowed: ${allow.join(', ')}`,
    `Caps for this lead: ${formatLimits(lead.caps)}`,
    ...describeTerms(lead),
    ...lead.notices,
  ];
  return lines.filter(Boolean).join('\n');
}

const start = defineOperation({
  command: 'lead start',
  summary: "Have the advisor pick the worker's next step after each turn, until the goal is met",
  input: startInput,
  userOnly: ['allow', 'check', 'baseUrl', 'foreground'],
  tool: {
    name: 'lead_start',
    shownAs: { tasks: text(4096).optional().describe('a task list to work through') },
    readOnly: true,
  },
  run: runStart,
  render: renderStart,
  exitCode: (lead) =>
    'state' in lead && lead.state === 'held' ? exitCodes.stoppedByRule : exitCodes.done,
});

/** How many killed waiters of one conversation are replaced without the user. */
const mostReplacements = 5;

type ControlResult = LeadView & { notices?: string[] };

/** The change is stored by now, so a driver that cannot be woken is a notice, not a failure. */
async function wakeDriver(kit: Kit, lead: LeadView): Promise<ControlResult> {
  try {
    const hosts = await driversOf(kit, lead);
    const notices = await Promise.all(hosts.map((host) => host.wake?.(kit, lead)));
    return { ...lead, notices: [...new Set(notices)].filter((notice) => notice !== undefined) };
  } catch (error) {
    return { ...lead, notices: [`The worker could not be reached: ${messageOf(error)}`] };
  }
}

async function replace(kit: Kit, lead: LeadView): Promise<string> {
  const journal = await readJournal(kit, { run: lead.id });
  const replaced = journal.filter(({ event }) => event === 'waiter_replaced').length;
  if (replaced >= mostReplacements) {
    return `That keeps happening, so it is not replaced. To go on: advisor lead resume ${lead.id}`;
  }
  return (await wakeDriver(kit, lead)).notices?.join(' ') || 'Another one is starting.';
}

const replaceWaiter = defineOperation({
  command: 'lead wake',
  summary: "Replace a lead's killed background process, and tell the user",
  input: z.object({ session: z.string().max(200), hostPid: z.int().positive() }),
  internal: true,
  async run({ session, hostPid }, kit) {
    const lead = await findLead(kit, { host: unknownHost, session });
    if (!lead?.withoutWaiter) return {};
    if (isRunning(identifyProcess(hostPid))) {
      const text = `The lead's background process was killed. ${await replace(kit, lead)}`;
      const hasWaiter = !(await findLead(kit, lead.conversation))?.withoutWaiter;
      await notifyOfStall(kit, lead, text, hasWaiter ? 'waiter_killed' : 'stalled');
    } else await handle(kit, lead.conversation, { type: 'closed' }, { driver: 'hooks' });
    return {};
  },
  render: () => '',
});

const render = ({ id, state, reason, notices = [] }: ControlResult) =>
  [`${id} is ${stateName(state)}. ${reason}`, ...notices].join('\n');

export const operations = [
  start,
  defineOperation({
    command: 'lead pause',
    summary: 'Send the worker nothing more until `lead resume`',
    input: z.object(whichLead),
    positionals: ['lead'],
    tool: { name: 'lead_pause', readOnly: true },
    run: async (named, kit) => pauseLead(kit, (await chooseLead(kit, named)).conversation),
    render,
  }),
  defineOperation({
    command: 'lead resume',
    summary: 'Continue a lead that is paused or waiting. An agent can undo only its own pause',
    input: z.object({
      ...whichLead,
      ...termFlags,
      retry: z.boolean().optional().describe('try every parked task again'),
    }),
    positionals: ['lead'],
    userOnly: ['allow', 'retry'],
    tool: { name: 'lead_resume', readOnly: true },
    async run(flags, kit) {
      const { conversation } = await chooseLead(kit, flags);
      const terms = { allow: flags.allow, limits: limitsIn(flags), retry: flags.retry };
      return wakeDriver(kit, await resumeLead(kit, conversation, terms));
    },
    render,
    exitCode: ({ state }) => (state === 'held' ? exitCodes.stoppedByRule : exitCodes.done),
  }),
  defineOperation({
    command: 'lead answer',
    summary: "Answer a parked task's question, or the one that the lead is waiting on",
    input: z.object({
      text: text(8000).describe('your answer'),
      task: z.int().positive().optional().describe('its number, when several tasks are parked'),
      ...whichLead,
    }),
    positionals: ['text'],
    async run({ text, task, ...named }, kit) {
      const { conversation } = await chooseLead(kit, named);
      return wakeDriver(kit, await answerLead(kit, conversation, text, task));
    },
    render: (lead) => `Your answer is kept for the worker.\n${render(lead)}`,
  }),
  replaceWaiter,
  defineOperation({
    command: 'lead stop',
    summary: 'End the lead, and drop what it has not sent',
    input: z.object(whichLead),
    positionals: ['lead'],
    tool: { name: 'lead_stop', readOnly: true },
    run: async (named, kit) => stopLead(kit, (await chooseLead(kit, named)).conversation),
    render,
  }),
];
