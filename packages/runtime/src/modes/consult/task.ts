import { consultRules } from '@advisor-kit/core/consult';
import { backendIds } from '@advisor-kit/core/models';
import * as z from 'zod';
import { runLedgers } from '../../advisor/budget/ledger.js';
import type { Kit } from '../../platform/kit.js';
import { defineDocuments } from '../../platform/store/document.js';

const schema = z.object({
  /** The moment of each call, counted before it is made. */
  used: z.array(z.enum(['plan', 'recovery', 'review'])),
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
});

export type Task = z.infer<typeof schema>;

export const tasks = defineDocuments({ name: 'consults', version: 1, schema });

export const newTask: Task = {
  used: [],
  replacements: 0,
  seen: {},
  fields: {},
  files: [],
  exchanges: [],
};

const dayMs = 86_400_000;

/** A name that has lain idle belongs to new work, which must not inherit an allowance or a budget. */
export async function openTask(kit: Kit, run: string): Promise<Task> {
  const task = await tasks.read(kit, run);
  const idleMs = task?.usedAt ? kit.now().getTime() - Date.parse(task.usedAt) : 0;
  if (task && idleMs < consultRules.idleDays * dayMs) return task;
  await runLedgers.remove(kit, run);
  return newTask;
}
