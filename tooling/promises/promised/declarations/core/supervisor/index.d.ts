import type { SupervisorRules } from './schema.js';
export declare const supervisorRules: SupervisorRules;
