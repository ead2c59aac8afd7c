import data from '../generated/install.json' with { type: 'json' };
import type { InstallRules } from './schema.js';

export const installRules: InstallRules = data;
