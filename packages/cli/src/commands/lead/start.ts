import { badInput, exitCodes, messageOf, oneLine, plural } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Kit } from '@advisor-kit/runtime';
import {
  choiceInput,
  chooseAdvisor,
  describeTerms,
  termsOf,
  workerInput,
} from '@advisor-kit/runtime/advisor/choose';
import type { LeadHost } from '@advisor-kit/runtime/agents/adapter';
import { startLead, stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { formatLimits, isActive } from '@advisor-kit/runtime/lead/step';
import { isUnfinished } from '@advisor-kit/runtime/lead/tasks';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead/view';
import { unknownHost } from '@advisor-kit/runtime/session/store';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import {
  leftOutNotice,
  previewTasks,
  renderTaskPreview,
} from '@advisor-kit/runtime/tasks/task-list';
import * as z from 'zod';
import { driversOf, locateWorker } from './hosts.js';
import { briefFlags, limitsIn, termFlags, text, workerFlags } from './input.js';

const { limits } = leadRules;

const input = z.object({
  goal: text(limits.goal).describe('the outcome that the user wants'),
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
    await stopLead(kit, lead.conversation, `The lead could not be driven: ${messageOf(error)}`);
    throw error;
  }
  return notices;
}

async function run(flags: z.output<typeof input>, kit: Kit) {
  const { via, model, effort, baseUrl } = flags;
  const list = flags.tasks ? await previewTasks(kit, flags.tasks) : undefined;
  if (flags.dryRun) {
    if (list) return { dryRun: true, ...list };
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
    taskFile: flags.tasks,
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
  if (list) notices.unshift(...leftOutNotice(list));
  return { ...((await findLead(kit, started.conversation)) ?? started), ...terms, notices };
}

function render(lead: Awaited<ReturnType<typeof run>>): string {
  if ('dryRun' in lead) return `${renderTaskPreview(lead)}\nNothing was started.`;
  const { id, state, advisor, tasks, checks, allow } = lead;
  if (!isActive(lead)) return `${id} is ${state}. ${lead.reason}`;
  const lines = [
    `${id} is ${state}: ${oneLine(lead.goal, 200)}`,
    advisor &&
      `Advisor: ${advisor.model} via ${advisor.via}${advisor.fallback ? ', as a fallback' : ''}`,
    lead.taskFile &&
      `Tasks: ${plural(tasks.filter(isUnfinished).length, 'open task')} in ${lead.taskFile}`,
    `Checks: ${checks.map((check) => oneLine(check, 200)).join('; ') || 'none'}`,
    allow.length > 0 && `Allowed: ${allow.join(', ')}`,
    `Caps for this run: ${formatLimits(lead.caps)}`,
    ...describeTerms(lead),
    ...lead.notices,
  ];
  return lines.filter(Boolean).join('\n');
}

export const start = defineOperation({
  command: 'lead start',
  summary: "Have the advisor pick the worker's next step after each turn, until the goal is met",
  input,
  userOnly: ['allow', 'check', 'baseUrl', 'foreground'],
  tool: { name: 'lead_start', readOnly: true },
  run,
  render,
  exitCode: (lead) =>
    'state' in lead && lead.state === 'held' ? exitCodes.stoppedByRule : exitCodes.done,
});
