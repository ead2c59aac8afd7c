import { plural } from '@advisor-kit/core';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import {
  addNotes,
  describeReviewCaps,
  turnReviewOff,
  turnReviewOn,
} from '@advisor-kit/runtime/review';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { defineDocuments, digest } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import { scopeOf } from './places.js';
import { inheritedNote, readPredecessor } from './predecessor.js';
import { readStart, type Start } from './start.js';

const schema = z.object({
  /** Empty for the agent's own. */
  model: z.string(),
  provider: z.string(),
  /** Imported held notes whose conversation has not been opened since. */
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
  if (!earlier) return { profile: blank, wasOff: false };
  const { enabled, model, provider, notes } = earlier;
  kit.warn(
    `Imported from hermes-advisor-plugin: ${describeRoute(earlier)}, ${plural(notes.length, 'held note')}.`,
  );
  return { profile: { model, provider, inherited: notes }, wasOff: !enabled };
}

/** Whether the profile has yet to act on its install. */
export const isBehind = (profile: Profile | undefined, start: Start | undefined): boolean =>
  !profile || (start !== undefined && start.at !== profile.startedAt);

/**
 * The first use imports the earlier plugin's state. That use, and the first after a new install,
 * switch review as the install asked. Enabling the plugin in Hermes itself is the user's "on".
 */
export async function openProfile(kit: Kit, home: string): Promise<Profile> {
  const [known, start] = await Promise.all([readProfile(kit, home), readStart(home)]);
  if (known && !isBehind(known, start)) return known;
  return profiles.update(kit, scopeOf(home), async (stored) => {
    if (stored && !isBehind(stored, start)) return stored;
    const { profile, wasOff } = stored
      ? { profile: stored, wasOff: false }
      : await importProfile(kit, home);
    if (wasOff || start?.review === false) {
      await turnReviewOff(kit, scopeOf(home));
      kit.warn('Review is off for this profile. /advisor on starts it.');
    } else kit.warn(await turnOn(kit, home));
    return { ...profile, startedAt: start?.at };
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
