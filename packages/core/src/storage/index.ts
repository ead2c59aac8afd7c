import data from '../generated/storage.json' with { type: 'json' };
import type { StorageRules } from './schema.js';

export const storageRules: StorageRules = data;
