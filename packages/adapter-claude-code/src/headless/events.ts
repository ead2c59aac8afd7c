// What `claude -p --output-format stream-json` says of a worker's tools, session and plan.
import { typeToolCall } from '@advisor-kit/core/agents';
import type { WorkerEvent } from '@advisor-kit/runtime/adapter';
import { parseAs } from '@advisor-kit/runtime/backends';
import * as z from 'zod';
import { host } from '../places.js';

const text = z.string().optional();
const block = z.object({
  type: z.string(),
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
  content: z.union([z.string(), z.array(z.object({ text }))]).optional(),
  is_error: z.boolean().optional(),
});
const row = z.object({
  subtype: text,
  session_id: text,
  model: text,
  message: z.object({ content: z.array(block) }).optional(),
  rate_limit_info: z.object({ isUsingOverage: z.boolean().optional() }).optional(),
});

type Call = Extract<WorkerEvent, { type: 'tool' }>['call'];

export function eventReader(): (line: string) => WorkerEvent[] {
  const running = new Map<string, Call>();

  function toolEvents(part: z.infer<typeof block>): WorkerEvent[] {
    const { type, id = '', name = '', input, content = '' } = part;
    if (type === 'tool_use') {
      const typed = typeToolCall(host, name, input);
      const call = {
        id,
        name,
        ...typed,
        input: typed.command ?? JSON.stringify(input),
        result: '',
      };
      running.set(id, call);
      return [{ type: 'tool', call, ran: false }];
    }
    const call = running.get(part.tool_use_id ?? '');
    if (!call) return [];
    running.delete(call.id);
    const result = typeof content === 'string' ? content : content.map((it) => it.text).join('\n');
    return [
      { type: 'tool', call: { ...call, result, failed: part.is_error }, ran: !part.is_error },
    ];
  }

  return (line) => {
    const { subtype, session_id, model, message, rate_limit_info } = parseAs(row, line) ?? {};
    if (subtype === 'init' && session_id) return [{ type: 'session', session: session_id, model }];
    if (subtype === 'error_max_budget_usd') return [{ type: 'over_budget' }];
    if (rate_limit_info?.isUsingOverage) return [{ type: 'overage' }];
    return message?.content.flatMap(toolEvents) ?? [];
  };
}
