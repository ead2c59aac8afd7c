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
import { readPiped } from './input.js';
import type { FieldName } from './prompt.js';
import { moments } from './task.js';

const about = (name: FieldName) => consultRules.fields.find((it) => it.name === name)?.about ?? '';
const text = z.string().max(100_000);
const revision = z.string().trim().min(1).max(500).optional();
const field = (name: FieldName) => text.optional().describe(about(name));

function closingLine({ usage, task, repeated }: ConsultResult, reader?: 'person'): string {
  const call = repeated
    ? 'Nothing new was asked, so this is the earlier advice'
    : describeCall(usage);
  if (!task || reader === 'person') return call;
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
      question: text.trim().min(1).describe(about('question')),
      task: z
        .string()
        .trim()
        .min(1)
        .max(200)
        .optional()
        .describe(
          'a name for this piece of work; consults with the same name share one conversation',
        ),
      continue: z.boolean().optional().describe('follow up on your latest consult in this project'),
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
        .describe('a text file to attach, or - for standard input'),
      diff: z.boolean().optional().describe('attach the uncommitted changes'),
      base: revision.describe("attach this branch's change since it left that branch or commit"),
      commit: revision.describe(
        'attach the change of one commit, and let the advisor read its files',
      ),
      ...choiceInput,
      ...workerInput,
    }),
    positionals: ['question'],
    userOnly: ['baseUrl'],
    tool: { name: 'consult', readOnly: true, note: consultRules.waitNote },
    async run(
      { via, model, effort, baseUrl, workerModel, workerEffort, file = [], ...asked },
      kit,
    ) {
      const isPipedQuestion = asked.question === '-';
      const piped = await readPiped(kit, isPipedQuestion || file.includes('-'));
      return consult(kit, {
        ...asked,
        ...(isPipedQuestion && piped ? { question: piped } : { input: piped }),
        files: file.filter((it) => it !== '-'),
        choice: (await choiceInRun(kit)) ?? { via, model, effort, baseUrl },
        worker: { model: workerModel, effort: workerEffort },
      });
    },
    render: (result, reader) =>
      [
        reader === 'person' ? result.advice : labelled(result.advice),
        ...(result.omitted.length > 0 ? [describeOmissions(result.omitted)] : []),
        closingLine(result, reader),
      ].join('\n\n'),
  }),
];
