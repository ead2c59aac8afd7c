import type { ModelRules, VendorId } from './schema.js';
export declare const modelRules: ModelRules;
export declare const vendorIds: VendorId[];
export declare const backendIds: readonly ['claude', 'codex', 'api'];
export type BackendId = (typeof backendIds)[number];
export declare const vendorOfModel: (model: string | undefined) => VendorId | undefined;
export declare const vendorOfFamily: (family: string | undefined) => VendorId | undefined;
export declare function effortAbove(vendor: VendorId, workerEffort: string | undefined): string;
