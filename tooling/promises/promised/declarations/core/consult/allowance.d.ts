import type { Problem } from '../errors.js';
import type { Moment } from './schema.js';
export declare function callsLeft(used: readonly Moment[]): {
    routine: number;
    total: number;
};
export declare function refuseConsult(used: readonly Moment[], moment: Moment): Problem | undefined;
export declare const defaultMoment: (used: readonly Moment[]) => Moment;
