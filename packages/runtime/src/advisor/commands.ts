import * as z from 'zod';
import { defineOperation } from '../system/operation.js';
import { loadSettings } from '../system/settings.js';
import { choiceInput, chooseAdvisor, workerInput } from './choose.js';

export const operations = [
  defineOperation({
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
  }),
];
