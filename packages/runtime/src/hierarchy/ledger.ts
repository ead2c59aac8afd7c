import { badInput, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import type { PlanEventName } from '../system/events.js';
import { digest } from '../system/files.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { migrations } from '../system/migrations/plans.js';
import { projectRoot } from '../system/project.js';
import { checkResultSchema } from '../workspace/check-result.js';

const texts = z.array(z.string());
const tierSchema = z.enum(['FAST', 'CAPABLE', 'APEX']);
/** Why a task is sent out again. */
const round = z.enum(['blocked', 'context', 'fix', 'tests']);

/** A task as the master wrote it. */
const plannedTask = z.object({
  id: z.string(),
  title: z.string(),
  needs: texts,
  files: texts,
  mechanical: z.boolean(),
  details: z.string(),
});

const task = plannedTask.extend({
  status: z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['waiting', 'running']) }),
    z.object({ kind: z.literal('done'), summary: z.string() }),
    /** It used up its rounds, and waits for the user, who may close it with no more work. */
    z.object({ kind: z.literal('escalated'), round, detail: z.string() }),
    z.object({ kind: z.literal('closed'), answer: z.string() }),
  ]),
  tier: tierSchema,
  /** How many executors it has been given to. */
  attempt: z.number(),
  /** Rounds used since the user last answered. */
  rounds: z.record(round, z.number()),
  /** Answers that an agent passed on. */
  answers: z.number(),
  consults: z.number(),
  /** Each reason why it was sent out again, since a later one does not cancel an earlier. */
  briefing: texts,
  concerns: texts,
  /** The weakened tests that it answers for, with the master's reason where it accepted one. */
  flags: z.array(z.object({ id: z.string(), text: z.string(), accepted: z.string().optional() })),
});

const agentRun = z.object({
  role: z.enum(['executor', 'advisor']),
  model: z.string(),
  tokens: z.number(),
  /** Null without a price for the model. */
  dollars: z.number().nullable(),
});

const schema = z.object({
  id: z.string(),
  project: z.string(),
  startedAt: z.string(),
  updatedAt: z.string(),
  tiers: z.record(tierSchema, z.string()),
  tasks: z.array(task),
  /** The snapshot of the work tree at the start. Missing where git can take none. */
  base: z.string().optional(),
  /** As of the latest report. Null where git cannot tell. */
  filesChanged: texts.nullable(),
  /** Where in the project the master stood, since it may give paths from there. */
  folder: z.string().optional(),
  /** The snapshot from which the running executors answer for changes. */
  seen: z.string().optional(),
  /** How many executors may run together. */
  atOnce: z.number().optional(),
  /** As of the last time that no executor ran. `due` stays if the kit was ended while they ran. */
  checks: checkResultSchema.or(z.object({ result: z.literal('due') })).optional(),
  /** By the host's id of each subagent that has ended. */
  runs: z.record(z.string(), agentRun).optional(),
});

export type Plan = z.infer<typeof schema>;
export type PlannedTask = z.infer<typeof plannedTask>;
export type Task = z.infer<typeof task>;
export type Tier = z.infer<typeof tierSchema>;
export type AgentRun = z.infer<typeof agentRun>;
export type Round = z.infer<typeof round>;

export const plans = defineDocuments({ name: 'plans', version: 3, schema, migrations });

export const isRunning = ({ status }: Task): boolean => status.kind === 'running';

/** As users see it: a task that they closed is done. */
export const stateOf = ({ status: { kind } }: Task) => (kind === 'closed' ? 'done' : kind);

/** Two projects may each have a plan of the same id. */
export const planKey = (project: string, id: string): string =>
  digest(`${project}\n${id}`).slice(0, 12);

/** Spelled so that every host accepts it as a subagent's name. */
export const subtaskName = ({ project, id }: Plan, index: number): string =>
  `ah_${planKey(project, id)}_${index + 1}`;

/** Where the first subtask that `text` names is stored. */
export function subtaskIn(text: string): { key: string; index: number } | undefined {
  const [, key, place] = /ah_([0-9a-f]{12})_(\d{1,5})/.exec(text) ?? [];
  return key ? { key, index: Number(place) - 1 } : undefined;
}

/** The plan of that id, or else the most recently active one. */
export async function requirePlan(kit: Kit, id?: string): Promise<Plan> {
  const project = projectRoot(kit.cwd);
  const named = id === undefined ? undefined : await plans.read(kit, planKey(project, id));
  if (named) return named;
  const newestFirst = (await plans.list(kit))
    .filter((plan) => plan.project === project)
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  if (id === undefined && newestFirst[0]) return newestFirst[0];
  const others = newestFirst.map((it) => it.id);
  throw badInput(
    'unknown_plan',
    `${project} has no plan${id === undefined ? '' : ` "${id}"`}.`,
    others.length > 0
      ? `Its plans are: ${oneLine(others.join(', '), 300)}`
      : 'Start one with `advisor plan start FILE --plan ID`, or run this in the project that has it.',
  );
}

/** An event about one `task` begins with its id. */
export function recordPlanEvent(
  kit: Kit,
  plan: Plan,
  event: PlanEventName,
  text: string,
  task?: string,
) {
  const about = task ? { text: `${task}: ${text}`, data: { task } } : { text };
  return record(
    { ...kit, cwd: plan.project },
    { mode: 'hierarchy', event, run: plan.id, ...about },
  );
}
