import { type Choice, type Pairing, type Worker } from '../../core/models/index.js';
import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export interface AdvisorWish {
    choice?: Choice;
    worker?: Worker;
    defaultEffort?: string;
}
export declare const configuredChoice: (settings: Settings) => Choice;
export declare function refuseOtherBackend(settings: Settings, flags: Choice): void;
export declare function chooseAdvisor(kit: Kit, settings: Settings, wish?: AdvisorWish): Promise<Pairing>;
