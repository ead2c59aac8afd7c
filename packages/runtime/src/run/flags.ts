// The flags of `advisor run` that `advisor review --fix` takes too.
import { acpIds, vendorIds } from '@advisor-kit/core/pairing';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { runRules } from '@advisor-kit/core/rules/run';
import * as z from 'zod';
import { choiceInput } from '../advisor/choose.js';
import { briefFlags, termFlags, text } from '../lead/flags.js';

const { limits } = leadRules;

const maxModels = 4;

const models = z
  .string()
  .max(800)
  .transform((list) => list.split(',').map((name) => name.trim()))
  .pipe(
    z
      .array(z.string().regex(/^[\w][\w.:/@[\]-]*$/, 'it takes model names, such as sonnet,opus'))
      .max(maxModels),
  );

/** What any run takes, whatever its tasks come from. */
export const runFlags = {
  check: briefFlags.check,
  setup: text(limits.command)
    .optional()
    .describe('a command that installs the dependencies in a fresh clone'),
  constraint: briefFlags.constraint,
  worker: z
    .enum([...vendorIds, ...acpIds])
    .optional()
    .describe('the agent that does the work, by default the first on PATH'),
  workerModel: models
    .optional()
    .describe("the worker's model; with two, as in A,B, a hard or failed task goes to B"),
  jobs: z
    .int()
    .min(1)
    .max(runRules.maxJobs)
    .optional()
    .describe('how many tasks are worked on at once; by default 1'),
  branch: text(200).optional().describe('the new branch for the commits'),
  redStart: z
    .boolean()
    .optional()
    .describe('start even if the checks fail, when the job is to make them pass'),
  writable: z
    .array(text(4096))
    .max(50)
    .optional()
    .describe('a folder that the worker, the setup and the checks may also write'),
  detach: z.boolean().optional().describe('return once the run has started, and leave it running'),
  noSandbox: z.boolean().optional().describe("run the worker's code with all your rights"),
  ...termFlags,
  maxTurns: termFlags.maxTurns.describe('turns that the workers may take'),
  maxHours: termFlags.maxHours.describe('hours that the run may go on'),
  maxTokens: termFlags.maxTokens.describe('tokens that worker and advisor may use'),
  maxDollars: termFlags.maxDollars.describe(
    'dollars that worker and advisor may spend, where the price is known',
  ),
  ...choiceInput,
};

export const userOnlyRunFlags = [
  'allow',
  'check',
  'setup',
  'baseUrl',
  'writable',
  'noSandbox',
] as const;
