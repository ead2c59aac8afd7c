import { randomUUID } from 'node:crypto';
import type { Json, ModelRequest, Protocol, Step, StepUsage } from './script.js';

/** One answer in both of a protocol's forms. */
interface Reply {
  whole: Json;
  events: Json[];
}
type Render = (request: ModelRequest, step: Step, usage: StepUsage) => Reply;

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

const messages: Render = ({ model }, { text, calls = [] }, used) => {
  const content: Json[] = [
    ...(text !== undefined || calls.length === 0 ? [{ type: 'text', text: text ?? '' }] : []),
    ...calls.map(({ name, input = {} }) => ({ type: 'tool_use', id: newId('toolu'), name, input })),
  ];
  const usage = {
    input_tokens: used.input - used.cached,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: used.cached,
    output_tokens: used.output,
    ...used.extra,
  };
  const stop = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
  const head = { id: newId('msg'), type: 'message', role: 'assistant', model, usage };
  const blockEvents = (block: Json, index: number) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  };
  return {
    whole: { ...head, content, ...stop },
    events: [
      { type: 'message_start', message: { ...head, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ],
  };
};

const responses: Render = ({ model }, { text, calls = [] }, used) => {
  const content = [{ type: 'output_text', text: text ?? '', annotations: [] }];
  const output = [
    ...(text !== undefined || calls.length === 0
      ? [{ type: 'message', id: newId('msg'), role: 'assistant', content }]
      : []),
    ...calls.map(({ name, namespace, input = {} }) => ({
      call_id: newId('call'),
      name,
      namespace,
      ...(typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', arguments: JSON.stringify(input) }),
    })),
  ];
  const usage = {
    input_tokens: used.input,
    input_tokens_details: { cached_tokens: used.cached },
    output_tokens: used.output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: used.input + used.output,
    ...used.extra,
  };
  const head = { id: newId('resp'), object: 'response', model };
  const whole = { ...head, status: 'completed', output, usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: head },
      ...output.map((item, index) => ({
        type: 'response.output_item.done',
        output_index: index,
        item,
      })),
      { type: 'response.completed', response: whole },
    ],
  };
};

const chat: Render = ({ model }, { text, calls = [] }, used) => {
  const toolCalls = calls.map(({ name, input = {} }, index) => ({
    index,
    id: newId('call'),
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
  }));
  const message = {
    role: 'assistant',
    content: text ?? null,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  };
  const usage = {
    prompt_tokens: used.input,
    prompt_tokens_details: { cached_tokens: used.cached },
    completion_tokens: used.output,
    total_tokens: used.input + used.output,
    ...used.extra,
  };
  const end = { index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
  const head = { id: newId('chatcmpl'), created: Math.floor(Date.now() / 1000), model };
  const chunk = { ...head, object: 'chat.completion.chunk' };
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ ...end, message }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ ...end, delta: {} }], usage },
    ],
  };
};

const gemini: Render = ({ model }, { text, calls = [] }, used) => {
  const parts = [
    ...(text !== undefined || calls.length === 0 ? [{ text: text ?? '' }] : []),
    ...calls.map(({ name, input = {} }) => ({ functionCall: { name, args: input } })),
  ];
  const usageMetadata = {
    promptTokenCount: used.input,
    cachedContentTokenCount: used.cached,
    candidatesTokenCount: used.output,
    totalTokenCount: used.input + used.output,
    ...used.extra,
  };
  const candidates = [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }];
  const whole = { responseId: newId('resp'), modelVersion: model, candidates, usageMetadata };
  return { whole, events: [whole] };
};

const renderers: Record<Protocol, Render> = { messages, responses, chat, gemini };

export const replyTo = (request: ModelRequest, step: Step): Reply =>
  renderers[request.protocol](request, step, { input: 100, cached: 0, output: 20, ...step.usage });

const errorTypes: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export function errorReply({ status, type, message, headers }: NonNullable<Step['error']>) {
  const kind = type ?? errorTypes[status] ?? 'api_error';
  const error = { type: kind, code: kind, message: message ?? 'Scripted error' };
  return { status, headers, body: { type: 'error', error } };
}

export function usageLimitReply(protocol: Protocol, resetsAt: Date) {
  const reset = Math.floor(resetsAt.getTime() / 1000);
  const headers = {
    'retry-after': String(Math.max(1, reset - Math.floor(Date.now() / 1000))),
    ...(protocol === 'messages' && {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': String(reset),
    }),
  };
  const error = {
    type: protocol === 'messages' ? 'rate_limit_error' : 'usage_limit_reached',
    message: 'The usage limit has been reached',
    plan_type: 'plus',
    resets_at: reset,
  };
  return { status: 429, headers, body: { type: 'error', error } };
}
