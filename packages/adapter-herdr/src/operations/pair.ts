import { formatDuration } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { choiceInput, workerInput } from '@advisor-kit/runtime/advisor/choose';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { askPane } from '../ask.js';
import { asWorker, ensurePair, requireNoDialog } from '../pair.js';
import { connectFromPane } from '../panes.js';
import { session, target } from './fields.js';

const { answerSeconds, maxAnswerSeconds, maxQuestionCharacters } = herdrRules.pair;

const pairInput = {
  pane: target.optional().describe("the worker's pane; HERDR_PANE_ID by default"),
  ...choiceInput,
  ...workerInput,
  session,
};

export const pair = defineOperation({
  command: 'herdr pair',
  summary: "Open a read-only advisor to the right of the worker's pane, or reuse it",
  input: z.object(pairInput),
  userOnly: ['baseUrl'],
  tool: { name: 'herdr_pair', readOnly: true },
  async run(input, kit) {
    const herdr = await connectFromPane(kit, input);
    const settings = await loadSettings(kit);
    const paired = await asWorker(kit, herdr, input, (worker) =>
      ensurePair(kit, herdr, settings, worker, input),
    );
    const { pair, advisor, reused, notes } = paired;
    await requireNoDialog(paired).catch((error: unknown) => {
      for (const note of notes) kit.warn(note);
      throw error;
    });
    const where = { name: pair.name, pane: advisor.identity.pane, worker: pair.worker.pane };
    return { ...where, ...pair.pairing, reused, readOnly: pair.limits !== undefined, notes };
  },
  render: ({ name, pane, model, effort, reused, notes }) =>
    [
      `${reused ? 'Reusing' : 'Started'} ${name} in pane ${pane}: ${model}${effort ? `, ${effort} effort` : ''}.`,
      ...notes.map((note) => `- ${note}`),
      'Ask it with: advisor herdr ask QUESTION',
    ].join('\n'),
});

export const ask = defineOperation({
  command: 'herdr ask',
  summary: 'Ask the advisor pane one question and wait for its answer',
  input: z.object({
    question: z
      .string()
      .max(maxQuestionCharacters)
      .describe('the question, with your evidence, constraints and proposed approach'),
    timeout: z
      .number()
      .min(1)
      .max(maxAnswerSeconds)
      .optional()
      .describe(`seconds to wait for the answer; ${answerSeconds} by default`),
    ...pairInput,
  }),
  positionals: ['question'],
  userOnly: ['baseUrl'],
  tool: { name: 'herdr_ask', readOnly: true },
  run: async (input, kit) => askPane(kit, await connectFromPane(kit, input), input),
  render: ({ advice, advisor, usage }) =>
    `${labelled(advice)}\n\n${advisor.name} · ${advisor.model} · ${formatDuration(usage.durationMs)} · cost unknown`,
});
