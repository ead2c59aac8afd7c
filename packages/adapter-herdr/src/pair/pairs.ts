import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import type { Herdr } from '../client/connect.js';
import { type Identity, identitySchema, isSameAgent } from '../client/tracking.js';

const schema = z.object({
  id: z.string(),
  socket: z.string(),
  worker: identitySchema,
  advisor: identitySchema,
  name: z.string(),
  pairing: z.object({
    via: z.enum(['claude', 'codex']),
    model: z.string(),
    effort: z.string().nullable(),
    reason: z.string(),
    explicit: z.boolean(),
    fallback: z.boolean(),
    sameFamily: z.boolean(),
  }),
  /** A digest of the limits that the kit launched it under. Absent if someone else did. */
  limits: z.string().optional(),
  /** It has had the full brief. */
  briefed: z.boolean(),
  /** The usage limit on its screen has been recorded, and may be over by now. */
  limitNoted: z.boolean(),
});

export type Pair = z.infer<typeof schema>;
export type PanePairing = Pair['pairing'];

const pairs = defineDocuments({ name: 'herdr-pairs', version: 1, schema });

export const pairsOn = async (kit: Kit, { socket }: Herdr): Promise<Pair[]> =>
  (await pairs.list(kit)).filter((pair) => pair.socket === socket);

export const savePair = (kit: Kit, pair: Pair) => pairs.update(kit, pair.id, () => pair);
export const removePair = (kit: Kit, { id }: Pair) => pairs.remove(kit, id);

export const isAdvisorPane = async (kit: Kit, herdr: Herdr, agent: Identity): Promise<boolean> =>
  (await pairsOn(kit, herdr)).some(({ advisor }) => isSameAgent(advisor, agent));
