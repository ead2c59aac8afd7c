// Claude Code as an advisor: its account, its catalog of models, and one call.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type CatalogModel, familyOfModel } from '@advisor-kit/core/pairing';
import { type Env, type Kit, userHome } from '@advisor-kit/runtime';
import type { Account } from '@advisor-kit/runtime/advisor/backend';
import { callHost } from '@advisor-kit/runtime/advisor/host-backend';
import type { Vendor } from '@advisor-kit/runtime/advisor/vendors';
import { claudeHome, readHostJson } from '@advisor-kit/runtime/agents/host-files';
import * as z from 'zod';
import { readClaudeTurn } from './turn-reader.js';

const text = z.string().optional().catch(undefined);
const userSettings = z.object({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  model: text,
  apiKeyHelper: text,
});
const userState = z.object({
  customApiKeyResponses: z.object({ rejected: z.array(z.string()) }).catch({ rejected: [] }),
  primaryApiKey: text,
  oauthAccount: z.object({ billingType: text }).optional().catch(undefined),
});

const clouds = {
  BEDROCK: 'Amazon Bedrock',
  MANTLE: 'Amazon Bedrock',
  VERTEX: 'Google Vertex AI',
  FOUNDRY: 'Microsoft Foundry',
};

function cloudIn(env: Env) {
  const isOn = ([id]: [string, string]) =>
    /^(1|true|yes|on)$/i.test(env[`CLAUDE_CODE_USE_${id}`] ?? '');
  const [id, name] = Object.entries(clouds).find(isOn) ?? [];
  return name
    ? { name, url: env[`ANTHROPIC_${id === 'MANTLE' ? 'BEDROCK_MANTLE' : id}_BASE_URL`] }
    : undefined;
}

/** A provider of the user's own serves the models that they have named, and perhaps no others. */
function providerIn(env: Env, chosen: string | undefined): Pick<Account, 'endpoint' | 'model'> {
  const cloud = cloudIn(env);
  const gateway = env.ANTHROPIC_BASE_URL?.replace(/^https:\/\/api\.anthropic\.com\/?$/, '');
  const endpoint = cloud ? cloud.url || cloud.name : gateway;
  const named = env.ANTHROPIC_MODEL;
  if (!endpoint) return { model: named && !familyOfModel(named) ? named : undefined };
  const pins = [
    named,
    env.ANTHROPIC_DEFAULT_FABLE_MODEL,
    env.ANTHROPIC_DEFAULT_OPUS_MODEL,
    chosen,
    env.ANTHROPIC_DEFAULT_SONNET_MODEL,
  ];
  // Each cloud has ids of its own, and Claude Code turns an alias into one.
  return { endpoint, model: pins.find(Boolean) ?? (cloud && 'opus') };
}

/** Follows the order in which Claude Code itself picks a credential. */
async function readAccount(kit: Kit): Promise<Account> {
  const home = claudeHome(kit.env);
  const settings = await readHostJson(userSettings, join(home, 'settings.json'));
  const state = await readHostJson(
    userState,
    join(kit.env.CLAUDE_CONFIG_DIR ? home : userHome(kit.env), '.claude.json'),
  );
  const env = { ...kit.env, ...settings?.env };
  const key = env.ANTHROPIC_API_KEY?.trim();
  // Claude Code asks before it uses a key, and keeps its end. Headless, it ignores the answer.
  const isDeclined = key && state?.customApiKeyResponses.rejected.includes(key.slice(-20));
  const account = {
    ...providerIn(env, settings?.model),
    declined: isDeclined ? ['ANTHROPIC_API_KEY'] : [],
  };

  const cloud = cloudIn(env);
  const payer = [
    cloud && `your ${cloud.name} account`,
    env.ANTHROPIC_AUTH_TOKEN && 'the account of ANTHROPIC_AUTH_TOKEN',
    key && !isDeclined && 'the account of ANTHROPIC_API_KEY',
    settings?.apiKeyHelper && 'the account of the key from your apiKeyHelper',
    !env.CLAUDE_CODE_OAUTH_TOKEN && state?.primaryApiKey && 'your Anthropic Console account',
  ].find(Boolean);
  if (payer) return { ...account, payer };

  const isStored =
    existsSync(join(home, '.credentials.json')) ||
    state?.oauthAccount ||
    settings?.env.CLAUDE_CODE_OAUTH_TOKEN;
  if (!isStored && !env.CLAUDE_CODE_OAUTH_TOKEN) return account;
  // A Console account logs in the same way, and keeps its key in the keychain.
  if (/subscription/.test(state?.oauthAccount?.billingType ?? 'subscription') === false) {
    return { ...account, payer: 'the account that Claude Code is logged in to' };
  }
  const hidden = isStored ? undefined : 'CLAUDE_CODE_OAUTH_TOKEN';
  return { ...account, payer: 'your Claude subscription', subscription: true, hidden };
}

const row = z.object({
  id: z.string(),
  section: z.string().catch('main'),
  disabled: z.unknown().optional(),
  hidden: z.unknown().optional(),
  thinking: z
    .object({ effort_options: z.array(z.object({ id: z.string() })) })
    .optional()
    .catch(undefined),
  runtime: z
    .object({ effort_levels: z.array(z.string()) })
    .optional()
    .catch(undefined),
});

const cacheFile = z.object({
  fetchedAt: z.coerce.date(),
  catalog: z.object({ config: z.object({ models: z.array(row) }) }),
});

const shownSections = ['main', 'overflow'];

async function listModels(kit: Kit): Promise<CatalogModel[]> {
  const folder = join(claudeHome(kit.env), 'cache', 'model-catalog');
  const names = (await readdir(folder)).filter((name) => name.endsWith('-cc.json'));
  const files = await Promise.all(names.map((name) => readHostJson(cacheFile, join(folder, name))));
  const [newest] = files
    .filter((file) => file !== undefined)
    .sort((a, b) => b.fetchedAt.getTime() - a.fetchedAt.getTime());
  const rows = newest?.catalog.config.models.filter(({ disabled, hidden }) => !disabled && !hidden);
  return shownSections
    .flatMap((shown) => rows?.filter(({ section }) => section === shown) ?? [])
    .map(({ id, thinking, runtime }) => ({
      model: id,
      efforts: runtime?.effort_levels ?? thinking?.effort_options.map((option) => option.id),
    }));
}

export const vendor: Vendor = {
  readAccount,
  listModels,
  async call(kit, request) {
    const message = { role: 'user', content: request.prompt };
    return callHost(kit, request, {
      vendor: 'claude',
      // `client_composed` keeps a prompt that starts with a slash from running as a command.
      stdin: `${JSON.stringify({ type: 'user', client_composed: true, message })}\n`,
      reader: readClaudeTurn,
      blanked: (await readAccount(kit)).declined,
    });
  },
};
