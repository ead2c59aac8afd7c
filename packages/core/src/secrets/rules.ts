import data from '../generated/secrets.json' with { type: 'json' };
import type { SecretRules } from './schema.js';

export const secretRules: SecretRules = data;
