import { plural } from '@advisor-kit/core';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import { addNotes, describeReviewCaps, turnReviewOn } from '@advisor-kit/runtime/review';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { defineDocuments, digest } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import { scopeOf } from './places.js';
import { inheritedNote, readPredecessor } from './predecessor.js';

const schema = z.object({
  /** Empty for the agent's own. */
  model: z.string(),
  provider: z.string(),
  /** Imported held notes whose conversation has not been opened since. */
  inherited: z.array(inheritedNote),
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

/** The first use imports the earlier plugin's state. Enabling the plugin was the user's "on". */
export async function openProfile(kit: Kit, home: string): Promise<Profile> {
  const known = await readProfile(kit, home);
  if (known) return known;
  return profiles.update(kit, scopeOf(home), async (profile) => {
    if (profile) return profile;
    const earlier = await readPredecessor(kit, home);
    if (earlier) {
      kit.warn(
        `Imported from hermes-advisor-plugin: review ${earlier.enabled ? 'on' : 'off'}, ${describeRoute(earlier)}, ${plural(earlier.notes.length, 'held note')}.`,
      );
    }
    if (earlier?.enabled !== false) kit.warn(await turnOn(kit, home));
    if (!earlier) return blank;
    return { model: earlier.model, provider: earlier.provider, inherited: earlier.notes };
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
