import { defineDocuments } from '@advisor-kit/runtime/store';
import * as z from 'zod';

const schema = z.object({
  advisors: z.array(
    z.object({
      /** The `task_name` that it was spawned with. Older models give none. */
      task: z.string().optional(),
      /** Known once it has started. */
      id: z.string().optional(),
      calls: z.number(),
    }),
  ),
  /** By agent id, for the turn that it is on. */
  toolUse: z.record(z.string(), z.object({ turn: z.string(), count: z.number() })),
});

export type Subagents = z.infer<typeof schema>;

export const noSubagents: Subagents = { advisors: [], toolUse: {} };

/** By conversation. */
export const subagents = defineDocuments({ name: 'codex-subagents', version: 1, schema });
