import type { Edit } from '../adapter/plan.js';
import type { Kit } from '../kit.js';
import type { Outcome } from './outcome.js';
import { type Receipt } from './receipt.js';
export interface Change {
    path: string;
    action: 'create' | 'edit' | 'remove' | 'keep';
    details: string[];
}
export interface Step extends Outcome {
    path: string;
    before: string | undefined;
    executable: boolean;
    action: Change['action'] | undefined;
}
export interface Prepared {
    owner: string;
    receipt: Receipt | undefined;
    steps: Step[];
    changes: Change[];
}
export declare function prepare(kit: Kit, owner: string, edits: readonly Edit[]): Promise<Prepared>;
export declare const listInstalled: (kit: Kit) => Promise<string[]>;
