// What an ACP agent's updates have shown of one turn.
import { addUsage, type Usage, unknownUsage } from '@advisor-kit/core';
import type { ToolCall } from '@advisor-kit/core/turn';
import type {
  PromptResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { type Cause, causeIn, shortWaitMs } from '../advisor/failures.js';
import type { HeadlessEvent, TurnOutcome } from './headless.js';

const reportedUsage = z
  .object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: z.number().nullish(),
  })
  .transform(({ cachedReadTokens, ...tokens }) => ({
    ...tokens,
    cachedInputTokens: cachedReadTokens ?? 0,
    costUsd: null,
  }));

const kinds: Record<string, ToolCall['kind']> = {
  execute: 'shell',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  read: 'read',
  search: 'read',
};

function toolEvent(update: ToolCallUpdate): Extract<HeadlessEvent, { type: 'tool' }> {
  const { toolCallId: id, title, status, rawInput, locations, content } = update;
  const kind = kinds[update.kind ?? ''] ?? 'other';
  const command = kind === 'shell' ? String(Object(rawInput).command ?? title) : undefined;
  const paths = kind === 'shell' ? undefined : locations?.map(({ path }) => path);
  const result = (content ?? [])
    .flatMap((it) => (it.type === 'content' && it.content.type === 'text' ? it.content.text : []))
    .join('\n');
  const input = command ?? paths?.join(' ') ?? '';
  const call = {
    id,
    name: title ?? kind,
    kind,
    command,
    paths,
    input,
    result,
    failed: status === 'failed',
  };
  return { type: 'tool', call, ran: status === 'completed' };
}

/** `resetsAt` is when the agent would try again. A long wait is a limit, whatever it is called. */
export function causeOfReport(report: string, now: Date, resetsAt?: Date): Cause {
  const named = report.replace(/(?:^|Error: |HTTP |Error code: )([45]\d\d)\b/, 'status $1');
  const cause = { ...causeIn(named, now, 'crashed'), detail: report };
  const until = resetsAt ?? cause.resetsAt;
  const isLong = until !== undefined && until.getTime() - now.getTime() > shortWaitMs;
  return isLong ? { ...cause, code: 'usage_limit', resetsAt: until } : cause;
}

export function readAcpTurn(failurePattern: string | undefined) {
  const calls = new Map<string, ToolCallUpdate>();
  let text = '';
  let lastChunk = '';
  let counted: Usage | undefined;

  function usageOf(response?: PromptResponse): Usage {
    return counted ?? reportedUsage.safeParse(response?.usage).data ?? unknownUsage;
  }

  /** One request's usage, from a shim or an update. Their sum replaces the agent's own figure. */
  function count(usage: Usage): void {
    counted = counted ? addUsage(counted, usage) : usage;
  }

  return {
    usageOf,
    count,
    read(update: SessionUpdate) {
      const used = reportedUsage.safeParse(update._meta?.usage).data;
      if (used) count(used);
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
        lastChunk = update.content.text;
        text += lastChunk;
      }
      if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') {
        return undefined;
      }
      // The reply is what follows the last call.
      text = '';
      const changes = Object.entries(update).filter(([, value]) => value != null);
      const { toolCallId } = update;
      const whole = { toolCallId, ...calls.get(toolCallId), ...Object.fromEntries(changes) };
      calls.set(toolCallId, whole);
      return toolEvent(whole);
    },
    outcome(response: PromptResponse, now: Date): TurnOutcome {
      const usage = usageOf(response);
      const { stopReason } = response;
      if (failurePattern && new RegExp(failurePattern).test(lastChunk)) {
        return { usage, cause: causeOfReport(lastChunk, now) };
      }
      if (stopReason !== 'end_turn') {
        return { usage, cause: { code: 'cut_reply', detail: `It stopped with ${stopReason}.` } };
      }
      if (text.trim()) return { usage, text };
      // This is also how some agents end after an error that they keep to themselves.
      return { usage, cause: { code: 'empty_reply', detail: 'It ended without a word.' } };
    },
  };
}
