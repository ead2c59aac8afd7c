import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { supervisorRules } from '@advisor-kit/core/supervisor';
import * as z from 'zod';
import { parseAs } from '../../advisor/backends/host-files.js';
import type { Env } from '../../platform/kit.js';
import type { Transcripts } from './entry.js';
import { rowsFromEnd } from './rows.js';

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
  return sorted.slice(0, supervisorRules.recentTranscripts).map(({ path }) => path);
}

const withFolder = z.object({ cwd: z.string() });
const folderRow = z.union([
  withFolder,
  z.object({ payload: withFolder }).transform((it) => it.payload),
]);

/** The folder that the conversation last worked in. */
export async function folderOf(path: string): Promise<string | undefined> {
  for await (const line of rowsFromEnd(path)) {
    const row = line.includes('"cwd"') ? parseAs(folderRow, line) : undefined;
    if (row) return row.cwd;
  }
  return undefined;
}
