import { type FieldName, type Section } from '../../core/consult/index.js';
import type { Omission } from '../../core/evidence/index.js';
import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export interface Question extends Partial<Record<FieldName, string>> {
    question: string;
    files?: readonly string[];
    diff?: boolean;
}
export interface Material {
    question: string;
    fields: Section[];
    attachments: Section[];
    files: string[];
    omitted: Omission[];
}
export declare function gatherMaterial(kit: Kit, settings: Settings, asked: Question): Promise<Material>;
