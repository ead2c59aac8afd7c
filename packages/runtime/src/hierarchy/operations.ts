import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import * as z from 'zod';
import { defineOperation } from '../system/operation.js';
import { draftOperation } from '../tasks/operations.js';
import { requirePlan } from './ledger.js';
import { answerTask, reportTask, startPlan } from './plan.js';
import { renderProgress, renderStart, renderStatus, viewOf } from './view.js';

const { limits, models, statuses } = hierarchyRules;
const name = z
  .string()
  .trim()
  .min(1)
  .max(limits.id)
  .regex(/^\P{Cc}*$/u, 'it must be one plain line');
const plan = name.describe("the plan's id, unique in this project");
const task = name.describe("the task's id");
const message = z.string().trim().min(1).max(limits.message);

// Starting, reporting and answering can each run the user's checks, so none of them is read-only.
export const operations = [
  draftOperation,
  defineOperation({
    command: 'plan start',
    summary: 'Order a plan into waves and say what to start; repeating it keeps all progress',
    input: z.object({
      file: z
        .string()
        .min(1)
        .max(4096)
        .optional()
        .describe('JSON or YAML: {tasks: [{id, title, needs?, files?, mechanical?, details?}]}'),
      text: z.string().max(limits.plan).optional().describe('the plan itself, in place of a file'),
      plan,
      models: z
        .string()
        .max(4000)
        .optional()
        .describe("the models that the host's subagents can use, with commas, in any order"),
      atOnce: z
        .int()
        .min(1)
        .max(limits.tasks)
        .optional()
        .describe(
          `executors that may run together; by default ${models.codex.atOnce} in Codex, and else a whole wave`,
        ),
    }),
    positionals: ['file'],
    tool: { name: 'plan_start', readOnly: false },
    run: ({ models, ...request }, kit) =>
      startPlan(kit, { ...request, models: models?.match(/[^\s,"'[\]]+(?:\[\w+\])?/g) ?? [] }),
    render: renderStart,
  }),
  defineOperation({
    command: 'plan report',
    summary: "Record an executor's status and say what to start next",
    input: z.object({
      task,
      status: message.describe(
        `${Object.keys(statuses).join(', ')}, then a colon and the reason; or a message with that as its first or last line`,
      ),
      plan,
      attempt: z
        .int()
        .min(1)
        .optional()
        .describe('the attempt that the dispatch named, so that a repeated report counts once'),
      fix: z.boolean().optional().describe('the concern affects correctness, so have it fixed'),
      accept: z
        .array(z.string().trim().min(1).max(limits.note))
        .max(limits.files)
        .optional()
        .describe("a weakened test that the task calls for: the flag's id or file, and why"),
    }),
    positionals: ['task', 'status'],
    tool: {
      name: 'plan_report',
      readOnly: false,
      note: "A wave's last report runs the user's checks. If your host moves the call to the background, wait for its result.",
    },
    run: (request, kit) => reportTask(kit, request),
    render: renderProgress,
  }),
  defineOperation({
    command: 'plan answer',
    summary: "Reopen an escalated task with the user's decision",
    input: z.object({
      task,
      answer: message.describe("the user's own words"),
      plan,
      done: z
        .boolean()
        .optional()
        .describe('close the task instead, so that the tasks that need it can start'),
    }),
    positionals: ['task', 'answer'],
    tool: { name: 'plan_answer', readOnly: false },
    run: (request, kit) => answerTask(kit, request),
    render: renderProgress,
  }),
  defineOperation({
    command: 'plan status',
    summary: 'Show the waves, the finished work, the concerns and the next steps',
    input: z.object({
      plan: name.optional().describe("the plan's id; by default the latest here"),
    }),
    tool: { name: 'plan_status', readOnly: true },
    run: async (request, kit) => viewOf(await requirePlan(kit, request.plan)),
    render: renderStatus,
  }),
];
