import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { Env } from '@advisor-kit/runtime';
import { claudeHome, parseAs } from '@advisor-kit/runtime/agents/host-files';
import {
  type Entry,
  maybe,
  maybeText,
  newestTranscripts,
  pathsIn,
  type Transcripts,
  textOf,
} from '@advisor-kit/runtime/agents/transcripts';
import * as z from 'zod';
import { host } from './paths.js';

const block = z.object({
  type: z.string(),
  id: maybeText,
  name: maybeText,
  text: maybeText,
  input: maybe(z.unknown()),
  tool_use_id: maybeText,
  content: maybe(z.unknown()),
  is_error: maybe(z.boolean()),
});

const rowSchema = z.object({
  type: z.string(),
  uuid: z.string(),
  subtype: maybeText,
  cwd: maybeText,
  timestamp: maybeText,
  content: maybeText,
  isSidechain: maybe(z.boolean()),
  isMeta: maybe(z.boolean()),
  isCompactSummary: maybe(z.boolean()),
  isApiErrorMessage: maybe(z.boolean()),
  error: maybeText,
  effort: maybeText,
  turnOrigin: maybeText,
  origin: maybe(z.object({ kind: z.string() })),
  quotaLimits: maybe(z.object({ resetsAt: z.number() })),
  message: maybe(
    z.object({
      id: maybeText,
      model: maybeText,
      stop_reason: maybeText,
      usage: maybe(z.record(z.string(), z.unknown())),
      content: z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(block)]),
    }),
  ),
  attachment: maybe(
    z.object({
      type: z.string(),
      hookEvent: maybeText,
      commandMode: maybeText,
      content: maybe(z.unknown()),
      prompt: maybe(z.unknown()),
    }),
  ),
});

type Row = z.infer<typeof rowSchema>;
type Block = z.infer<typeof block>;
/** By the id of their call, which is read after them. */
type Results = Map<string | undefined, Block>;

const blocksOf = (row: Row): Block[] => row.message?.content ?? [];

// Most of a transcript is copies of requests, which are not worth parsing.
const bookkeeping = /^\{"type":"api-request/;
// Commands such as /model and `!ls` leave user rows that no model answers.
const localExchange =
  /^<(?:command-name|local-command-|bash-|command-message>advisor-kit:(?:ask|review|status)<)|^Operation stopped by hook/;
// The host wraps a paste of several lines, which the screen shows bare.
const pasteTags =
  /(?:^\n\n)?<pasted_content id="\w{1,40}">\n?|\n?<\/pasted_content id="\w{1,40}">\n?/g;

function userEntries(row: Row): Entry[] {
  const text = textOf(blocksOf(row)).replace(pasteTags, '');
  if (text.startsWith('[Request interrupted by user')) {
    return [{ kind: 'end', ending: 'interrupted', id: row.uuid }];
  }
  if (row.isCompactSummary || localExchange.test(text)) return [];
  if (row.isMeta && !row.turnOrigin && !text.startsWith('Stop hook feedback')) return [];
  const byHost = row.isMeta || (row.origin && row.origin.kind !== 'human');
  return [{ kind: 'prompt', id: row.uuid, text, by: byHost ? 'host' : 'user' }];
}

/** Together they are all that the last request held and gave. No row says how much would fit. */
const contextTokens = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
  'output_tokens',
];

function assistantEntries(row: Row, results: Results): Entry[] {
  const { uuid: id, message } = row;
  if (row.isApiErrorMessage) {
    const ending = row.error === 'rate_limit' ? 'usage_limit' : 'error';
    const reset = (row.quotaLimits?.resetsAt ?? 0) * 1000;
    // A reset that had passed when the request failed says nothing about when to try again.
    const resetsAt = reset > Date.parse(row.timestamp ?? '') ? new Date(reset) : undefined;
    return [{ kind: 'end', ending, id, text: textOf(blocksOf(row)), resetsAt }];
  }
  // Reopening a conversation that was cut off adds a reply that no model wrote.
  if (!message || message.model === '<synthetic>') return [];

  const entries = blocksOf(row).flatMap((block): Entry[] => {
    const { type, text = '', name = 'tool', input } = block;
    if (type === 'text') return [{ kind: 'text', id, message: message.id ?? id, text }];
    if (type !== 'tool_use') return [];
    const { content, is_error: failed } = results.get(block.id) ?? {};
    const call = { name, input: JSON.stringify(input ?? {}), result: textOf(content), failed };
    return [
      { kind: 'call', call: { id: block.id ?? id, ...call, ...typeToolCall(host, name, input) } },
    ];
  });
  if (message.stop_reason === 'end_turn' && entries.length > 0) {
    entries.push({ kind: 'end', ending: 'finished' });
  }
  const used = contextTokens.reduce((sum, name) => sum + (Number(message.usage?.[name]) || 0), 0);
  if (used > 0) entries.push({ kind: 'context', context: { used } });
  return [...entries, { kind: 'worker', worker: { model: message.model, effort: row.effort } }];
}

function entriesOf(row: Row, results: Results): Entry[] {
  if (row.type === 'user') return userEntries(row);
  if (row.type === 'assistant') return assistantEntries(row, results);
  if (row.subtype === 'turn_duration') return [{ kind: 'end', ending: 'finished' }];
  // Esc during the wait for a usage limit's reset.
  if (row.content?.startsWith('Automatic continue cancelled')) {
    return [{ kind: 'end', ending: 'interrupted', id: row.uuid }];
  }
  const { type, hookEvent, commandMode, content, prompt } = row.attachment ?? {};
  if (type === 'hook_additional_context' && hookEvent === 'Stop') {
    return [{ kind: 'prompt', id: row.uuid, text: textOf(content), by: 'host' }];
  }
  const typed = type === 'queued_command' && commandMode === 'prompt';
  return typed ? [{ kind: 'aside', text: textOf(prompt) }] : [];
}

/** Conversations are filed by project. */
const projects = (env: Env) => join(claudeHome(env), 'projects');

export const transcripts: Transcripts = {
  async *read(rows) {
    const results: Results = new Map();
    for await (const line of rows) {
      const row = bookkeeping.test(line) ? undefined : parseAs(rowSchema, line);
      if (!row || row.isSidechain) continue;
      if (row.cwd) yield { kind: 'folder', cwd: row.cwd };
      const answers = blocksOf(row).filter(({ type }) => type === 'tool_result');
      for (const answer of answers) results.set(answer.tool_use_id, answer);
      if (answers.length === 0) yield* entriesOf(row, results).reverse();
    }
  },
  find: async (env, session) =>
    (await pathsIn(projects(env))).map((it) => join(it, `${session}.jsonl`)).find(existsSync),
  async recent(env, cwd) {
    const paths = await newestTranscripts([join(projects(env), cwd.replace(/[^a-z\d]/gi, '-'))]);
    return paths.map((path) => ({ path, session: basename(path, '.jsonl') }));
  },
};
