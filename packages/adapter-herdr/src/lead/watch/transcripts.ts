// Finds the worker's transcript: the one whose last turn is on the screen.
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { supervisorRules } from '@advisor-kit/core/supervisor';
import type { Env } from '@advisor-kit/runtime';
import { claudeHome, codexHome } from '@advisor-kit/runtime/backends';
import { stampOf } from '@advisor-kit/runtime/store';
import {
  findTranscript,
  type LastTurn,
  readLastTurn,
  type TranscriptHost,
} from '@advisor-kit/runtime/transcripts';
import type { SupervisorRecord } from '../record.js';
import { agrees } from './agreement.js';
import type { Reading } from './reading.js';

export const hostOfKind: Record<string, TranscriptHost> = { claude: 'claude-code', codex: 'codex' };

export interface Match {
  session: string;
  last: LastTurn;
}

export type Transcripts = ReturnType<typeof createTranscripts>;

const recentDays = 3;
const headBytes = 4096;

const pathsIn = async (folder: string) =>
  (await readdir(folder).catch(() => [])).map((name) => join(folder, name));

async function newestFiles(folders: string[]): Promise<string[]> {
  const paths = (await Promise.all(folders.map(pathsIn))).flat();
  const dated = paths
    .filter((path) => path.endsWith('.jsonl'))
    .map(async (path) => ({ path, at: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 }));
  const sorted = (await Promise.all(dated)).sort((a, b) => b.at - a.at);
  return sorted.slice(0, supervisorRules.recentTranscripts).map(({ path }) => path);
}

async function beganIn(path: string, cwd: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(headBytes)).finally(() => file.close());
  return head?.buffer.includes(`"cwd":${JSON.stringify(cwd)}`) ?? false;
}

/** Claude Code files conversations by project, and Codex by year, month and day. */
async function recentFiles(env: Env, host: TranscriptHost, cwd: string): Promise<string[]> {
  if (host === 'claude-code') {
    return newestFiles([join(claudeHome(env), 'projects', cwd.replace(/[^a-z\d]/gi, '-'))]);
  }
  let folders = [join(codexHome(env), 'sessions')];
  for (let depth = 0; depth < 3; depth++) {
    const inner = (await Promise.all(folders.map(pathsIn))).flat();
    folders = inner.filter((path) => /^\d+$/.test(basename(path))).sort();
    folders = folders.slice(-recentDays);
  }
  const files = await newestFiles(folders);
  const here = await Promise.all(files.map((path) => beganIn(path, cwd)));
  return files.filter((_, at) => here[at]);
}

const sessionOf = (path: string) => basename(path, '.jsonl').replace(/^rollout-.{19}-/, '');

export function createTranscripts(env: Env, kind: string) {
  const host = hostOfKind[kind] ?? 'codex';
  const paths = new Map<string, string>();
  let cached: { stamp: string; last?: LastTurn } | undefined;

  /** A transcript that cannot be read is as good as none: the screen remains. */
  async function lastTurn(session: string): Promise<LastTurn | undefined> {
    const path = paths.get(session) ?? (await findTranscript(env, host, session));
    if (!path) return undefined;
    paths.set(session, path);
    const stamp = path + stampOf([path]);
    if (cached?.stamp !== stamp) {
      cached = { stamp, last: await readLastTurn(host, path).catch(() => undefined) };
    }
    return cached.last;
  }

  async function match(reading: Reading, session: string | undefined, trusted = false) {
    const last = session === undefined ? undefined : await lastTurn(session);
    return session && last && agrees(reading, last, trusted) ? { session, last } : undefined;
  }

  /** The sessions that someone has named come first. Among the others, only a sole match counts. */
  async function search(reading: Reading, { identity, caller }: SupervisorRecord) {
    const named = (await match(reading, caller)) ?? (await match(reading, identity.conversation));
    if (named || !identity.cwd) return named;
    const found: Match[] = [];
    for (const path of await recentFiles(env, host, identity.cwd)) {
      paths.set(sessionOf(path), path);
      const one = await match(reading, sessionOf(path));
      if (one) found.push(one);
    }
    return found.length === 1 ? found[0] : undefined;
  }

  return {
    lastTurn,
    search,
    /** The bound session, if it still agrees with the screen. */
    bound: (reading: Reading, { session }: SupervisorRecord) => match(reading, session, true),
  };
}
