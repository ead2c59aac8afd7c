import { basename, join } from 'node:path';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { ToolCall } from '@advisor-kit/core/turn';
import type { Env } from '@advisor-kit/runtime';
import { resetTimeIn } from '@advisor-kit/runtime/advisor/failures';
import { codexHome, parseAs } from '@advisor-kit/runtime/agents/host-files';
import {
  type Entry,
  headOf,
  maybe,
  maybeText,
  newestTranscripts,
  pathsIn,
  type Transcripts,
  textOf,
} from '@advisor-kit/runtime/agents/transcripts';
import * as z from 'zod';
import { host } from './paths.js';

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
    cwd: maybeText,
    reason: maybeText,
    call_id: maybeText,
    name: maybeText,
    input: maybeText,
    arguments: maybeText,
    output: anything,
    item: maybe(itemSchema),
    info: maybe(
      z.object({
        last_token_usage: z.object({ total_tokens: z.number() }),
        model_context_window: maybe(z.number()),
      }),
    ),
    error: maybe(z.object({ message: z.string(), codex_error_info: anything })),
  }),
});

type Item = z.infer<typeof itemSchema>;
type Row = z.infer<typeof rowSchema>;

function toolCallOf(item: Item): ToolCall | undefined {
  switch (item.type) {
    case 'CommandExecution': {
      const words = item.command ?? [];
      const command = (/^-l?c$/.test(words[1] ?? '') ? words.slice(2) : words).join(' ');
      const result = item.aggregated_output ?? '';
      return { name: 'Bash', input: command, kind: 'shell', command, result };
    }
    case 'FileChange': {
      const changes = Object.entries<{ move_path?: string } | null>(Object(item.changes));
      const paths = changes.flatMap(([path, change]) => [path, change?.move_path ?? []].flat());
      const input = JSON.stringify(item.changes ?? {});
      const result = textOf([item.stdout, item.stderr]);
      return { name: 'apply_patch', input, kind: 'edit', paths, result };
    }
    case 'McpToolCall':
      return {
        name: `mcp__${item.server}__${item.tool}`,
        input: JSON.stringify(item.arguments ?? {}),
        kind: 'other',
        result: item.error?.message ?? textOf(item.result?.content),
      };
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
  const failed = Boolean(item.exit_code) || (item.status ?? 'completed') !== 'completed';
  return call ? [{ kind: 'call', call: { id, ...call, failed } }] : [];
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
  // A free-form tool's input is its one argument, which a hook sees as `command`.
  const type = typeToolCall(host, name, parseAs(z.looseObject({}), input) ?? { command: input });
  const result = textOf(output.payload.output);
  return [{ kind: 'call', call: { id, name, ...type, input, result } }];
}

const worthParsing =
  /"type":"(?:event_msg|session_meta|turn_context|custom_tool_call|function_call)/;

/** A task that a hook refused has a start and an end but no items, and is no turn. */
async function* entriesOf(rows: AsyncIterable<string>): AsyncGenerator<Entry | 'task start'> {
  let end: Entry | undefined;
  let output: Row | undefined;
  for await (const line of rows) {
    const row = worthParsing.test(line.slice(0, 300)) && parseAs(rowSchema, line);
    if (!row) continue;
    const { type, item, turn_id, call_id, cwd, info } = row.payload;
    if (['session_meta', 'turn_context'].includes(row.type) && cwd) yield { kind: 'folder', cwd };
    if (info) {
      const { last_token_usage: last, model_context_window: window } = info;
      yield { kind: 'context', context: { used: last.total_tokens, window } };
    }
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
const read: Transcripts['read'] = async function* (rows) {
  let typed: Extract<Entry, { kind: 'prompt' }> | undefined;
  for await (const entry of entriesOf(rows)) {
    if (entry !== 'task start' && (entry.kind === 'folder' || entry.kind === 'context')) {
      yield entry;
      continue;
    }
    const joined = entry !== 'task start' && entry.kind !== 'text';
    if (typed) yield joined ? { kind: 'aside', text: typed.text } : typed;
    typed = undefined;
    if (entry === 'task start') continue;
    if (entry.kind === 'prompt' && entry.by === 'user') typed = entry;
    else yield entry;
  }
  if (typed) yield typed;
};

const recentDays = 3;

/** Conversations are filed by year, month and day. */
const sessions = (env: Env) => join(codexHome(env), 'sessions');
const isDated = (path: string) => /^\d+$/.test(basename(path));
// The time in the name is fixed in width, so a part of an id matches nothing.
const nameOf = (path: string) => basename(path).replace(/^rollout-.{19}-/, '');

async function findIn(folder: string, session: string): Promise<string | undefined> {
  for (const path of (await pathsIn(folder)).sort().reverse()) {
    if (nameOf(path) === `${session}.jsonl`) return path;
    const found = isDated(path) && (await findIn(path, session));
    if (found) return found;
  }
  return undefined;
}

export const transcripts: Transcripts = {
  read,
  find: (env, session) => findIn(sessions(env), session),
  async recent(env, cwd) {
    let folders = [sessions(env)];
    for (let depth = 0; depth < 3; depth++) {
      const inner = (await Promise.all(folders.map(pathsIn))).flat();
      folders = inner.filter(isDated).sort().slice(-recentDays);
    }
    const paths = await newestTranscripts(folders);
    const heads = await Promise.all(paths.map(headOf));
    return paths
      .filter((_, at) => heads[at]?.includes(`"cwd":${JSON.stringify(cwd)}`))
      .map((path) => ({ path, session: basename(nameOf(path), '.jsonl') }));
  },
};
