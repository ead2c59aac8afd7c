// What Codex's own files say about its provider, its log-in and its models.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { CatalogModel } from '@advisor-kit/core/pairing';
import type { Env, Kit } from '@advisor-kit/runtime';
import type { Account } from '@advisor-kit/runtime/advisor/backend';
import { queryProgram } from '@advisor-kit/runtime/advisor/vendors';
import {
  codexHome,
  parseAs,
  readHostFile,
  readHostJson,
} from '@advisor-kit/runtime/agents/host-files';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { findProgram } from '@advisor-kit/runtime/system/process';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';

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

export async function readAccount({ env }: Kit): Promise<Account> {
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

const catalog = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      priority: z.number().catch(Number.MAX_SAFE_INTEGER),
      visibility: z.string().catch('list'),
      supported_reasoning_levels: z.array(z.object({ effort: z.string() })).optional(),
    }),
  ),
});

const listings = defineDocuments({
  name: 'catalogs',
  version: 1,
  schema: z.object({
    /** Changes when Codex is reinstalled or uses another home. */
    source: z.string(),
    listedAt: z.number(),
    models: z.array(z.object({ model: z.string(), efforts: z.array(z.string()).optional() })),
  }),
});

const ranked = (text: string | undefined): CatalogModel[] =>
  (parseAs(catalog, text)?.models ?? [])
    .filter(({ visibility }) => visibility === 'list')
    .sort((a, b) => a.priority - b.priority)
    .map(({ slug, supported_reasoning_levels: levels }) => ({
      model: slug,
      efforts: levels?.map(({ effort }) => effort),
    }));

const dayMs = 86_400_000;

async function askProgram(kit: Kit, program: string): Promise<CatalogModel[]> {
  const source = `${program} ${statSync(program).ctimeMs} ${codexHome(kit.env)}`;
  const listedAt = kit.now().getTime();
  // Under the lock, so that many callers at once start Codex once.
  const listing = await listings.update(kit, 'codex', async (known) => {
    const fresh = known && Math.abs(listedAt - known.listedAt) < dayMs;
    if (fresh && known.source === source) return known;
    const { stdout, ending } = await queryProgram(kit, 'codex', ['debug', 'models']);
    return ending === 'cancelled' ? known : { source, listedAt, models: ranked(stdout) };
  });
  return listing?.models ?? [];
}

export async function listModels(kit: Kit): Promise<CatalogModel[]> {
  const path = join(codexHome(kit.env), 'models_cache.json');
  const cached = ranked(await readHostFile(path).catch(() => undefined));
  if (cached.length > 0) return cached;
  const program = findProgram(kit, 'codex');
  return program ? askProgram(kit, program) : [];
}
