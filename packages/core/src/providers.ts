// Presets for the `api` backend, and which key goes to an address.
import { modelRules } from './generated/models.js';

type Env = Record<string, string | undefined>;
type ProviderId = keyof typeof modelRules.providers;

/** models.yaml explains each key. */
interface Provider {
  name: string;
  baseUrl: string;
  keyVariable?: string;
  model?: string;
  without?: string[];
  program?: string;
}

export const providers: Record<ProviderId, Provider> = modelRules.providers;
export const providerIds = Object.keys(providers) as [ProviderId, ...ProviderId[]];

export const providerAt = (baseUrl = ''): Provider | undefined =>
  Object.values(providers).find((it) => it.baseUrl === baseUrl.replace(/\/+$/, ''));

/** The variable that pays at this address. The kit's own go to any address. */
export const keyVariableFor = (env: Env, baseUrl?: string): string | undefined =>
  ['ADVISOR_API_KEY', providerAt(baseUrl)?.keyVariable, 'ADVISOR_API_HEADERS'].find(
    (name) => name && env[name]?.trim(),
  );

/** Why a preset cannot be called, if its key is not set. */
export function missingKey(env: Env, baseUrl?: string) {
  const wanted = providerAt(baseUrl)?.keyVariable;
  if (!wanted || keyVariableFor(env, baseUrl)) return undefined;
  const remedy = `Export ${wanted} in the shell that starts \`advisor\` or your agent.`;
  return { detail: `${wanted} is not set`, remedy };
}
