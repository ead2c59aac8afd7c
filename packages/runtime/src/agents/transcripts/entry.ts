import type { ToolType } from '@advisor-kit/core/agents';
import type { Worker } from '@advisor-kit/core/models';
import type { Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import type { Env } from '../../platform/kit.js';

/** What a row says, in terms that every host shares. */
export type Entry =
  | { kind: 'prompt'; id: string; text: string; by: 'user' | 'host' }
  /** Typed by the user while the turn ran. */
  | { kind: 'aside'; text: string }
  /** Blocks with the same `message` are one message. */
  | { kind: 'text'; id: string; message: string; text: string }
  | { kind: 'call'; id: string; name: string; input: string; type: ToolType }
  | { kind: 'result'; id: string; text: string; failed: boolean }
  | { kind: 'end'; ending: Turn['ending']; id?: string; text?: string; resetsAt?: Date }
  /** Where the worker was. */
  | { kind: 'folder'; cwd: string }
  | { kind: 'context'; context: NonNullable<Turn['context']> }
  | { kind: 'worker'; worker: Worker };

/** Turns rows into entries, both newest first. */
export type Reader = (rows: AsyncIterable<string>) => AsyncIterable<Entry>;

/** How one host keeps its conversations, as files with a row on each line. */
export interface Transcripts {
  read: Reader;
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
