import { type Usage } from '../../core/index.js';
import { type Moment } from '../../core/consult/index.js';
import type { Omission } from '../../core/evidence/index.js';
import type { Pairing } from '../../core/models/index.js';
import type { AdvisorWish } from '../advisor/choose.js';
import type { Kit } from '../kit.js';
import { type Question } from './sections.js';
export interface ConsultRequest extends Question, AdvisorWish {
    task?: string;
    moment?: Moment;
}
export interface ConsultResult {
    advice: string;
    usage: Usage & {
        model: string;
        durationMs: number;
    };
    advisor: Pairing;
    repeated: boolean;
    task: {
        id: string;
        callsLeft: {
            routine: number;
            total: number;
        };
    } | null;
    omitted: Omission[];
}
export declare function consult(kit: Kit, request: ConsultRequest): Promise<ConsultResult>;
