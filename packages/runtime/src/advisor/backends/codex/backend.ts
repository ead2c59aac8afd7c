import { resolve } from 'node:path';
import { carriedCodexSettings, launchRules } from '@advisor-kit/core/launch';
import { type Env, type Kit, userHome } from '../../../platform/kit.js';
import type { Backend, BackendRequest } from '../backend.js';
import { type Host, hostBackend } from '../host-backend.js';
import { codexHome } from '../host-files.js';
import { readCodexAccount, readCodexConfig } from './account.js';
import { readCodexTurn } from './events.js';
import { codexSecretPaths } from './secret-paths.js';

function locate(env: Env, path: string): string {
  const expanded = path.replace(/^~(?=[\\/]|$)/, () => userHome(env));
  return resolve(codexHome(env), expanded);
}

const refusedKey = /unknown configuration field `model_providers\.\*\.([\w-]+)`/;

const codexHost = (request: BackendRequest, unknownKeys: string[]): Host => ({
  vendor: 'codex',
  input: (prompt) => prompt,
  reader: ({ now }, before) => readCodexTurn(before, now),
  async extras(kit) {
    const options = { unknownKeys, locate: (path: string) => locate(kit.env, path) };
    const carried = carriedCodexSettings(await readCodexConfig(kit.env), options);
    const { subscription } = await readCodexAccount(kit);
    return {
      ...carried,
      subscription,
      secretPaths: await codexSecretPaths(kit, request.denyPaths),
    };
  },
});

/** Codex overlooks an unknown key in its file but refuses it as an argument, before any request. */
async function askWithout(unknownKeys: string[], kit: Kit, request: BackendRequest) {
  const result = await hostBackend(codexHost(request, unknownKeys))(kit, request);
  const key = result.ok ? undefined : refusedKey.exec(result.failure.message)?.[1];
  if (!key || unknownKeys.includes(key)) return result;
  return askWithout([...unknownKeys, key], kit, request);
}

export const askCodex: Backend = (kit, request) => {
  const note = request.tools === 'read' ? `\n\n${launchRules.codexBriefNote}` : '';
  return askWithout([], kit, { ...request, brief: request.brief + note });
};
