import { exitCodes } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { answerLead, pauseLead, resumeLead, stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { chooseLead } from './hosts.js';
import { limitsIn, termFlags, whichLead } from './input.js';
import { start } from './start.js';
import { type Outcome, replaceWaiter, wake } from './wake.js';

const render = ({ id, state, reason, notices = [] }: Outcome) =>
  [`${id} is ${state}. ${reason}`, ...notices].join('\n');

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
    summary: 'Go on after a pause or a hold. An agent can lift only its own pause',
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
      return wake(kit, await resumeLead(kit, conversation, terms));
    },
    render,
    exitCode: ({ state }) => (state === 'held' ? exitCodes.stoppedByRule : exitCodes.done),
  }),
  defineOperation({
    command: 'lead answer',
    summary: "Answer a parked task's question, or the one that the lead holds for",
    input: z.object({
      text: z.string().trim().min(1).max(leadRules.limits.answer).describe('your answer'),
      task: z.int().positive().optional().describe('its number, when several tasks are parked'),
      ...whichLead,
    }),
    positionals: ['text'],
    async run({ text, task, ...named }, kit) {
      const { conversation } = await chooseLead(kit, named);
      return wake(kit, await answerLead(kit, conversation, text, task));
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
