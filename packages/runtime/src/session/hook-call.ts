// All that the hook entry loads to watch a tool call.
import { agentOf, typeToolCall } from '@advisor-kit/core/agents';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { HookPayload } from '../agents/hook-conditions.js';

const asText = (value: unknown) =>
  typeof value === 'string' ? value : JSON.stringify(value ?? '');

/** A result's texts keep their lines, so that those from a denied path can be told apart. */
const resultText = (value: unknown): string =>
  typeof value === 'object' && value !== null
    ? Object.entries(value)
        .flatMap(([key, it]) => (it ? `${key}:\n${resultText(it)}` : []))
        .join('\n')
    : String(value ?? '');

function resultIn(host: string, { tool_response: response }: HookPayload): unknown {
  const field = agentOf(host)?.resultField;
  return field ? Object(response)[field] : response;
}

export const callIn = (host: string, payload: HookPayload): ToolCall => ({
  ...typeToolCall(host, payload.tool_name, payload.tool_input),
  name: String(payload.tool_name),
  input: asText(payload.tool_input),
  result: resultText(resultIn(host, payload) ?? payload.error),
  failed: payload.error !== undefined,
});

/** The subagent that a hook fires for. */
export const agentIn = ({ agent_id }: HookPayload): string | undefined =>
  typeof agent_id === 'string' ? agent_id : undefined;
