// A named task: the consults that it may still make, and what is stored of its advisor.
import { type Problem, plural } from '@advisor-kit/core';
import { backendIds } from '@advisor-kit/core/pairing';
import { consultRules } from '@advisor-kit/core/rules/consult';
import * as z from 'zod';
import { runLedgers } from '../advisor/budget.js';
import { defineDocuments } from '../system/documents.js';
import type { Kit } from '../system/kit.js';
import { snapshotSchema } from '../workspace/changed-files.js';

export type Moment = keyof typeof consultRules.moments;
export const moments = Object.keys(consultRules.moments) as Moment[];

const { routine, extra } = consultRules.calls;

/** How many more calls a task may make: for any moment, and in all. */
export function callsLeft(used: readonly Moment[]): { routine: number; total: number } {
  const total = Math.max(0, routine + extra - used.length);
  const routineUsed = used.filter((moment) => moment !== 'recovery').length;
  return { routine: Math.min(total, Math.max(0, routine - routineUsed)), total };
}

/** Why the task may not consult at this moment, if it may not. */
export function refuseConsult(used: readonly Moment[], moment: Moment): Problem | undefined {
  const left = callsLeft(used);
  if (left.total === 0) {
    return {
      code: 'consult_limit',
      message: `This task has used all ${plural(routine + extra, 'consult')}.`,
      remedy: 'Go on without the advisor, and tell the user if that matters.',
    };
  }
  if (left.routine > 0 || moment === 'recovery') return undefined;
  return {
    code: 'consult_limit',
    message: `This task has used its ${plural(routine, 'routine consult')}.`,
    remedy:
      'Go on without the advisor. If errors repeat or new evidence contradicts the advice, ask with --moment recovery.',
  };
}

const schema = z.object({
  /** The moment of each call that an agent has made, counted before it is made. */
  used: z.array(z.enum(moments)),
  usedAt: z.iso.datetime().optional(),
  replacements: z.number(),
  advisor: z
    .object({
      via: z.enum(backendIds),
      model: z.string(),
      effort: z.string().nullable(),
      baseUrl: z.string().optional(),
      reason: z.string(),
      explicit: z.boolean(),
      fallback: z.boolean(),
      sameFamily: z.boolean(),
    })
    .optional(),
  /** A digest of the config's choice of advisor, as it was when this one last answered. */
  configured: z.string().optional(),
  session: z.record(z.string(), z.unknown()).optional(),
  /** Hosts file a session under the folder where it began. */
  cwd: z.string().optional(),
  /** A digest of each section that the present advisor has seen. */
  seen: z.record(z.string(), z.string()),
  /** Shortened, for a replacement. */
  fields: z.record(z.string(), z.string()),
  files: z.array(z.string()),
  exchanges: z.array(z.object({ question: z.string(), advice: z.string() })),
  /** For `--continue`: the name of the latest consult's task or, if it had none, all that was said. */
  name: z.string().optional(),
  transcript: z.string().optional(),
  revision: snapshotSchema.optional(),
});

export type ConsultTask = z.infer<typeof schema>;

export const consultTasks = defineDocuments({ name: 'consults', version: 1, schema });

export const newTask: ConsultTask = {
  used: [],
  replacements: 0,
  seen: {},
  fields: {},
  files: [],
  exchanges: [],
};

/** Names such as "fix-tests" come back, so a task's name is free again after three idle days. */
const idleLimitMs = 3 * 86_400_000;

export const isIdle = (kit: Kit, { usedAt }: ConsultTask): boolean =>
  usedAt !== undefined && kit.now().getTime() - Date.parse(usedAt) >= idleLimitMs;

/** A name that has lain idle belongs to new work, which must not inherit an allowance or a budget. */
export async function openTask(kit: Kit, run: string): Promise<ConsultTask> {
  const task = await consultTasks.read(kit, run);
  if (task && !isIdle(kit, task)) return task;
  await runLedgers.remove(kit, run);
  return newTask;
}
