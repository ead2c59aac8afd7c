import type { StorageRules } from './schema.js';
export declare const storageRules: StorageRules;
