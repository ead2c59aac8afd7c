// A message is written again, under the same id, each time that one of its tool calls moves on.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { typeToolCall } from '@advisor-kit/core/agents';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import {
  type Entry,
  headOf,
  maybe,
  maybeText,
  pathsIn,
  type Transcripts,
  textOf,
} from '@advisor-kit/runtime/agents/transcripts';
import * as z from 'zod';
import { geminiHome, host } from './paths.js';

const response = z.object({ output: maybeText, error: maybeText });

const callSchema = z.object({
  id: z.string(),
  name: z.string(),
  args: maybe(z.unknown()),
  status: maybeText,
  result: maybe(z.array(z.object({ functionResponse: maybe(z.object({ response })) }))),
});

const rowSchema = z.object({
  id: z.string(),
  type: z.string(),
  content: z.unknown(),
  displayContent: maybe(z.unknown()),
  model: maybeText,
  tokens: maybe(z.object({ total: z.number() })),
  toolCalls: maybe(z.array(callSchema)),
});

type Row = z.infer<typeof rowSchema>;

// What Gemini CLI itself tells the model: the folder's outline, and the summary of a long history.
const preamble = /^\s*<(?:session_context|state_snapshot)>/;
const untrustedTags = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const hookContext = /^<hook_context>(.*)<\/hook_context>$/s;

function userEntries({ id, content, displayContent }: Row): Entry[] {
  // Later parts hold the files that `@path` pulled in, and what hooks have added.
  const [first, ...added] = [content].flat();
  const text = textOf(first);
  if (!text || preamble.test(text)) return [];
  const handed = text.trim() === 'advisor lead resume' && hookContext.exec(textOf(added))?.[1];
  if (handed) {
    const plain = handed.replaceAll('&lt;', '<').replaceAll('&gt;', '>');
    return [{ kind: 'prompt', id, text: plain, by: 'host' }];
  }
  // A hook's continuation keeps what was on display before it. A slash command displays its name.
  const shown = displayContent === undefined ? text : textOf(displayContent).trim();
  const isTyped = shown.startsWith('/') || (shown !== '' && text.includes(shown));
  return [{ kind: 'prompt', id, text, by: isTyped ? 'user' : 'host' }];
}

function callEntry({ id, name, args = {}, status, result }: z.infer<typeof callSchema>): Entry {
  const { output, error } = result?.[0]?.functionResponse?.response ?? {};
  const text = (error ?? output ?? '').replace(untrustedTags, '');
  const type = typeToolCall(host, name, args);
  const exited = type.kind === 'shell' && /^Exit Code: [1-9]/m.test(text.slice(-300));
  const failed = exited || status === 'error' || status === 'cancelled';
  const input = JSON.stringify(args);
  return { kind: 'call', call: { id, name, ...type, input, result: text, failed } };
}

function modelEntries({ id, content, model, tokens, toolCalls = [] }: Row): Entry[] {
  // A reply that no model wrote, such as the one that acknowledges a summary.
  if (!model) return [];
  const text = textOf(content);
  const entries: Entry[] = text ? [{ kind: 'text', id, message: id, text }] : [];
  if (tokens) entries.push({ kind: 'context', context: { used: tokens.total } });
  if (text && toolCalls.length === 0) entries.push({ kind: 'end', ending: 'finished' });
  return [...entries, ...toolCalls.map(callEntry), { kind: 'worker', worker: { model } }];
}

function entriesOf(row: Row): Entry[] {
  if (row.type === 'user') return userEntries(row);
  if (row.type === 'gemini') return modelEntries(row);
  const text = textOf(row.content);
  if (row.type === 'info' && text === 'Request cancelled.') {
    return [{ kind: 'end', ending: 'interrupted', id: row.id }];
  }
  // Written after the hook has seen the turn fail, so it must not give the turn another id.
  const failed = row.type === 'error' && text.startsWith('[API Error');
  return failed ? [{ kind: 'end', ending: 'error', text }] : [];
}

export const transcripts: Transcripts = {
  async *read(rows) {
    const seen = new Set<string>();
    for await (const line of rows) {
      const row = line.startsWith('{"$') ? undefined : parseAs(rowSchema, line);
      if (!row || seen.has(row.id)) continue;
      seen.add(row.id);
      yield* entriesOf(row).reverse();
    }
  },
  /** A file's name has the start of the session's id, and its first row the whole. */
  async find(env, session) {
    for (const project of await pathsIn(join(geminiHome(env), 'tmp'))) {
      for (const path of (await pathsIn(join(project, 'chats'))).sort().reverse()) {
        if (!path.endsWith(`-${session.slice(0, 8)}.jsonl`)) continue;
        if ((await headOf(path)).includes(`"sessionId":"${session}"`)) return path;
      }
    }
    return undefined;
  },
  folderOf: (path) => readFile(join(path, '../../.project_root'), 'utf8').catch(() => undefined),
};
