import { join, resolve } from 'node:path';
import type { ZodType } from 'zod';
import { decodeLossily, readUserBytes } from '../system/files.js';
import { type Env, userHome } from '../system/kit.js';

export const claudeHome = (env: Env): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude'));

export const codexHome = (env: Env): string =>
  resolve(env.CODEX_HOME || join(userHome(env), '.codex'));

/** The file is the host's to judge, so a stray byte in it is no error here. */
export async function readHostFile(path: string): Promise<string | undefined> {
  const bytes = await readUserBytes(path, 16_000_000);
  return bytes && decodeLossily(bytes);
}

/** Another program's JSON, or undefined when it is not of this shape. */
export function parseAs<T>(schema: ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export const readHostJson = async <T>(schema: ZodType<T>, path: string): Promise<T | undefined> =>
  parseAs(schema, await readHostFile(path).catch(() => undefined));
