import data from '../generated/hierarchy.json' with { type: 'json' };
import type { HierarchyRules } from './schema.js';

export const hierarchyRules = data as HierarchyRules;
