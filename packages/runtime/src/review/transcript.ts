// Turns in the Chat Completions format, which transcripts and Hermes share.
import { badInput, messageOf, oneLine } from '@advisor-kit/core';
import type { ToolCall } from '@advisor-kit/core/turn';
import { decodeLossily, readUserBytes } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import { resolveFileArgument } from '../workspace/files.js';
import type { TurnContent } from './turn.js';

type ChatMessage = Record<string, unknown>;

const isRecord = (value: unknown): value is ChatMessage =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const records = (value: unknown): ChatMessage[] => [value].flat().filter(isRecord);
const roleOf = ({ role }: ChatMessage) => String(role).trim().toLowerCase();
const asText = (value: unknown) =>
  typeof value === 'string' ? value : JSON.stringify(value ?? '');

const chatRoles = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];

const isChatMessage = (value: unknown): value is ChatMessage =>
  isRecord(value) && chatRoles.includes(roleOf(value));

const partsOf = ({ content }: ChatMessage, type: string) =>
  records(content).filter((part) => part.type === type);
const unspoken = ['tool_use', 'tool_result', 'thinking', 'redacted_thinking', 'reasoning'];

/** A message's content as text. A picture or a file is only named. */
export function contentText(content: unknown): string {
  if (content === null || content === undefined) return '';
  if (Array.isArray(content)) return content.map(contentText).filter(Boolean).join('\n');
  if (!isRecord(content) || typeof content.type !== 'string') return asText(content);
  if (unspoken.includes(content.type)) return '';
  const text = content.text ?? content.refusal;
  return typeof text === 'string' ? text : `[${content.type}]`;
}

// Exports from Anthropic's clients keep calls and results as parts of the content.
const callsIn = (message: ChatMessage) =>
  [...records(message.tool_calls), ...records(message.function_call)]
    .concat(partsOf(message, 'tool_use'))
    .map((call) => {
      const [details = call] = records(call.function ?? call.custom);
      const input = asText(details.arguments ?? details.input);
      return { id: call.id, call: { name: asText(details.name), input, result: '' } };
    });

function resultsIn(message: ChatMessage): ChatMessage[] {
  const isResult = ['tool', 'function'].includes(roleOf(message));
  return isResult ? [message] : partsOf(message, 'tool_result');
}

/** What the worker did and last said in the messages that follow a prompt. */
export function turnFrom(prompt: unknown, messages: readonly ChatMessage[]): TurnContent {
  const toolCalls: ToolCall[] = [];
  let open: ReturnType<typeof callsIn> = [];
  let reply = '';
  for (const message of messages) {
    if (roleOf(message) === 'assistant') {
      reply = contentText(message.content).trim() || reply;
      open = callsIn(message);
      for (const { call } of open) toolCalls.push(call);
    }
    for (const result of resultsIn(message)) {
      const id = result.tool_call_id ?? result.tool_use_id;
      const index = open.findIndex((it) => it.id === id);
      const [answered] = open.splice(Math.max(0, index), 1);
      const call = answered?.call ?? { name: asText(result.name ?? 'tool'), input: '', result: '' };
      call.result = contentText(result.content);
      if (!answered) toolCalls.push(call);
    }
  }
  return { prompt: contentText(prompt), reply, toolCalls };
}

/** The last turn that the worker answered. Undefined when it never spoke. */
function lastTurn(messages: readonly ChatMessage[]): TurnContent | undefined {
  const isPrompt = (message: ChatMessage) =>
    roleOf(message) === 'user' && resultsIn(message).length === 0;
  const answer = messages.findLastIndex((message) => roleOf(message) === 'assistant');
  if (answer < 0) return undefined;
  const start = messages.slice(0, answer).findLastIndex(isPrompt) + 1;
  const first = messages.slice(0, start).findLastIndex((message) => !isPrompt(message)) + 1;
  const prompts = messages.slice(first, start).map(({ content }) => content);
  return turnFrom(prompts, messages.slice(start));
}

const maxTranscriptBytes = 100_000_000;

/** The last turn of a list of Chat Completions messages, or of a request that holds one. */
export async function readTranscript(kit: Kit, given: string): Promise<TurnContent> {
  const path = await resolveFileArgument(kit, given);
  const bytes = await readUserBytes(path, maxTranscriptBytes);
  const text = bytes ? decodeLossily(bytes) : '';
  const refuse = (cause: string) =>
    badInput(
      'bad_transcript',
      `${oneLine(given, 200)} ${cause}.`,
      'Save the conversation as a JSON list of Chat Completions messages: [{"role": "user", "content": "…"}, {"role": "assistant", "content": "…"}]',
    );

  let messages: unknown[];
  try {
    const saved = JSON.parse(text);
    messages = [saved?.messages ?? saved].flat();
  } catch (error) {
    throw refuse(`is not JSON: ${oneLine(await redact(kit, messageOf(error)), 200)}`);
  }
  if (!messages.every(isChatMessage)) {
    const item = messages.findIndex((message) => !isChatMessage(message)) + 1;
    throw refuse(
      `is not a list of messages: item ${item} has no "role" among ${chatRoles.join(', ')}`,
    );
  }
  const turn = lastTurn(messages);
  if (!turn) throw refuse('holds no assistant message, so there is no turn to review');
  return turn;
}
