// Codex as an advisor. It runs without the user's config, and is handed their provider and log-in.

import { resolve } from 'node:path';
import { messageOf } from '@advisor-kit/core';
import { inlineToml, isTable } from '@advisor-kit/core/launch';
import { launchRules } from '@advisor-kit/core/rules/launch';
import { type Env, type Kit, userHome } from '@advisor-kit/runtime';
import {
  type BackendRequest,
  type BackendResult,
  failedCall,
} from '@advisor-kit/runtime/advisor/backend';
import { callHost, type HostCall } from '@advisor-kit/runtime/advisor/host-backend';
import type { Vendor } from '@advisor-kit/runtime/advisor/vendors';
import { codexHome } from '@advisor-kit/runtime/agents/host-files';
import { listModels, readAccount, readCodexConfig } from './account.js';
import { readCodexTurn } from './turn-reader.js';

type Table = Record<string, unknown>;

const tableAt = (value: unknown): Table => (isTable(value) ? value : {});
const valueAt = (config: Table, path: string) =>
  path.split('.').reduce<unknown>((value, key) => tableAt(value)[key], config);

/** Any user can read a command line, so a token and header values travel in variables. */
function withSecretsInEnv(provider: Table) {
  const { experimental_bearer_token: token, http_headers: headers, ...rest } = provider;
  const env: Record<string, string> = {};
  const hide = (value: unknown) => {
    const name = `ADVISOR_KIT_PROVIDER_SECRET_${Object.keys(env).length}`;
    env[name] = String(value);
    return name;
  };
  const hidden = Object.entries(tableAt(headers)).map(([name, value]) => [name, hide(value)]);
  const table = {
    ...rest,
    ...(token !== undefined && rest.env_key === undefined && { env_key: hide(token) }),
    ...(hidden.length > 0 && {
      env_http_headers: { ...Object.fromEntries(hidden), ...tableAt(rest.env_http_headers) },
    }),
  };
  return { table, env };
}

interface CarryOptions {
  /** Makes a path from config.toml absolute. On the command line it would start in the project. */
  locate(path: string): string;
  /** Provider keys that this version of Codex does not know. */
  unknownKeys?: readonly string[];
}

function usableProvider(provider: Table, { locate, unknownKeys = [] }: CarryOptions): Table {
  const known = Object.entries(provider).filter(([key]) => !unknownKeys.includes(key));
  const { auth } = provider;
  return {
    ...Object.fromEntries(known),
    ...(isTable(auth) && { auth: { ...auth, cwd: locate(String(auth.cwd ?? '.')) } }),
  };
}

/** The provider and log-in settings of a parsed config.toml, as arguments and variables. */
export function carriedCodexSettings(parsed: Table, options: CarryOptions) {
  const { keys, providerDefaults } = launchRules.codexCarried;
  const { model_provider: id, model_catalog_json: catalog } = parsed;
  const config = {
    ...parsed,
    model_catalog_json: typeof catalog === 'string' ? options.locate(catalog) : undefined,
  };
  const provider = typeof id === 'string' ? tableAt(parsed.model_providers)[id] : undefined;
  const { table, env } = withSecretsInEnv(usableProvider(tableAt(provider), options));
  // A table with no address only adjusts a built-in provider, which takes no retry settings.
  const defaults = 'base_url' in table ? providerDefaults : {};
  const settings: [string, unknown][] = [
    ...keys.map((key): [string, unknown] => [key, valueAt(config, key)]),
    ['model_provider', id],
    ['model_providers', provider && { [String(id)]: { ...defaults, ...table } }],
  ];
  const args = settings.flatMap(([key, value]) =>
    value === undefined ? [] : ['-c', `${key}=${inlineToml(value)}`],
  );
  return { args, env };
}

function locate(env: Env, path: string): string {
  const expanded = path.replace(/^~(?=[\\/]|$)/, () => userHome(env));
  return resolve(codexHome(env), expanded);
}

const refusedKey = /unknown configuration field `model_providers\.\*\.([\w-]+)`/;

async function hostCall(
  kit: Kit,
  request: BackendRequest,
  unknownKeys: string[],
): Promise<HostCall> {
  const options = { unknownKeys, locate: (path: string) => locate(kit.env, path) };
  const { args, env } = carriedCodexSettings(await readCodexConfig(kit.env), options);
  return {
    vendor: 'codex',
    stdin: request.prompt,
    reader: readCodexTurn,
    extraArgs: args,
    env,
    subscription: (await readAccount(kit)).subscription,
    // With any MCP server it idles for two seconds before it exits. Here it has nothing to save.
    ...(request.session === 'none' && { exitMs: 0 }),
  };
}

/** Codex overlooks an unknown key in its file but refuses it as an argument, before any request. */
async function call(
  kit: Kit,
  request: BackendRequest,
  unknownKeys: string[] = [],
): Promise<BackendResult> {
  const result = await hostCall(kit, request, unknownKeys).then(
    (host) => callHost(kit, request, host),
    (error) => failedCall(kit, 'codex', { code: 'bad_settings', detail: messageOf(error) }),
  );
  const key = result.ok ? undefined : refusedKey.exec(result.failure.detail ?? '')?.[1];
  return key && !unknownKeys.includes(key) ? call(kit, request, [...unknownKeys, key]) : result;
}

export const vendor: Vendor = { call, readAccount, listModels };
