import { backendIds } from '@advisor-kit/core/models';
import { endpoint, identifier } from '@advisor-kit/core/settings';
import * as z from 'zod';

/** The input fields of every operation that calls a model. List `baseUrl` under `userOnly`. */
export const choiceInput = {
  via: z.enum(backendIds).optional().describe('the backend that reaches the advisor'),
  model: identifier.schema.optional().describe("the advisor's model"),
  effort: identifier.schema.optional().describe("the advisor's reasoning effort"),
  baseUrl: endpoint.schema.optional().describe('an OpenAI-compatible endpoint, for --via api'),
};

export const workerInput = {
  workerModel: identifier.schema.optional().describe("the worker's model, which decides pairing"),
  workerEffort: identifier.schema.optional().describe("the worker's reasoning effort"),
};
