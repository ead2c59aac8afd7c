import type { IncomingMessage } from 'node:http';
import type { Json, ModelRequest, Protocol } from './script.js';

interface Entry {
  role: string;
  text: string;
}

const advisorRole = 'You are the advisor to a coding agent';

function textOf(content: Json): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return '';
  return content.flatMap((block) => block.text ?? []).join('\n');
}

function messagesEntries(message: Json): Entry[] {
  const blocks: Json[] = Array.isArray(message.content) ? message.content : [];
  const results = blocks.filter((block) => block.type === 'tool_result');
  const text = textOf(message.content);
  const isReminder = message.role === 'user' && !withoutReminders(text) && results.length > 0;
  return [
    ...results.map((block) => ({ role: 'tool', text: textOf(block.content) })),
    { role: isReminder ? 'reminder' : message.role, text },
  ];
}

function responsesEntry(item: Json): Entry {
  if (item.type?.endsWith('_call_output')) return { role: 'tool', text: textOf(item.output) };
  if (item.type?.endsWith('_call')) return { role: 'assistant', text: '' };
  const role = item.type === 'agent_message' ? 'user' : item.role;
  return { role, text: textOf(item.content) };
}

function geminiEntries({ role, parts }: Json): Entry[] {
  const results = parts.flatMap((part: Json) => part.functionResponse?.response ?? []);
  return [
    ...results.map(({ output, error }: Json) => ({ role: 'tool', text: output ?? error })),
    { role, text: textOf(parts) },
  ];
}

function entriesOf(protocol: Protocol, body: Json): Entry[] {
  if (protocol === 'gemini') {
    const system = { role: 'system', text: textOf(body.systemInstruction?.parts) };
    return [system, ...body.contents.flatMap(geminiEntries)];
  }
  const system = { role: 'system', text: textOf(body.system ?? body.instructions) };
  if (protocol === 'messages') return [system, ...body.messages.flatMap(messagesEntries)];
  if (typeof body.input === 'string') return [system, { role: 'user', text: body.input }];
  return [system, ...(body.input ?? body.messages).map(responsesEntry)];
}

const namesOf = (tools: Json[] = []): string[] =>
  tools.flatMap((tool) =>
    (tool.tools ?? tool.functionDeclarations)
      ? namesOf(tool.tools ?? tool.functionDeclarations)
      : (tool.name ?? tool.function?.name ?? tool.type),
  );

/** A message that is nothing but reminders, such as a hook's feedback, is kept whole. */
const spoken = (text: string) => withoutReminders(text) || text;
const withoutReminders = (text: string) =>
  text.replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '').trim();

function sideOf(body: Json, userText: string): ModelRequest['side'] {
  if (userText.startsWith('[SUGGESTION MODE')) return 'suggestion';
  if (userText.startsWith('[structured-output-enforce]')) return 'reminder';
  const schema = (body.output_config?.format ?? body.text?.format)?.schema;
  if (schema?.properties?.title) return 'title';
  return body.max_tokens === 1 || body.generationConfig?.responseJsonSchema ? 'other' : undefined;
}

export function readRequest(protocol: Protocol, http: IncomingMessage, raw: Buffer): ModelRequest {
  const body = JSON.parse(raw.toString());
  const all = entriesOf(protocol, body);
  const spoke = all.findLastIndex(({ role }) => role === 'assistant' || role === 'model');
  const entries = all.filter(({ role, text }) => text || role === 'tool');
  const texts = (list: Entry[], ...roles: string[]) =>
    list.filter(({ role }) => roles.includes(role)).map(({ text }) => text);
  const latest = entries.findLastIndex(({ role }) => role === 'user');
  const system = texts(entries, 'system', 'developer').join('\n');
  const userText = spoken(entries[latest]?.text ?? '');
  const carried = Array.isArray(body.input) ? body.input.filter((item: Json) => item.tools) : [];
  return {
    protocol,
    model: body.model ?? /\/models\/([^:]+):/.exec(http.url ?? '')?.[1],
    effort: body.output_config?.effort ?? body.reasoning?.effort ?? body.reasoning_effort,
    system,
    userText,
    heard: all
      .slice(spoke + 1)
      .map(({ text }) => text)
      .join('\n'),
    allText: entries.map(({ text }) => text).join('\n'),
    tools: namesOf([...(body.tools ?? []), ...carried]),
    toolResults: texts(entries.slice(latest + 1), 'tool'),
    fromAdvisor: system.includes(advisorRole),
    side: sideOf(body, userText),
    bytes: raw.length,
    path: http.url ?? '',
    headers: http.headers,
    raw: raw.toString(),
    body,
    at: Date.now(),
  };
}
