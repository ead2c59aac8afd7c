import type { VendorId } from './schema.js';
import { type BackendId } from './vendors.js';
export interface Worker {
    model?: string;
    effort?: string;
    family?: string;
}
export interface Choice {
    via?: BackendId;
    model?: string;
    effort?: string;
    baseUrl?: string;
}
export interface CatalogModel {
    model: string;
    efforts?: string[];
}
export interface VendorState {
    installed: boolean;
    limitedUntil?: string;
    top?: CatalogModel;
}
export interface Pairing {
    via: BackendId;
    model: string;
    effort: string | null;
    baseUrl?: string;
    reason: string;
    explicit: boolean;
    fallback: boolean;
    sameFamily: boolean;
}
export interface PairingInput {
    worker: Worker;
    choice: Choice;
    vendors: Record<VendorId, VendorState>;
    defaultEffort?: string;
}
export declare function mergeChoices(configured: Choice, flags: Choice): Choice;
export declare function pair(input: PairingInput): Pairing;
