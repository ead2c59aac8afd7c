import data from '../generated/launch.json' with { type: 'json' };
import type { LaunchRules } from './schema.js';

export const launchRules = data as LaunchRules;
