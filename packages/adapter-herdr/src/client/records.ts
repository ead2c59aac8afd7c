// Only the fields that the kit uses, so that a newer Herdr may add what it likes.
import * as z from 'zod';

const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const text = optional(z.string());

export const paneRecord = z.object({
  pane_id: z.string(),
  terminal_id: z.string(),
  workspace_id: z.string(),
  tab_id: z.string(),
  agent: text,
  agent_status: z.enum(['idle', 'done', 'working', 'blocked', 'unknown']).catch('unknown'),
  agent_session: optional(z.object({ kind: z.string(), value: z.string() })),
  cwd: text,
  foreground_cwd: text,
});

export const agentRecord = paneRecord.extend({
  name: text,
  state_change_seq: z.number().catch(0),
  launch_pending: optional(z.boolean()),
  interactive_ready: optional(z.boolean()),
});

export const processRecord = z.object({
  shell_pid: optional(z.number()),
  foreground_process_group_id: optional(z.number()),
  foreground_processes: z
    .array(z.object({ pid: z.number(), argv: z.array(z.string()).catch([]) }))
    .catch([]),
});

export type PaneRecord = z.infer<typeof paneRecord>;
export type AgentRecord = z.infer<typeof agentRecord>;
export type ProcessRecord = z.infer<typeof processRecord>;

export const folderOf = (pane: PaneRecord): string | undefined => pane.foreground_cwd ?? pane.cwd;
