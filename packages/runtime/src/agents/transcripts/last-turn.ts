import { keepEnds } from '@advisor-kit/core';
import { hookRules } from '@advisor-kit/core/hooks';
import type { Worker } from '@advisor-kit/core/models';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { Entry, Transcripts } from './entry.js';
import { rowsFromEnd } from './rows.js';

const limits = hookRules.transcript;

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
const isWork = ({ kind }: Pick<Entry, 'kind'>) => ['prompt', 'text', 'call'].includes(kind);

/** Entries back to the start of the last turn, newest first and bounded. */
async function lastEntries(entries: AsyncIterable<Entry>): Promise<Entry[]> {
  const kept: Entry[] = [];
  let calls = 0;
  for await (const entry of entries) {
    if (entry.kind === 'call' && calls++ < limits.toolCalls) {
      const { command } = entry.type;
      const type = command ? { ...entry.type, command: shorten(command) } : entry.type;
      kept.push({ ...entry, type, input: shorten(entry.input) });
    } else if (entry.kind === 'result' && calls < limits.toolCalls) {
      kept.push({ ...entry, text: shorten(entry.text) });
    } else if (entry.kind !== 'call' && entry.kind !== 'result') kept.push(entry);
    if (entry.kind === 'prompt') break;
  }
  return kept;
}

function toTurn(entries: Entry[]): LastTurn | undefined {
  const all = <K extends Entry['kind']>(kind: K) =>
    entries.filter((entry): entry is Extract<Entry, { kind: K }> => entry.kind === kind);
  const [prompt] = all('prompt');
  const [lastText] = all('text');
  const [folder] = all('folder');
  const [size] = all('context');
  const asides = all('aside');

  const lastWork = entries.findIndex(isWork);
  const ends = all('end').filter((end) => lastWork < 0 || entries.indexOf(end) < lastWork);
  const end = ends.find(({ ending }) => ending !== 'finished') ?? ends[0];
  const id = end?.id ?? lastText?.id ?? all('call')[0]?.id ?? prompt?.id;
  if (!id) return undefined;

  const results = new Map(all('result').map((result) => [result.id, result]));
  const toolCalls = all('call').map(({ id, type, name, input }): ToolCall => {
    const { text = '', failed } = results.get(id) ?? {};
    return { id, ...type, name, input, result: text, ...(failed && { failed }) };
  });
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
    toolCalls: toolCalls.reverse(),
    ending: end?.ending ?? 'finished',
    ...(end?.resetsAt?.getTime() ? { resetsAt: end.resetsAt.toISOString() } : {}),
  };
  return { turn, ended: end !== undefined, worker: all('worker')[0]?.worker };
}

/** Whether `readLastTurn` would say `ended`. Reads only the last rows, however long the turn. */
export async function hasEnded({ read }: Transcripts, path: string): Promise<boolean> {
  for await (const { kind } of read(rowsFromEnd(path))) {
    if (kind === 'end' || isWork({ kind })) return kind === 'end';
  }
  return false;
}

/** Undefined for a missing file and for a conversation with no turn yet. */
export async function readLastTurn(
  { read }: Transcripts,
  path: string,
): Promise<LastTurn | undefined> {
  return toTurn(await lastEntries(read(rowsFromEnd(path))));
}
