import type { HierarchyRules } from './schema.js';
export declare const hierarchyRules: HierarchyRules;
