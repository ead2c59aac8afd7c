import type { Kit } from '../kit.js';
import { type LeadHost } from '../lead/index.js';
import type { HookHost } from './host.js';
export declare function hookLeadHost(host: HookHost): LeadHost;
export declare function reviveLeads(kit: Kit, host: HookHost): Promise<void>;
