import { exitCodes, oneLine, plural, shellWord } from '@advisor-kit/core';
import * as z from 'zod';
import { describeCall } from '../advisor/call.js';
import { choiceInput } from '../advisor/choose.js';
import { defineOperation } from '../system/operation.js';

const path = z.string().min(1).max(4096);

export const draftOperation = defineOperation({
  command: 'plan draft',
  summary: 'Have the advisor turn a goal into a task list that you can edit and run',
  input: z.object({
    goal: z.string().trim().min(1).max(20_000).describe('the outcome that you want'),
    from: path.optional().describe('a specification to plan from'),
    out: path.describe('the new Markdown file to write'),
    ...choiceInput,
  }),
  positionals: ['goal'],
  userOnly: ['baseUrl'],
  run: async ({ goal, from, out, ...choice }, kit) =>
    (await import('./draft.js')).draftPlan(kit, { goal, from, out, choice }),
  render: ({ file, questions, tasks, command, usage }) =>
    [
      ...(questions.length > 0 ? ['Questions for you, to answer in the file:'] : []),
      ...questions.map((it, at) => `  ${at + 1}. ${it}`),
      `${file} has ${plural(tasks.length, 'task')}.`,
      ...tasks.map(
        ({ id, title, needs }) =>
          `  ${id} ${oneLine(title, 80)}${needs.length > 0 ? ` (needs ${needs.join(', ')})` : ''}`,
      ),
      describeCall(usage),
      tasks.length > 0
        ? `Read it, and then run: ${command}`
        : `Answer them, and draft again with --from ${shellWord(file)}.`,
    ].join('\n'),
  exitCode: ({ tasks }) => (tasks.length > 0 ? exitCodes.done : exitCodes.stoppedByRule),
});
