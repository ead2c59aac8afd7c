import type { Edit } from '../adapter/plan.js';
import type { Kit } from '../kit.js';
import { type Change } from './prepare.js';
export declare function apply(kit: Kit, owner: string, edits: readonly Edit[]): Promise<Change[]>;
