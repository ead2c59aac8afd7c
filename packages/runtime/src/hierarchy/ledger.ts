import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { badInput, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import type { PlanEventName } from '../system/events.js';
import { digest, unlessMissing } from '../system/files.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';

const texts = z.array(z.string());
const tier = z.enum(['FAST', 'CAPABLE', 'APEX']);
const task = z.object({
  id: z.string(),
  title: z.string(),
  needs: texts,
  files: texts,
  mechanical: z.boolean(),
  details: z.string(),
  state: z.enum(['waiting', 'running', 'done', 'escalated']),
  tier,
  attempt: z.number(),
  rounds: z.object({ blocked: z.number(), context: z.number(), fix: z.number() }),
  answers: z.number(),
  consults: z.number(),
  briefing: texts,
  note: z.string(),
  concerns: texts,
});

const checks = z.object({
  /** `due` stays when the kit was ended while they ran. */
  result: z.enum(['due', 'passed', 'failed']),
  /** The command that failed and how, and the ends of its output. */
  failure: z.string().optional(),
  output: z.string().optional(),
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
  tiers: z.record(tier, z.string()),
  tasks: z.array(task),
  /** The work tree at the start: its commit, and a stamp of each file that differed from it. */
  base: z.object({ commit: z.string(), stamps: z.record(z.string(), z.string()) }).nullable(),
  /** As of the latest report. Null where git cannot tell. */
  filesChanged: texts.nullable(),
  /** Where in the project the master stood, since it may give paths from there. */
  folder: z.string().optional(),
  /** The snapshot from which the running executors answer for changes. */
  seen: z.string().optional(),
  /** How many executors may run together. */
  atOnce: z.number().optional(),
  /** As of the last time that no executor ran. Missing where no check is configured. */
  checks: checks.optional(),
  /** By the host's id of each subagent that has ended. */
  runs: z.record(z.string(), agentRun).optional(),
});

export type Plan = z.infer<typeof schema>;

export const plans = defineDocuments({
  name: 'plans',
  version: 2,
  schema,
  migrations: { 1: (plan) => plan },
});

/** Two projects may each have a plan of the same id. */
export const planKey = (project: string, id: string): string =>
  digest(`${project}\n${id}`).slice(0, 12);

/** Spelled so that every host accepts it as a subagent's name. */
export const subtaskName = ({ project, id }: Plan, index: number): string =>
  `ah_${planKey(project, id)}_${index + 1}`;

export function readSubtaskName(name: string): { key: string; index: number } | undefined {
  const [, key, place] = /^ah_([0-9a-f]{12})_(\d+)$/.exec(name) ?? [];
  return key ? { key, index: Number(place) - 1 } : undefined;
}

export const findSubtask = (words: string): string | undefined =>
  /(?<![a-z0-9])ah_(?:[0-9a-f]{12}_\d{1,5}|[a-z0-9]{1,40})/.exec(words)?.[0];

/** No hook says what a subagent was asked, but its transcript opens with its name or its brief. */
export async function subtaskIn(transcript: string) {
  const head = await unlessMissing(text(createReadStream(transcript, { end: 1_000_000 })));
  return readSubtaskName(/ah_[0-9a-f]{12}_\d{1,5}/.exec(head ?? '')?.[0] ?? '');
}

/** This project's plans, the most recently active last. */
async function listPlans(kit: Kit): Promise<Plan[]> {
  const project = projectRoot(kit.cwd);
  return (await plans.list(kit))
    .filter((plan) => plan.project === project)
    .sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
}

/** The plan of that id, or else the most recently active one. */
export async function requirePlan(kit: Kit, id?: string): Promise<Plan> {
  const project = projectRoot(kit.cwd);
  const plan =
    id === undefined ? (await listPlans(kit)).at(-1) : await plans.read(kit, planKey(project, id));
  if (plan) return plan;
  const others = (await listPlans(kit)).map((it) => it.id).reverse();
  throw badInput(
    'unknown_plan',
    `${project} has no plan${id === undefined ? '' : ` "${id}"`}.`,
    others.length > 0
      ? `Its plans are: ${oneLine(others.join(', '), 300)}`
      : 'Start one with `advisor plan start FILE --plan ID`, or run this in the project that has it.',
  );
}

export const recordPlanEvent = (
  kit: Kit,
  plan: Pick<Plan, 'id'>,
  event: PlanEventName,
  text: string,
  data?: Record<string, unknown>,
) => record(kit, { mode: 'hierarchy', event, run: plan.id, text, data });

export async function recordDispatch(kit: Kit, plan: Plan, started: string[]): Promise<void> {
  const sent = plan.tasks
    .filter(({ id }) => started.includes(id))
    .map(({ id, tier }) => `${id} to ${plan.tiers[tier]} (${tier})`);
  if (sent.length > 0) await recordPlanEvent(kit, plan, 'dispatched', sent.join(', '));
}
