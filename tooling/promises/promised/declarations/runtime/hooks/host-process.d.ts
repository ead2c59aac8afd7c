import type { Kit } from '../kit.js';
import { type ProcessIdentity } from '../store/process-identity.js';
export interface HostProcess extends ProcessIdentity {
    args: string[];
}
export declare function findHostProcess(pid?: number): HostProcess;
export declare function untilHostEnds(kit: Kit, host: ProcessIdentity): Kit;
