import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { claudeHome, codexHome, parseAs } from '../../advisor/backends/host-files.js';
import type { Env } from '../../platform/kit.js';
import type { TranscriptHost } from './last-turn.js';
import { rowsFromEnd } from './rows.js';

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

async function inProjects(projects: string, session: string): Promise<string | undefined> {
  const paths = (await namesIn(projects)).map((name) => join(projects, name, `${session}.jsonl`));
  return paths.find((path) => existsSync(path));
}

/** Searches folders named by year, month and day, newest first. */
async function byDate(folder: string, session: string): Promise<string | undefined> {
  for (const name of (await namesIn(folder)).sort().reverse()) {
    // The time in the name is fixed in width, so a part of an id matches nothing.
    if (name.replace(/^rollout-.{19}-/, '') === `${session}.jsonl`) return join(folder, name);
    const found = /^\d+$/.test(name) && (await byDate(join(folder, name), session));
    if (found) return found;
  }
  return undefined;
}

/** A host writes the file at the conversation's first prompt. */
export async function findTranscript(
  env: Env,
  host: TranscriptHost,
  session: string,
): Promise<string | undefined> {
  if (!/^[\w-]{1,100}$/.test(session)) return undefined;
  return host === 'codex'
    ? byDate(join(codexHome(env), 'sessions'), session)
    : inProjects(join(claudeHome(env), 'projects'), session);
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
