import { basename, dirname, join } from 'node:path';
import { type Env, userHome } from '@advisor-kit/runtime';
import { defaultSession } from './conventions.js';

export function configFolder(env: Env): string {
  const windows = process.platform === 'win32' ? env.APPDATA : undefined;
  return join(env.XDG_CONFIG_HOME || windows || join(userHome(env), '.config'), 'herdr');
}

/** The session's name, which envelopes carry. */
export function sessionOf(socket: string): string {
  const folder = dirname(socket);
  return basename(dirname(folder)) === 'sessions' ? basename(folder) : defaultSession;
}

/** Herdr's own order: a named session, HERDR_SOCKET_PATH, HERDR_SESSION, the default. */
export function socketPath(env: Env, session?: string): string {
  const inherited = env.HERDR_SOCKET_PATH;
  if (inherited && (!session || session === sessionOf(inherited))) return inherited;
  const name = session ?? (env.HERDR_SESSION || defaultSession);
  const folders = name === defaultSession ? [] : ['sessions', name];
  return join(configFolder(env), ...folders, 'herdr.sock');
}
