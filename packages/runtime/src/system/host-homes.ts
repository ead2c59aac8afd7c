// Where Claude Code and Codex keep their settings, and how a host's file is read.
import { join, resolve } from 'node:path';
import { decodeLossily, readUserBytes } from './files.js';
import { type Env, userHome } from './kit.js';

export const claudeHome = (env: Env): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude'));

export const codexHome = (env: Env): string =>
  resolve(env.CODEX_HOME || join(userHome(env), '.codex'));

/** The file is the host's to judge, so a stray byte in it is no error here. */
export async function readHostFile(path: string): Promise<string | undefined> {
  const bytes = await readUserBytes(path, 16_000_000);
  return bytes && decodeLossily(bytes);
}
