import type { VendorId } from '../models/schema.js';
import type { Tier } from './schema.js';
import type { PlannedTask } from './task.js';
export type Tiers = Record<Tier, string>;
export declare function chooseTiers(offered: readonly string[], vendor: VendorId): {
    tiers: Tiers;
    notices: string[];
};
export declare function classify({ mechanical, files }: PlannedTask): Tier;
