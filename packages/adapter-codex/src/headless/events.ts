// What `codex exec --json` says of a worker's session and tools.
import type { WorkerEvent } from '@advisor-kit/runtime/adapter';
import { parseAs } from '@advisor-kit/runtime/backends';
import * as z from 'zod';

const text = z.string().optional();
const item = z.object({
  id: z.string(),
  type: z.string(),
  status: text,
  command: text,
  aggregated_output: text,
  changes: z.array(z.object({ path: z.string() })).optional(),
  tool: text,
  arguments: z.unknown().optional(),
});
const row = z.object({ type: z.string(), thread_id: text, item: item.optional() });

/** Codex shows a script as the argument of a shell. */
function scriptIn(command: string): string {
  const [, quoted, plain] = /^\S*sh -l?c (?:'([^']*)'|([^\s'"]+))$/.exec(command) ?? [];
  return quoted ?? plain ?? command;
}

function describe(it: z.infer<typeof item>) {
  if (it.type === 'command_execution') {
    const command = scriptIn(it.command ?? '');
    return { kind: 'shell' as const, name: 'Bash', command, input: command };
  }
  if (it.type === 'file_change') {
    const paths = it.changes?.map(({ path }) => path) ?? [];
    return { kind: 'edit' as const, name: 'apply_patch', paths, input: paths.join(' ') };
  }
  if (it.type !== 'mcp_tool_call') return undefined;
  return { kind: 'other' as const, name: it.tool ?? '', input: JSON.stringify(it.arguments ?? {}) };
}

export function eventsIn(line: string, model: string | undefined): WorkerEvent[] {
  const { type, thread_id, item: it } = parseAs(row, line) ?? {};
  if (type === 'thread.started' && thread_id)
    return [{ type: 'session', session: thread_id, model }];
  const described = it && describe(it);
  if (!it || !described) return [];
  const failed = it.status === 'failed' || it.status === 'declined';
  const call = { id: it.id, ...described, result: it.aggregated_output ?? '', failed };
  return [{ type: 'tool', call, ran: it.status === 'completed' }];
}
