import { type Omission } from '../../core/evidence/index.js';
import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export interface WorkingDiff {
    base: string | null;
    paths: string[];
    patch: string;
    omitted: Omission[];
}
export declare function collectDiff(kit: Kit, settings: Settings, maxLength?: number): Promise<WorkingDiff>;
export declare function describeDiff({ base, patch, omitted }: WorkingDiff): string;
