import { resetTimeIn } from '@advisor-kit/core/failures';
import * as z from 'zod';
import { parseAs } from '../../advisor/backends/host-files.js';
import { type Entry, maybe, maybeText, type Reader, textOf } from './entry.js';

const anything = maybe(z.unknown());

const itemSchema = z.object({
  type: z.string(),
  id: z.string(),
  status: maybeText,
  content: anything,
  fragments: anything,
  command: maybe(z.array(z.string())),
  aggregated_output: maybeText,
  exit_code: maybe(z.number()),
  changes: anything,
  stdout: maybeText,
  stderr: maybeText,
  server: maybeText,
  tool: maybeText,
  arguments: anything,
  result: maybe(z.object({ content: anything })),
  error: maybe(z.object({ message: z.string() })),
});

const rowSchema = z.object({
  timestamp: z.string(),
  type: z.string(),
  payload: z.object({
    type: maybeText,
    turn_id: maybeText,
    reason: maybeText,
    call_id: maybeText,
    name: maybeText,
    input: maybeText,
    arguments: maybeText,
    output: anything,
    item: maybe(itemSchema),
    error: maybe(z.object({ message: z.string(), codex_error_info: anything })),
  }),
});

type Item = z.infer<typeof itemSchema>;
type Row = z.infer<typeof rowSchema>;

function toolCallOf(item: Item): [name: string, input: string, result: string] | undefined {
  switch (item.type) {
    case 'CommandExecution': {
      const words = item.command ?? [];
      const script = /^-l?c$/.test(words[1] ?? '') ? words.slice(2) : words;
      return ['Bash', script.join(' '), item.aggregated_output ?? ''];
    }
    case 'FileChange':
      return [
        'apply_patch',
        JSON.stringify(item.changes ?? {}),
        textOf([item.stdout, item.stderr]),
      ];
    case 'McpToolCall':
      return [
        `mcp__${item.server}__${item.tool}`,
        JSON.stringify(item.arguments ?? {}),
        item.error?.message ?? textOf(item.result?.content),
      ];
    default:
      return undefined;
  }
}

function itemEntries(item: Item, turn = ''): Entry[] {
  // Some providers number their messages from one in every reply.
  const id = `${turn}/${item.id}`;
  const text = textOf(item.content ?? item.fragments);
  if (item.type === 'UserMessage') return [{ kind: 'prompt', id, text, by: 'user' }];
  if (item.type === 'HookPrompt') return [{ kind: 'prompt', id, text, by: 'host' }];
  if (item.type === 'AgentMessage') return [{ kind: 'text', id, message: id, text }];
  const call = toolCallOf(item);
  if (!call) return [];
  const failed = Boolean(item.exit_code) || (item.status ?? 'completed') !== 'completed';
  return [
    { kind: 'result', id, text: call[2], failed },
    { kind: 'call', id, name: call[0], input: call[1] },
  ];
}

function endOf({ timestamp, payload }: Row): Entry {
  const { error, turn_id: id } = payload;
  if (payload.type === 'turn_aborted') {
    return { kind: 'end', ending: payload.reason === 'interrupted' ? 'interrupted' : 'error', id };
  }
  if (!error) return { kind: 'end', ending: 'finished' };
  const ending = error.codex_error_info === 'usage_limit_exceeded' ? 'usage_limit' : 'error';
  const resetsAt = resetTimeIn(error.message, new Date(timestamp));
  return { kind: 'end', ending, id, text: error.message, resetsAt };
}

/** A command that the sandbox refused leaves no item: only the model's own call and its output. */
function rawCallEntries({ payload }: Row, output: Row): Entry[] {
  const { call_id: id = '', name = 'tool', input = payload.arguments ?? '' } = payload;
  return [
    { kind: 'result', id, text: textOf(output.payload.output), failed: false },
    { kind: 'call', id, name, input },
  ];
}

const worthParsing = /"type":"(?:event_msg|custom_tool_call|function_call)/;

/** A task that a hook refused has a start and an end but no items, and is no turn. */
async function* entriesOf(rows: AsyncIterable<string>): AsyncGenerator<Entry | 'task start'> {
  let end: Entry | undefined;
  let output: Row | undefined;
  for await (const line of rows) {
    const row = worthParsing.test(line.slice(0, 300)) && parseAs(rowSchema, line);
    if (!row) continue;
    const { type, item, turn_id, call_id } = row.payload;
    if (type === 'task_complete' || type === 'turn_aborted') end = endOf(row);
    if (type === 'task_started') {
      end = undefined;
      yield 'task start';
    }
    let entries = type === 'item_completed' && item ? itemEntries(item, turn_id) : [];
    if (type?.endsWith('_call_output')) output = row;
    else if (output && call_id === output.payload.call_id) entries = rawCallEntries(row, output);
    if (entries.length === 0) continue;
    yield* end ? [end, ...entries] : entries;
    end = undefined;
    output = undefined;
  }
}

/** Only the row before a user's message tells whether it began a turn or joined one. */
export const readCodex: Reader = async function* (rows) {
  let typed: Extract<Entry, { kind: 'prompt' }> | undefined;
  for await (const entry of entriesOf(rows)) {
    const joined = entry !== 'task start' && entry.kind !== 'text';
    if (typed) yield joined ? { kind: 'aside', text: typed.text } : typed;
    typed = undefined;
    if (entry === 'task start') continue;
    if (entry.kind === 'prompt' && entry.by === 'user') typed = entry;
    else yield entry;
  }
  if (typed) yield typed;
};
