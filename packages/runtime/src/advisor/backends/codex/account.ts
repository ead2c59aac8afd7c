import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import type { Env, Kit } from '../../../platform/kit.js';
import type { Account } from '../backend.js';
import { codexHome, readHostFile, readHostJson } from '../host-files.js';

const text = z.string().optional().catch(undefined);
const providerSettings = z.object({
  model: text,
  model_provider: text,
  openai_base_url: text,
  model_providers: z
    .record(
      z.string(),
      z.object({ base_url: text, env_key: text, requires_openai_auth: z.boolean().catch(false) }),
    )
    .catch({}),
});
const storedLogin = z.object({
  auth_mode: text,
  OPENAI_API_KEY: text,
  tokens: z.unknown().optional(),
});

export async function readCodexConfig(env: Env): Promise<Record<string, unknown>> {
  const path = join(codexHome(env), 'config.toml');
  try {
    return parse((await readHostFile(path)) ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    if (error instanceof TomlError) throw new Error(`${path}:${error.line} is not valid TOML`);
    throw error;
  }
}

async function openAiLogin(env: Env): Promise<Account> {
  if (env.CODEX_API_KEY) return { payer: 'the account of CODEX_API_KEY' };
  const login = await readHostJson(storedLogin, join(codexHome(env), 'auth.json'));
  const usesPlan = login?.auth_mode
    ? login.auth_mode === 'chatgpt'
    : login?.tokens && !login.OPENAI_API_KEY;
  if (usesPlan) return { payer: 'your ChatGPT subscription', subscription: true };
  return login?.OPENAI_API_KEY ? { payer: 'the account of the API key that Codex has stored' } : {};
}

export async function readCodexAccount({ env }: Kit): Promise<Account> {
  // A config that does not parse is reported by the call that needs it.
  const config = providerSettings.parse(await readCodexConfig(env).catch(() => ({})));
  const { model, model_provider: id = 'openai', openai_base_url: gateway } = config;
  if (id === 'openai')
    return { ...(gateway && { endpoint: gateway, model }), ...(await openAiLogin(env)) };

  const {
    base_url: endpoint = id,
    env_key: key,
    requires_openai_auth,
  } = config.model_providers[id] ?? {};
  if (key && !env[key]) return { endpoint, model, lacks: key };
  const login =
    requires_openai_auth && !key ? await openAiLogin(env) : { payer: `your provider ${id}` };
  return { endpoint, model, ...login };
}
