import data from '../generated/supervisor.json' with { type: 'json' };
import type { SupervisorRules } from './schema.js';

export const supervisorRules: SupervisorRules = data;
