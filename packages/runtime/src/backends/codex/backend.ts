import { join, resolve } from 'node:path';
import { carriedCodexSettings } from '@advisor-kit/core/launch';
import { parse, TomlError } from 'smol-toml';
import { type Env, userHome } from '../../kit.js';
import { hostBackend } from '../host-backend.js';
import { codexHome, readHostFile } from '../host-files.js';
import { readCodexTurn } from './events.js';

async function readConfig(env: Env): Promise<Record<string, unknown>> {
  const path = join(codexHome(env), 'config.toml');
  try {
    return parse((await readHostFile(path)) ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    if (error instanceof TomlError) throw new Error(`${path}:${error.line} is not valid TOML`);
    throw error;
  }
}

/** On the command line, a relative path would be looked up in the project. */
function withCatalogLocated(config: Record<string, unknown>, env: Env) {
  const path = config.model_catalog_json;
  if (typeof path !== 'string') return config;
  const expanded = path.replace(/^~(?=[\\/])/, () => userHome(env));
  return { ...config, model_catalog_json: resolve(codexHome(env), expanded) };
}

export const askCodex = hostBackend({
  vendor: 'codex',
  input: (prompt) => prompt,
  reader: (kit, before) => readCodexTurn(before, kit.now),
  extras: async ({ env }) => carriedCodexSettings(withCatalogLocated(await readConfig(env), env)),
});
