import { plural } from '@advisor-kit/core/text';
import * as z from 'zod';
import { defineOperation } from '../system/operation.js';
import { loadSettings } from '../system/settings.js';
import { choiceInput, chooseAdvisor, workerInput } from './choose.js';
import { clearLimits } from './track-record.js';

const pairing = defineOperation({
  command: 'pairing',
  summary: 'Show which advisor a worker gets, and why. Calls no model',
  input: z.object({ ...workerInput, ...choiceInput }),
  userOnly: ['baseUrl'],
  run: async ({ workerModel, workerEffort, ...choice }, kit) =>
    chooseAdvisor(kit, await loadSettings(kit), {
      choice,
      worker: { model: workerModel, effort: workerEffort },
    }),
  render: ({ via, model, effort, reason }) =>
    `${model} through ${via}${effort ? `, at ${effort} effort` : ''}\n${reason}`,
});

const quotaClear = defineOperation({
  command: 'quota clear',
  summary: 'Forget recorded usage limits and failures, so that every model is tried again',
  input: z.object({}),
  run: async (_, kit) => ({ cleared: await clearLimits(kit) }),
  render: ({ cleared }) =>
    `Forgot ${plural(cleared, 'usage limit')}. Every model may be called again.`,
});

export const operations = [pairing, quotaClear];
