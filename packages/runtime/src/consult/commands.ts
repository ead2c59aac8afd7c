import { plural } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { consultRules } from '@advisor-kit/core/rules/consult';
import * as z from 'zod';
import { describeCall } from '../advisor/call.js';
import { choiceInput, workerInput } from '../advisor/choose.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { describeOmissions } from '../workspace/changed-files.js';
import { type ConsultResult, consult } from './consult.js';
import type { FieldName } from './prompt.js';
import { moments } from './task.js';

const about = (name: FieldName) => consultRules.fields.find((it) => it.name === name)?.about ?? '';
const text = z.string().max(100_000);
const field = (name: FieldName) => text.optional().describe(about(name));

function closingLine({ usage, task, repeated }: ConsultResult): string {
  const call = repeated
    ? 'Nothing new was asked, so this is the earlier advice'
    : describeCall(usage);
  if (!task) return call;
  const { routine, total } = task.callsLeft;
  const reserved = total > routine ? `, ${total - routine} for recovery only` : '';
  return `${call} · ${plural(total, 'call')} left${reserved}`;
}

/** The worker of `advisor run` asks the advisor that the user chose for the run. */
async function choiceInRun(kit: Kit) {
  const id = kit.env.ADVISOR_KIT_RUN;
  if (!id) return undefined;
  const { runs } = await import('../run/state.js');
  return (await runs.read(kit, id))?.choice;
}

export const operations = [
  defineOperation({
    command: 'consult',
    summary: 'Ask the read-only advisor one focused question',
    input: z.object({
      // Elsewhere `-` means standard input, and here it would pay for a call that asks nothing.
      question: text
        .trim()
        .min(1)
        .refine((it) => it !== '-', 'standard input is not read, so pass the text or use --file')
        .describe(about('question')),
      task: z
        .string()
        .trim()
        .min(1)
        .max(200)
        .optional()
        .describe('a name for this piece of work; its consults share one advisor'),
      moment: z.enum(moments).optional().describe('why you ask now'),
      objective: field('objective'),
      view: field('view'),
      evidence: field('evidence'),
      constraints: field('constraints'),
      uncertainty: field('uncertainty'),
      file: z
        .array(z.string().min(1).max(4096))
        .max(50)
        .optional()
        .describe('a text file to attach'),
      diff: z.boolean().optional().describe('attach the uncommitted changes'),
      ...choiceInput,
      ...workerInput,
    }),
    positionals: ['question'],
    userOnly: ['baseUrl'],
    tool: { name: 'consult', readOnly: true, note: consultRules.waitNote },
    run: async (
      { via, model, effort, baseUrl, workerModel, workerEffort, file, ...question },
      kit,
    ) =>
      consult(kit, {
        ...question,
        files: file,
        choice: (await choiceInRun(kit)) ?? { via, model, effort, baseUrl },
        worker: { model: workerModel, effort: workerEffort },
      }),
    render: (result, reader) =>
      [
        reader === 'person' ? result.advice : labelled(result.advice),
        ...(result.omitted.length > 0 ? [describeOmissions(result.omitted)] : []),
        closingLine(result),
      ].join('\n\n'),
  }),
];
