// What the kit reads in a profile's config.yaml.
import { hermesRules } from '@advisor-kit/core/hermes';
import { readConfig, valueAt } from '@advisor-kit/runtime/install';
import { configPath } from './places.js';
import type { Route } from './profile.js';

const { plugin, predecessor } = hermesRules;

export const readPlugins = async (home: string): Promise<unknown> =>
  valueAt(await readConfig('yaml', configPath(home)), ['plugins']);

export async function configuredModel(home: string): Promise<string | undefined> {
  const model = valueAt(await readConfig('yaml', configPath(home)), ['model']);
  return [model, valueAt(model, ['default'])].find((it) => typeof it === 'string');
}

export const isListed = (plugins: unknown, list: 'enabled' | 'disabled', name: string): boolean =>
  [valueAt(plugins, [list])].flat().includes(name);

export const predecessorIsEnabled = (plugins: unknown): boolean =>
  isListed(plugins, 'enabled', predecessor.plugin) &&
  !isListed(plugins, 'disabled', predecessor.plugin);

export const disablePredecessor = `Run \`hermes plugins disable ${predecessor.plugin}\`, or both plugins will review each turn and claim /advisor.`;

const grantsFor = (route: Route) =>
  (['model', 'provider'] as const)
    .filter((key) => route[key])
    .map((key) => `allow_${key}_override`);

export const isTrusted = (plugins: unknown, route: Route): boolean =>
  grantsFor(route).every((grant) => valueAt(plugins, ['entries', plugin, 'llm', grant]));

/** The lines that let the plugin use a model or provider other than the agent's. */
export const trustRemedy = (home: string, route: Route): string =>
  [
    // A second `plugins:` key would replace the one that enables the plugin.
    `Add this under "plugins:" in ${configPath(home)}. It needs no restart:`,
    '  entries:',
    `    ${plugin}:`,
    '      llm:',
    ...grantsFor(route).map((grant) => `        ${grant}: true`),
  ].join('\n');
