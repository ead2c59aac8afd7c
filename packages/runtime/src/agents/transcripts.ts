// Reads the files in which hosts keep their conversations: from the end, and only the last turn.
import { constants } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { keepEnds } from '@advisor-kit/core';
import type { Worker } from '@advisor-kit/core/pairing';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { unlessMissing } from '../system/files.js';
import type { Env } from '../system/kit.js';

const limits = {
  /** A longer turn is read from here on, without its prompt. */
  turnBytes: 64 * 1024 * 1024,
  /** A longer row, which is an image or a dump, is passed over. */
  rowBytes: 16 * 1024 * 1024,
  /** The newest calls are kept. */
  toolCalls: 400,
  /** Longer texts lose their middle. */
  messageLength: 200_000,
  toolTextLength: 20_000,
  /** How many of a folder's newest transcripts may be that of a pane's agent. */
  recent: 8,
};

/** What a row says, in terms that every host shares. */
export type Entry =
  | { kind: 'prompt'; id: string; text: string; by: 'user' | 'host' }
  /** Typed by the user while the turn ran. */
  | { kind: 'aside'; text: string }
  /** Blocks with the same `message` are one message. */
  | { kind: 'text'; id: string; message: string; text: string }
  | { kind: 'call'; call: ToolCall }
  | { kind: 'end'; ending: Turn['ending']; id?: string; text?: string; resetsAt?: Date }
  /** Where the worker was. */
  | { kind: 'folder'; cwd: string }
  | { kind: 'context'; context: NonNullable<Turn['context']> }
  | { kind: 'worker'; worker: Worker };

/** How one host keeps its conversations, as files with a row on each line. */
export interface Transcripts {
  /** Turns rows into entries, both newest first. */
  read(rows: AsyncIterable<string>): AsyncIterable<Entry>;
  /** `session` is safe as a part of a path. A host may write no file before the first prompt. */
  find(env: Env, session: string): Promise<string | undefined>;
  /** The conversation's folder, for a host whose rows do not name it. */
  folderOf?(path: string): Promise<string | undefined>;
  /** The newest conversations that began in this folder, for an agent that is known by its pane. */
  recent?(env: Env, cwd: string): Promise<{ session: string; path: string }[]>;
}

/** A field that a later release may drop or reshape without making the row unreadable. */
export const maybe = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
export const maybeText = maybe(z.string());

/** The text of a string, a content block or a list of either. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join('\n');
  const { text, type } = Object(content);
  if (typeof text === 'string') return text;
  return /image/i.test(String(type)) ? '[image]' : '';
}

const newline = 10;

/** A file's lines, last first. A missing file has none. */
export async function* rowsFromEnd(
  path: string,
  { chunkBytes = 256 * 1024, maxBytes = limits.turnBytes, rowBytes = limits.rowBytes } = {},
): AsyncGenerator<string> {
  const file = await unlessMissing(open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
  if (!file) return;
  try {
    const { size } = await file.stat();
    let pieces: Buffer[] = [];
    let length = 0;
    const prepend = (piece: Buffer) => {
      length += piece.length;
      pieces = length > rowBytes ? [] : [piece, ...pieces];
    };
    const take = () => {
      const row = Buffer.concat(pieces).toString();
      pieces = [];
      length = 0;
      return row ? [row] : [];
    };

    let position = size;
    while (position > 0 && size - position < maxBytes) {
      let chunk = Buffer.alloc(Math.min(chunkBytes, position));
      position -= chunk.length;
      await file.read(chunk, 0, chunk.length, position);
      for (let at = chunk.lastIndexOf(newline); at >= 0; at = chunk.lastIndexOf(newline)) {
        prepend(chunk.subarray(at + 1));
        yield* take();
        chunk = chunk.subarray(0, at);
      }
      prepend(chunk);
    }
    if (position === 0) yield* take();
  } finally {
    await file.close();
  }
}

export const findTranscript = async (env: Env, { find }: Transcripts, session: string) =>
  /^[\w-]{1,100}$/.test(session) ? find(env, session) : undefined;

/** A folder that cannot be read holds nothing. */
export const pathsIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).map((name) => join(folder, name));

const headBytes = 4096;

/** The start of a file, where a host says whose conversation it is. Empty if it cannot be read. */
export async function headOf(path: string): Promise<string> {
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(headBytes)).finally(() => file.close());
  return head?.buffer.toString('utf8', 0, head.bytesRead) ?? '';
}

/** The transcripts in these folders that were written last, newest first. */
export async function newestTranscripts(folders: string[]): Promise<string[]> {
  const paths = (await Promise.all(folders.map(pathsIn))).flat();
  const dated = paths
    .filter((path) => path.endsWith('.jsonl'))
    .map(async (path) => ({ path, at: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 }));
  const sorted = (await Promise.all(dated)).sort((a, b) => b.at - a.at);
  return sorted.slice(0, limits.recent).map(({ path }) => path);
}

/** The folder that the conversation last worked in. */
export async function folderOf(transcripts: Transcripts, path: string) {
  if (transcripts.folderOf) return transcripts.folderOf(path);
  for await (const entry of transcripts.read(rowsFromEnd(path))) {
    if (entry.kind === 'folder') return entry.cwd;
  }
  return undefined;
}

export interface LastTurn {
  /**
   * A turn begins at a prompt or where a Stop hook continued the conversation. Its id comes from
   * the row that ended it, so Esc after a finished reply gives a new id. A transcript cannot tell
   * our messages from others, so `startedBy` is never `kit`.
   */
  turn: Turn;
  /** False while the worker is on this turn, and after the host was killed during it. */
  ended: boolean;
  /** Where the turn's own rows name it. */
  worker?: Worker;
}

const shorten = (text: string) => keepEnds(text, limits.toolTextLength);
const isWork = ({ kind }: Entry) => ['prompt', 'text', 'call'].includes(kind);

function shortenCall({ failed, ...call }: ToolCall): ToolCall {
  const command = call.command && { command: shorten(call.command) };
  const texts = { input: shorten(call.input), result: shorten(call.result), ...command };
  return { ...call, ...texts, ...(failed && { failed }) };
}

/** `entries` go back to the start of the turn, newest first. */
function toTurn(entries: Entry[]): LastTurn | undefined {
  const all = <K extends Entry['kind']>(kind: K) =>
    entries.filter((entry): entry is Extract<Entry, { kind: K }> => entry.kind === kind);
  const [prompt] = all('prompt');
  const [lastText] = all('text');
  const [folder] = all('folder');
  const [size] = all('context');
  const asides = all('aside');
  const calls = all('call').map(({ call }) => call);

  const lastWork = entries.findIndex(isWork);
  const ends = all('end').filter((end) => lastWork < 0 || entries.indexOf(end) < lastWork);
  const end = ends.find(({ ending }) => ending !== 'finished') ?? ends[0];
  const id = end?.id ?? lastText?.id ?? calls[0]?.id ?? prompt?.id;
  if (!id) return undefined;

  const join = (parts: { text: string }[]) =>
    keepEnds(parts.map(({ text }) => text).join('\n'), limits.messageLength);
  const lastMessage = all('text').filter(({ message }) => message === lastText?.message);
  const turn: Turn = {
    id,
    startedBy: asides.length > 0 ? 'user' : (prompt?.by ?? 'host'),
    ...(folder && { cwd: folder.cwd }),
    ...(size && { context: size.context }),
    prompt: join([...asides, ...all('prompt')].reverse()),
    reply: join(end?.text === undefined ? lastMessage.reverse() : [{ text: end.text }]),
    toolCalls: calls.slice(0, limits.toolCalls).map(shortenCall).reverse(),
    ending: end?.ending ?? 'finished',
    ...(end?.resetsAt?.getTime() ? { resetsAt: end.resetsAt.toISOString() } : {}),
  };
  return { turn, ended: end !== undefined, worker: all('worker')[0]?.worker };
}

/** Whether `readLastTurn` would say `ended`. Reads only the last rows, however long the turn. */
export async function hasEnded({ read }: Transcripts, path: string): Promise<boolean> {
  for await (const entry of read(rowsFromEnd(path))) {
    if (entry.kind === 'end' || isWork(entry)) return entry.kind === 'end';
  }
  return false;
}

/** Undefined for a missing file and for a conversation with no turn yet. */
export async function readLastTurn({ read }: Transcripts, path: string) {
  const entries: Entry[] = [];
  for await (const entry of read(rowsFromEnd(path))) {
    entries.push(entry);
    if (entry.kind === 'prompt') break;
  }
  return toTurn(entries);
}
