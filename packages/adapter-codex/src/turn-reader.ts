import { addUsage, totalTokens, type Usage, unknownUsage } from '@advisor-kit/core';
import { type Cause, causeIn } from '@advisor-kit/runtime/advisor/failures';
import {
  type HostTurn,
  type TurnReader,
  usageSince,
} from '@advisor-kit/runtime/advisor/host-backend';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import * as z from 'zod';

const count = z.number().catch(0);

/** Token counts, in an event or in a transcript. */
export const tokenUsage = z
  .object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
  .transform(
    (used): Usage => ({
      inputTokens: used.input_tokens,
      cachedInputTokens: used.cached_input_tokens,
      outputTokens: used.output_tokens,
      costUsd: null,
    }),
  );

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({
    type: z.enum(['item.started', 'item.completed']),
    item: z.object({
      id: z.string(),
      type: z.string(),
      text: z.string().optional(),
      message: z.string().optional(),
    }),
  }),
  z.object({
    type: z.literal('turn.completed'),
    usage: tokenUsage,
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

const toolItems = ['command_execution', 'file_change', 'mcp_tool_call', 'web_search'];

/** Codex's log on stderr, which shows what its events do not: every call, and tokens so far. */
function readLog() {
  const calls = { scripts: 0, tools: 0 };
  let usage = unknownUsage;
  return {
    read(line: string): boolean {
      if (!line.includes('codex_otel.')) return false;
      const field = (name: string) => new RegExp(` ${name}="?([\\w.]+)`).exec(line)?.[1];
      const tokens = (kind: string) => Number(field(`${kind}_token_count`)) || 0;
      if (field('event.name') === 'codex.tool_result') {
        calls[field('tool_name') === 'exec' ? 'scripts' : 'tools']++;
      } else if (field('event.kind') === 'response.completed') {
        usage = addUsage(usage, {
          inputTokens: tokens('input'),
          cachedInputTokens: tokens('cached'),
          outputTokens: tokens('output'),
          costUsd: null,
        });
      }
      return true;
    },
    // In code mode a script wraps the calls, and is one itself when it makes none.
    toolCalls: () => Math.max(calls.scripts, calls.tools),
    usage: () => usage,
  };
}

export function readCodexTurn(before: Usage | undefined, now: () => Date): TurnReader {
  const log = readLog();
  const tools = new Set<string>();
  const turn: Omit<HostTurn, 'usage'> = {};
  let answer = '';

  const causeOf = (detail: string): Cause => ({ ...causeIn(detail, now(), 'rejected'), detail });

  function take(next: z.infer<typeof event>): void {
    if (next.type === 'thread.started') {
      turn.sessionId = next.thread_id;
    } else if (next.type === 'turn.completed') {
      turn.text = answer;
      turn.totals = next.usage;
    } else if (next.type === 'turn.failed') {
      turn.cause = causeOf(next.error.message);
    } else if (next.type === 'error') {
      turn.cause = causeOf(next.message);
    } else {
      turn.cause = undefined;
      if (toolItems.includes(next.item.type)) tools.add(next.item.id);
      turn.model = /^model rerouted: \S+ -> (\S+)/.exec(next.item.message ?? '')?.[1] ?? turn.model;
      if (next.item.type === 'agent_message') answer = next.item.text ?? '';
    }
  }

  return {
    read(line, stream) {
      if (stream === 'stderr') return log.read(line);
      const next = parseAs(event, line);
      if (next) take(next);
      return line.startsWith('{');
    },
    toolCalls: () => Math.max(tools.size, log.toolCalls()),
    hasAnswered: () => turn.text !== undefined,
    turn() {
      const logged = log.usage();
      const gained = turn.totals ? usageSince(turn.totals, before) : logged;
      // The totals also hold any failed call since the last good one, which was counted then.
      const inflated = totalTokens(logged) > 0 && totalTokens(gained) > totalTokens(logged);
      return { ...turn, usage: inflated ? logged : gained };
    },
  };
}
