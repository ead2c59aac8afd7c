// The flags that a lead shares with a run. They stand apart, so that parsing them loads no lead.
import { leadRules } from '@advisor-kit/core/rules/lead';
import * as z from 'zod';
import { tasksFlag } from '../tasks/schemas.js';
import { riskIds } from './risks.js';

export const text = (limit: number) => z.string().trim().min(1).max(limit);

export const briefFlags = {
  constraint: z
    .array(text(4000))
    .max(50)
    .optional()
    .describe('something that the user requires or forbids'),
  tasks: tasksFlag,
  check: z
    .array(text(leadRules.limits.command))
    .max(leadRules.limits.commands)
    .optional()
    .describe('a command that must pass before work counts as finished'),
  dryRun: z.boolean().optional().describe('show how the task list is read, and start nothing'),
};

const risk = z.string().trim().toLowerCase().pipe(z.enum(riskIds));
const amount = (max: number) => z.number().positive().max(max);

export const termFlags = {
  allow: z
    .array(risk)
    .max(riskIds.length * 2)
    .optional()
    .describe(`a kind of risky step to permit: ${riskIds.join(', ')}`),
  maxTurns: amount(100_000).int().optional().describe('turns that the lead may start'),
  maxHours: amount(10_000).optional().describe('hours that the lead may go on'),
  maxTokens: amount(1e12).int().optional().describe('tokens that the advisor may use'),
  maxDollars: amount(1e6)
    .optional()
    .describe('dollars that the advisor may spend, where the price is known'),
};

export const limitsIn = (flags: z.output<z.ZodObject<typeof termFlags>>) => ({
  turns: flags.maxTurns,
  hours: flags.maxHours,
  tokens: flags.maxTokens,
  dollars: flags.maxDollars,
});
