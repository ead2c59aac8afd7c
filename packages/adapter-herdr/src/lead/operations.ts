// Commands that the kit and Herdr's plugin start. People use `advisor lead`.
import { badInput, exitCodes } from '@advisor-kit/core';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { type LeadView, listLeads } from '@advisor-kit/runtime/lead/view';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { leftUnattended } from './alerts.js';

const loadPlugin = () => import('./plugin.js');
const ending = {
  render: (lead: LeadView) =>
    isActive(lead) ? leftUnattended(lead) : `${lead.id} is ${lead.state}. More: advisor report`,
  exitCode: (lead: LeadView) => (isActive(lead) ? exitCodes.failed : exitCodes.done),
};

export const leadOperations = [
  defineOperation({
    command: 'herdr supervise',
    summary: 'Run the supervisor of a stored lead in this terminal',
    internal: true,
    input: z.object({ lead: z.string().max(200).describe('its id in `advisor status`') }),
    positionals: ['lead'],
    async run({ lead: wanted }, kit) {
      const lead = (await listLeads(kit)).find(({ id }) => id === wanted);
      if (!lead) throw badInput('no_lead', `No lead is called ${wanted}.`, 'See `advisor status`.');
      return isActive(lead) ? (await import('./run.js')).runSupervisor(kit, lead) : lead;
    },
    ...ending,
  }),
  defineOperation({
    command: 'herdr plugin-action',
    summary: 'Open the pane that asks for a goal, beside the focused agent',
    internal: true,
    input: z.object({}),
    run: async (_, kit) => (await loadPlugin()).openGoalPane(kit),
    render: ({ worker }) => `Asking for a goal beside pane ${worker}.`,
  }),
  defineOperation({
    command: 'herdr plugin-pane',
    summary: 'Ask for a goal, and lead the agent that the action was run on',
    internal: true,
    input: z.object({}),
    run: async (_, kit) => (await loadPlugin()).leadFromGoalPane(kit),
    ...ending,
  }),
  defineOperation({
    command: 'herdr plugin-startup',
    summary: "Restart the supervisors that ended with Herdr's last server",
    internal: true,
    input: z.object({}),
    run: async (_, kit) => ({ notices: await (await loadPlugin()).reviveSupervisors(kit) }),
    render: ({ notices }) => notices.join('\n') || 'No lead needs a supervisor.',
  }),
];
