// One Hermes profile: what its install asked for, what the kit stores of it, and its config.yaml.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plural } from '@advisor-kit/core';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { valueAt } from '@advisor-kit/runtime/install/config-data';
import { readConfig } from '@advisor-kit/runtime/install/config-file';
import { addNotes, turnReviewOff } from '@advisor-kit/runtime/review/control';
import { turnReviewOn } from '@advisor-kit/runtime/review/state';
import { describeReviewCaps } from '@advisor-kit/runtime/review/status';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { digest, unlessMissing } from '@advisor-kit/runtime/system/files';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { configPath, plugin, pluginFolder, scopeOf } from './paths.js';
import { inheritedNote, predecessorId, readPredecessor } from './predecessor.js';

export const startFile = 'start.json';

/** Whether an install asked for review. The next event of the profile acts on it, once. */
const startSchema = z.object({ version: z.literal(1), review: z.boolean(), at: z.string() });

export type Start = z.infer<typeof startSchema>;

/** Undefined after Hermes's own installer. A damaged file asks for nothing that spends. */
export async function readStart(home: string): Promise<Start | undefined> {
  const text = await unlessMissing(readFile(join(pluginFolder(home), startFile), 'utf8'));
  if (text === undefined) return undefined;
  return parseAs(startSchema, text) ?? { version: 1, review: false, at: 'unknown' };
}

const schema = z.object({
  /** Empty for the agent's own. */
  model: z.string(),
  provider: z.string(),
  /** Imported unconfirmed notes whose conversation has not been opened since. */
  inherited: z.array(inheritedNote),
  /** The time of the last install that it has acted on. */
  startedAt: z.string().optional(),
});

export type Profile = z.infer<typeof schema>;
export type Route = Pick<Profile, 'model' | 'provider'>;

const profiles = defineDocuments({ name: 'hermes-profiles', version: 1, schema });
const blank: Profile = { model: '', provider: '', inherited: [] };

export const readProfile = (kit: Kit, home: string) => profiles.read(kit, scopeOf(home));

export const changeProfile = (kit: Kit, home: string, change: Partial<Profile>) =>
  profiles.update(kit, scopeOf(home), (profile = blank) => ({ ...profile, ...change }));

export const describeRoute = ({ model, provider }: Route): string =>
  `${model || "the agent's model"} from ${provider || "the agent's provider"}`;

export async function turnOn(kit: Kit, home: string): Promise<string> {
  const caps = describeReviewCaps(await loadSettings(kit));
  await turnReviewOn(kit, { scope: scopeOf(home) });
  return `Review is on for this profile. /advisor off ends it.\n${caps}`;
}

async function importProfile(kit: Kit, home: string) {
  const earlier = await readPredecessor(kit, home);
  if (!earlier) return undefined;
  const notes = plural(earlier.inherited.length, 'unconfirmed note');
  kit.warn(`Imported from hermes-advisor-plugin: ${describeRoute(earlier)}, ${notes}.`);
  return earlier;
}

/** Whether the profile has yet to act on its install. */
export const hasNewInstall = (profile: Profile | undefined, start: Start | undefined): boolean =>
  !profile || (start !== undefined && start.at !== profile.startedAt);

/**
 * The first use imports the earlier plugin's state. That use, and the first after a new install,
 * switch review as the install asked. Enabling the plugin in Hermes itself is the user's "on".
 */
export async function openProfile(kit: Kit, home: string): Promise<Profile> {
  const [known, start] = await Promise.all([readProfile(kit, home), readStart(home)]);
  if (known && !hasNewInstall(known, start)) return known;
  return profiles.update(kit, scopeOf(home), async (stored) => {
    if (stored && !hasNewInstall(stored, start)) return stored;
    const earlier = stored ? undefined : await importProfile(kit, home);
    const { model, provider, inherited } = stored ?? earlier ?? blank;
    if (earlier?.enabled === false || start?.review === false) {
      await turnReviewOff(kit, scopeOf(home));
      kit.warn('Review is off for this profile. /advisor on starts it.');
    } else kit.warn(await turnOn(kit, home));
    return { model, provider, inherited, startedAt: start?.at };
  });
}

/** Gives a conversation the imported notes that are its own, or nobody's. */
export async function claimInherited(kit: Kit, home: string, conversation: Conversation) {
  const owners = ['', digest(conversation.session)];
  const isOurs = ({ owner }: { owner: string }) => owners.includes(owner);
  if (!(await readProfile(kit, home))?.inherited.some(isOurs)) return;
  await profiles.update(kit, scopeOf(home), async (profile = blank) => {
    const notes = profile.inherited
      .filter(isOurs)
      .map(({ severity, text }) => ({ severity, text, state: 'held' as const }));
    await addNotes(kit, conversation, notes, { source: 'imported', scope: scopeOf(home) });
    return { ...profile, inherited: profile.inherited.filter((note) => !isOurs(note)) };
  });
}

export const readPlugins = async (home: string): Promise<unknown> =>
  valueAt(await readConfig('yaml', configPath(home)), ['plugins']);

export async function configuredModel(home: string): Promise<string | undefined> {
  const model = valueAt(await readConfig('yaml', configPath(home)), ['model']);
  return [model, valueAt(model, ['default'])].find((it) => typeof it === 'string');
}

export const isListed = (plugins: unknown, list: 'enabled' | 'disabled', name: string): boolean =>
  [valueAt(plugins, [list])].flat().includes(name);

export const predecessorIsEnabled = (plugins: unknown): boolean =>
  isListed(plugins, 'enabled', predecessorId) && !isListed(plugins, 'disabled', predecessorId);

export const disablePredecessor = `Run \`hermes plugins disable ${predecessorId}\`, or both plugins will review each turn and claim /advisor.`;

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
