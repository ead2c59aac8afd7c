import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
import { type AdvisorCall, type CallResult } from './call.js';
import { type AdvisorWish } from './choose.js';
export declare function askAdvisor(kit: Kit, settings: Settings, call: Omit<AdvisorCall, 'session'> & AdvisorWish): Promise<CallResult>;
